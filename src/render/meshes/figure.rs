//! One emitter's mesh on the GPU, with all that its draws need.

use std::sync::Arc;

use ash::vk::Format;
use glam::Vec4Swizzles;

use crate::{
    compile::{
        Compiled, Look, Material, PixelHooks,
        mesh::{Geometry, Part, Shows},
        pixel_hooks,
    },
    effect::{Emitter, LentMesh, Model, Surface, TextureUse, Wrap},
    error::Result,
    gpu::{Buffer, Device},
    layout::{MeshPart, glsl::PARTICLES_CELL},
    render::textures::EffectTextures,
};

pub struct Figure {
    pub material: Material,
    pub hooks: PixelHooks,
    pub parts: Vec<Drawn>,
    pub buffers: Arc<Buffers>,
    pub lent: Option<LentMesh>,
    /// Whether a particle's alpha can be under 1, whatever its instance's tint.
    pub fades: bool,
}

/// One surface.
pub struct Drawn {
    pub shows: Shows,
    /// The material's, with the way that this one's texture is stored.
    pub look: Look,
    /// The mesh's own, if it shows that.
    pub texture: Option<TextureUse>,
    /// All but what depends on the frame.
    pub constants: MeshPart,
}

/// The CPU fills them as they are made, so that no frame has to.
pub struct Buffers {
    pub geometry: Buffer,
    pub indices: Buffer,
}

/// Geometry that another emitter of the effect may share.
struct Built<'a> {
    key: (&'a Model, Vec<Shows>),
    parts: Vec<Part>,
    buffers: Arc<Buffers>,
}

impl Figure {
    /// One for each emitter that has a mesh.
    pub fn of_effect(
        device: &Arc<Device>,
        compiled: &Compiled,
        textures: &EffectTextures,
    ) -> Result<Vec<Option<Arc<Self>>>> {
        let mut built = Vec::new();
        let mut figure =
            |index, model| Self::new(device, compiled, (index, model), textures, &mut built);
        let models = compiled.effect.emitters.iter().map(|emitter| emitter.mesh.as_ref());
        models
            .enumerate()
            .map(|(index, model)| model.map(|it| figure(index, it).map(Arc::new)).transpose())
            .collect()
    }

    fn new<'a>(
        device: &Arc<Device>,
        compiled: &Compiled,
        (index, model): (usize, &'a Model),
        textures: &EffectTextures,
        built: &mut Vec<Built<'a>>,
    ) -> Result<Self> {
        let (emitter, material) = (&compiled.effect.emitters[index], &compiled.materials[index]);
        let lent = if let Model::Lent(mesh) = model { Some(*mesh) } else { None };
        let plain =
            Surface { two_sided: lent.is_some_and(|it| it.two_sided), ..Surface::default() };
        let surfaces =
            model.held().map_or(vec![&plain], |it| it.surfaces().map(|it| it.1).collect());
        let has_uvs = |surface| is_textured(emitter, material.look, surface);
        let normals = Shows::HAS_NORMALS.when(material.look.contains(Look::LIT_MESH));
        let wanted = surfaces.iter().map(|it| normals | Shows::HAS_UVS.when(has_uvs(it)));
        let key = (model, Vec::from_iter(wanted));
        let Built { parts, buffers, .. } = match built.iter().position(|it| it.key == key) {
            Some(known) => &built[known],
            None => built.push_mut(Built::new(device, key)?),
        };

        let drawn = |(number, (part, surface)): (usize, (&Part, &&Surface))| {
            let is_own = surface.texture.is_some() && !emitter.dresses_mesh();
            let texture = is_own.then_some(TextureUse::Surface(index, number));
            let mut drawn = Drawn::new(emitter, material.look, number, part, surface);
            if let Some(sampling) = texture.and_then(|it| textures.sampling(it)) {
                drawn.look |= Look::of_features(sampling.features);
                drawn.constants.tint *= sampling.tint.xyz();
            }
            drawn.constants.lent_offsets =
                lent.map_or([0; 4], |it| it.offsets.map(Option::unwrap_or_default));
            Drawn { texture, ..drawn }
        };
        Ok(Self {
            material: material.clone(),
            hooks: pixel_hooks(compiled.modules[index].iter()),
            parts: parts.iter().zip(&surfaces).enumerate().map(drawn).collect(),
            buffers: buffers.clone(),
            lent,
            fades: fades(emitter) || material.look.intersects(Look::DRAW_HOOK | Look::DETAILED),
        })
    }

    pub fn is_additive(&self) -> bool {
        self.material.is_additive()
    }

    /// Of each particle's record. A second has its lights, and the last links to its details, and to
    /// its motion if that is `traced`.
    pub fn elements(&self, traced: bool) -> u32 {
        let has = |look| self.material.look.intersects(look);
        1 + u32::from(has(Look::LIT_MESH)) + u32::from(has(Look::DETAILED) || traced)
    }
}

impl<'a> Built<'a> {
    fn new(device: &Arc<Device>, key: (&'a Model, Vec<Shows>)) -> Result<Self> {
        let Geometry { parts, rows, indices } = match key.0 {
            Model::Lent(mesh) => Geometry::lent(mesh, key.1[0]),
            model => Geometry::new(&*model.load()?, |surface| key.1[surface]),
        };
        let (rows, indices) = (bytemuck::cast_slice(&rows), bytemuck::cast_slice(&indices));
        let buffers = Buffers {
            geometry: Buffer::holding(
                device,
                "motes mesh vertices",
                rows,
                Format::R32G32B32A32_UINT,
            )?,
            indices: Buffer::holding(device, "motes mesh indices", indices, Format::UNDEFINED)?,
        };
        Ok(Self { key, parts, buffers: Arc::new(buffers) })
    }
}

impl Drawn {
    fn new(e: &Emitter, look: Look, number: usize, part: &Part, surface: &Surface) -> Self {
        let least_opaque = e.least_opaque_of_surface(number);
        let shows = part.shows
            | Shows::HAS_TEXTURE.when(is_textured(e, look, surface))
            | Shows::STENCILLED.when(least_opaque.is_some())
            | Shows::TWO_SIDED.when(surface.two_sided);
        let constants = MeshPart {
            tint: part.tint,
            cell: PARTICLES_CELL,
            // A frame of a flipbook must not bleed into its own far side.
            wrap: if e.frame_count() > 1 { [Wrap::Clamp; 2] } else { surface.wrap }
                .map(|it| it as u32),
            cutoff: least_opaque.unwrap_or(e.cutoff),
            hardness: e.hardness(),
            first_vertex: part.first_vertex,
            vertex_stride: part.vertex_stride,
            copies: part.copies,
            vertex_bits: part.vertex_bits,
            ..MeshPart::default()
        };
        Self { shows, look, texture: None, constants }
    }
}

/// Texturing and a pixel hook start from plain white, where there is no other texture.
fn is_textured(e: &Emitter, look: Look, surface: &Surface) -> bool {
    surface.texture.is_some() || e.dresses_mesh() || look.intersects(Look::DETAILED)
}

fn fades(e: &Emitter) -> bool {
    let by_speed = e.color_by_speed.is_some();
    let colors = e.color_over_life.keys.iter().map(|key| key.1).chain([e.color.min, e.color.max]);
    let mut alphas =
        colors.map(|color| color.w).chain(e.alpha_over_life.keys.iter().map(|key| key.1));
    let keys = ["color", "color_over_life", "alpha_over_life", "near_fade"];
    alphas.any(|alpha| alpha < 1.0)
        || by_speed
        || e.near_fade > Some(0.0)
        || keys.iter().any(|key| e.is_bound(key))
}
