//! The way by which a batch reaches the target.

use ash::vk::{Format, RenderPass};

use super::{Basis, Raster, Shading, ViewOptions};
use crate::{
    compile::{Look, Material},
    effect::billboard::Billboard,
    gpu::{Hooking, Output, Recipe, Target},
    layout::glsl::{self, *},
};

bitflags::bitflags! {
    /// `ROUTE` in the shaders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Takes: u32 {
        /// The quads are sorted; in compute, the tiles' lists are, and go to the accumulator.
        const SORTED = glsl::SORTED;
        /// Small additive sprites go straight to the light buffer.
        const SPLATTING = glsl::SPLATTING;
        const WIDE_ACCUMULATOR = glsl::WIDE_ACCUMULATOR;
        const SCENE_DEPTH = glsl::SCENE_DEPTH;
        const HALF_RESOLUTION = glsl::HALF_RESOLUTION;
        const ENCODE_SRGB = glsl::ENCODE_SRGB;
        const VERTEX_BASIS = glsl::VERTEX_BASIS;
        const EXACT_CORNERS = glsl::EXACT_CORNERS;
        const POINTS_ONLY = glsl::POINTS_ONLY;
        const OVERDRAW = glsl::OVERDRAW;
        const OUTLINE = glsl::OUTLINE;
        /// With `SORTED`: by their tiles of the screen, since any order will do.
        const BY_TILE = glsl::BY_TILE;
        const DISTORTION = glsl::DISTORTION;
        /// What the pass of the opaque particles wants beside their colour.
        const ALBEDO = glsl::WITH_ALBEDO;
        const EMISSION = glsl::WITH_EMISSION;
        const COAT = glsl::WITH_COAT;
        const NORMALS = glsl::WITH_NORMALS;
        const MOTION = glsl::WITH_MOTION;
        const SOLID = glsl::WITH_SOLID;
        const DEPTH_ONLY = glsl::DEPTH_ONLY;
        const MOTION_AS_COLOR = glsl::MOTION_AS_COLOR;
    }
}

impl Takes {
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::empty() }
    }
}

pub const ALL_MODES: u32 = (2 << CROSS_CAP) - 1;

/// All about a view that its pipelines depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct Setup {
    /// Of the blended particles.
    pub target: Target,
    /// Of the cut-outs and the opaque meshes.
    pub opaque: Target,
    pub options: ViewOptions,
    /// Whether the view's axes run askew of the screen's.
    pub slanted: bool,
    pub hook: Option<Hooking>,
}

impl Setup {
    /// A view has either the particles that distort, or all the others that its passes can take.
    pub fn draws(&self, material: &Material) -> bool {
        material.look.contains(Look::DISTORTS) == (self.options.shading == Shading::Distortion)
            && (material.is_opaque() || self.blends())
    }

    /// Whether a material's particles have motion vectors, if any in this view do.
    pub fn traces(&self, material: &Material) -> bool {
        let shows_motion = self.options.shading == Shading::Motion;
        material.is_opaque() || (shows_motion && !material.look.contains(Look::STRIPS))
    }

    /// Whether its target takes anything of blended particles.
    pub fn blends(&self) -> bool {
        self.target.takes(&[Output::Color, Output::Reactive])
    }

    /// The subpasses that it draws in, if they are not dynamic.
    pub fn subpasses(&self) -> impl Iterator<Item = (RenderPass, u32)> + use<> {
        [self.opaque.render_pass, self.target.render_pass].into_iter().flatten()
    }

    pub fn mode_of(&self, material: &Material) -> Billboard {
        let chosen =
            self.options.billboard.filter(|_| !material.look.intersects(Look::STRIPS | Look::MESH));
        chosen.unwrap_or(material.mode)
    }

    /// What a material needs in this view.
    pub fn look_of(&self, material: &Material) -> Look {
        use Billboard::*;
        let askew = if self.slanted { Look::SLANTED } else { Look::empty() };
        let mut look = material.look
            | self.hooked(material.look)
            | match self.mode_of(material) {
                _ if material.look.intersects(Look::STRIPS | Look::MESH) => Look::empty(),
                Spherical | Axial | Cross | Velocity => Look::SLANTED | Look::TILTED,
                Fixed => Look::SLANTED | Look::TILTED | Look::ROLL,
                WorldAligned => Look::SLANTED,
                ViewPlane | ViewSpace | ViewUniform | ScreenAligned => askew,
            };
        if self.opaque.is_depth_only() && look & (Look::CUTOUT | Look::MESH) == Look::CUTOUT {
            // In a shadow map it faces another camera.
            look |= Look::SLANTED | Look::TILTED;
        }
        look.set(Look::ROLLED_LIGHT, look.contains(Look::LIT | Look::ROLL));
        look
    }

    /// What the host's shading hook adds to `look`. See `haze.glsl`.
    pub fn hooked(&self, look: Look) -> Look {
        let hook = self.hook.filter(|_| !look.contains(Look::DISTORTS));
        let Some(Hooking { has_fog, has_shadows, .. }) = hook else { return Look::empty() };
        let is_quad = !look.intersects(Look::STRIPS | Look::MESH);
        let hides = is_quad && look.intersects(Look::OCCLUDING | Look::CUTOUT);
        let mut added = Look::empty();
        added.set(Look::FOGGED, has_fog);
        added.set(Look::HAZED, has_fog && hides && !Look::MASKED.contains(look & Look::SHADING));
        added.set(Look::SHADOWED, has_shadows);
        added
    }

    /// `MODES` in the shaders.
    pub fn modes_of(&self, material: &Material) -> u32 {
        match self.mode_of(material) {
            _ if material.look.contains(Look::PER_JOB) => ALL_MODES,
            Billboard::Cross => 1 << CROSS | 1 << CROSS_SIDE | 1 << CROSS_CAP,
            mode => 1 << mode as u32,
        }
    }

    /// The options' rasteriser, unless only one can do what they ask.
    pub fn raster(&self) -> Raster {
        let options = &self.options;
        match options.raster {
            _ if options.exact_corners || options.shading != Shading::Normal => Raster::Quads,
            Raster::Auto if options.basis == Basis::Vertex => Raster::Quads,
            // Quads would blend with each other as encoded values, so that a switch would show.
            Raster::Auto if options.half_resolution || self.target.encode_srgb => Raster::Compute,
            raster => raster,
        }
    }
}

/// What the CPU settles for a frame. Only passes that can have work on it are recorded.
#[derive(Clone, Copy)]
pub struct Route {
    pub setup: Setup,
    /// `Quads` or `Compute`.
    pub raster: Raster,
    pub takes: Takes,
    /// The most buffers in any pool that its shaders use.
    pub chunks: u32,
}

impl Route {
    pub fn quads(mut setup: Setup, mut takes: Takes) -> Self {
        if setup.options.shading == Shading::Motion {
            setup.options.basis = Basis::Compute;
            takes |= Takes::MOTION | Takes::MOTION_AS_COLOR;
        }
        let Setup { target, options, .. } = setup;
        let takes = takes
            | Takes::ENCODE_SRGB.when(target.encode_srgb)
            | Takes::VERTEX_BASIS.when(options.basis == Basis::Vertex)
            | Takes::EXACT_CORNERS.when(options.exact_corners)
            | Takes::OVERDRAW.when(options.shading == Shading::Overdraw)
            | Takes::OUTLINE.when(options.shading == Shading::Outline)
            | Takes::DISTORTION.when(options.shading == Shading::Distortion);
        Self { setup, raster: Raster::Quads, takes, chunks: 1 }
    }

    /// That of the opaque meshes too.
    pub fn cutouts(mut setup: Setup) -> Self {
        let target = setup.opaque;
        let wanted = Takes::ALBEDO.when(target.takes(&[Output::Albedo]))
            | Takes::EMISSION.when(target.takes(&[Output::Emission]))
            | Takes::NORMALS.when(target.takes(&[Output::Normal, Output::OctahedralNormal]))
            | Takes::MOTION.when(target.takes(&[Output::Motion]))
            | Takes::DEPTH_ONLY.when(target.is_depth_only());
        if !wanted.is_empty() {
            setup.options.basis = Basis::Compute;
        }
        Self::quads(Setup { target, ..setup }, Takes::EXACT_CORNERS | wanted)
    }

    pub fn compute(setup: Setup, takes: Takes) -> Self {
        let takes = takes
            | Takes::ENCODE_SRGB.when(setup.target.encode_srgb)
            | Takes::HALF_RESOLUTION.when(setup.options.half_resolution)
            | Takes::WIDE_ACCUMULATOR.when(setup.target.color == Format::R32G32B32A32_SFLOAT);
        Self { setup, raster: Raster::Compute, takes, chunks: 1 }
    }

    pub fn takes(&self, any: Takes) -> bool {
        self.takes.intersects(any)
    }

    /// Specialises a shader to this route, of which only what `matters` to it makes a new pipeline.
    pub fn specialise<'a>(&self, recipe: Recipe<'a>, matters: Takes) -> Recipe<'a> {
        recipe.with(ID_ROUTE, (self.takes & matters).bits()).with(ID_CHUNKS, self.chunks)
    }

    /// The same for a shader that orients one material's particles.
    pub fn orienting<'a>(
        &self,
        recipe: Recipe,
        matters: Takes,
        material: &'a Material,
    ) -> Recipe<'a> {
        let look = self.setup.look_of(material);
        self.specialise(recipe, matters)
            .with(ID_FEATURES, look.features())
            .with(ID_TRAITS, look.traits())
            .with(ID_MODES, self.setup.modes_of(material))
            .hooking(self.setup.hook)
            .linking(material.code.as_slice())
    }
}
