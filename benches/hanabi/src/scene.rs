//! The benchmark scenes in Hanabi's terms. They match `effects/dust.toml` and its kin.

use std::{fs::File, io::BufReader, path::PathBuf};

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hanabi::{AlphaMode, Gradient, prelude::*};

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum Blend {
    Add,
    /// Not sorted: Hanabi has no sort by depth.
    Alpha,
}

#[derive(clap::Args)]
pub struct Scene {
    /// Live particles, in all instances together
    #[arg(long, default_value_t = 1_000_000)]
    pub count: u32,
    /// The quad's edge, in metres
    #[arg(long, default_value_t = 0.04)]
    pub size: f32,
    #[arg(long, default_value = "add")]
    blend: Blend,
    /// Split the count over this many instances of the effect
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub instances: u32,
    /// Emit steadily, with lives of two seconds, in place of one burst
    #[arg(long)]
    churn: bool,
    /// Add a second effect of one alpha-blended particle, as in mixed.toml
    #[arg(long)]
    puff: bool,
    /// Opaque cubes in place of quads, as in cubes.toml
    #[arg(long)]
    pub cubes: bool,
    /// Trails in place of quads, as in trails.toml
    #[arg(long)]
    pub trails: bool,
    /// An RGBA PNG file, in place of the soft disc
    #[arg(long, value_name = "FILE")]
    texture: Option<PathBuf>,
}

impl Scene {
    const CHURN_SECONDS: f32 = 2.0;
    pub const PUFF_POSITION: Vec3 = Vec3::new(12.0, 0.0, 0.0);

    /// The frames after its first birth at which it is full.
    pub fn frames_to_fill(&self) -> u32 {
        if self.churn { (60.0 * Self::CHURN_SECONDS) as u32 } else { 0 }
    }

    pub fn effect(&self) -> EffectAsset {
        let count = self.count / self.instances;
        let (spawner, lifetime, capacity) = if self.churn {
            let rate = count as f32 / Self::CHURN_SECONDS;
            // Births come before deaths in a frame, so two frames' worth need room of their own.
            (SpawnerSettings::rate(rate.into()), Self::CHURN_SECONDS, count + (rate / 30.0) as u32)
        } else {
            (SpawnerSettings::once((count as f32).into()), 1000.0, count)
        };

        let w = ExprWriter::new();
        let position = SetPositionSphereModifier {
            center: w.lit(Vec3::ZERO).expr(),
            radius: w.lit(10.0).expr(),
            dimension: ShapeDimension::Volume,
        };
        let direction = (w.rand(VectorType::VEC3F) * w.lit(2.0) - w.lit(1.0)).normalized();
        let velocity =
            SetAttributeModifier::new(Attribute::VELOCITY, (direction * w.lit(0.5)).expr());
        let age = SetAttributeModifier::new(Attribute::AGE, w.lit(0.0).expr());
        let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, w.lit(lifetime).expr());
        let gravity = AccelModifier::new(w.lit(Vec3::new(0.0, -0.1, 0.0)).expr());
        let drag = LinearDragModifier::new(w.lit(0.1).expr());

        let mut colors = Gradient::new();
        colors.add_key(0.0, Vec4::new(1.0, 0.5, 0.15, 0.5));
        colors.add_key(0.5, Vec4::new(0.8, 0.2, 0.4, 0.4));
        colors.add_key(1.0, Vec4::new(0.1, 0.2, 1.0, 0.0));

        sprites(capacity, spawner, w, self.size)
            .with_alpha_mode(match self.blend {
                Blend::Add => AlphaMode::Add,
                Blend::Alpha => AlphaMode::Blend,
            })
            .init(position)
            .init(velocity)
            .init(age)
            .init(lifetime)
            .update(gravity)
            .update(drag)
            .render(ColorOverLifetimeModifier::new(colors))
    }

    /// The second effect, if the scene has one: a white particle that stays where it is.
    pub fn puff(&self) -> Option<EffectAsset> {
        let w = ExprWriter::new();
        let position = SetAttributeModifier::new(Attribute::POSITION, w.lit(Vec3::ZERO).expr());
        let age = SetAttributeModifier::new(Attribute::AGE, w.lit(0.0).expr());
        let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, w.lit(1000.0).expr());
        self.puff.then(|| {
            sprites(1, SpawnerSettings::once(1.0.into()), w, 0.5)
                .with_alpha_mode(AlphaMode::Blend)
                .with_motion_integration(MotionIntegration::None)
                .init(position)
                .init(age)
                .init(lifetime)
        })
    }

    /// It has no mips, as Bevy makes none.
    pub fn texture(&self) -> Result<Image> {
        let Some(path) = &self.texture else { return Ok(soft_disc()) };
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or("the texture is too large")?];
        let info = reader.next_frame(&mut bytes)?;
        if info.color_type != png::ColorType::Rgba {
            return Err("the texture is grey: save it as RGBA".into());
        }
        Ok(image(UVec2::new(info.width, info.height), bytes, TextureFormat::Rgba8UnormSrgb))
    }
}

/// An effect of textured quads that are parallel to the screen, with edges of `size`.
fn sprites(capacity: u32, spawner: SpawnerSettings, w: ExprWriter, size: f32) -> EffectAsset {
    let texture = ParticleTextureModifier {
        texture_slot: w.lit(0u32).expr(),
        sample_mapping: ImageSampleMapping::Modulate,
    };
    let mut module = w.finish();
    module.add_texture_slot("color");
    EffectAsset::new(capacity, spawner, module)
        .render(texture)
        .render(SetSizeModifier { size: Vec3::splat(size).into() })
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
}

/// White, with an alpha of (1 − r²)².
pub fn soft_disc() -> Image {
    let texel = |index: u32| {
        let at = (UVec2::new(index % 64, index / 64).as_vec2() + 0.5) / 32.0 - 1.0;
        let alpha = (1.0 - at.length_squared()).max(0.0).powi(2);
        [255, 255, 255, (alpha * 255.0).round() as u8]
    };
    image(UVec2::splat(64), (0..64 * 64).flat_map(texel).collect(), TextureFormat::Rgba8Unorm)
}

fn image(size: UVec2, bytes: Vec<u8>, format: TextureFormat) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes, format, RenderAssetUsages::default())
}
