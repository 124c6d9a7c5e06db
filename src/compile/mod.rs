//! An effect made ready on any thread: its programs, materials, tables and mips. No Vulkan here.

mod body;
pub mod bounds;
pub mod code;
pub mod curve;
pub mod fields;
pub mod light;
pub mod lights;
mod material;
mod mean_shapes;
pub mod mesh;
mod physics;
mod program;
pub mod samples;
mod sites;
pub mod strip;
mod tables;
pub mod texture;
mod texturing;

use std::sync::Arc;

use glam::Vec3;

use self::{
    code::{Hooks, Module},
    samples::Sampled,
};
pub use self::{
    material::{Look, Material},
    program::{Physics, Program, Programs, is_at_hits},
    tables::Tables,
};
use crate::effect::{Effect, EffectError, Emitter};

/// Modules that have a pixel hook, by rising id.
pub type PixelHooks = Arc<[Arc<Module>]>;

/// All that follows from an effect, whatever its instances do. Each list has an item for each emitter.
pub struct Compiled {
    /// Without its shapes' data, which only its samples need.
    pub effect: Effect,
    pub programs: Vec<Programs>,
    pub materials: Vec<Material>,
    /// With the parameters' defaults, as are the `gains`.
    pub tables: Arc<Tables>,
    pub gains: Vec<Vec3>,
    pub modules: Vec<Option<Arc<Module>>>,
    pub pixel_hooks: PixelHooks,
    /// Whether any emitter has.
    pub has_events: bool,
    /// Around the data that its shape has let go of.
    pub shape_bounds: Vec<bounds::Aabb>,
    /// The brightest texel of its texture.
    pub texture_peaks: Vec<f32>,
}

impl Compiled {
    /// Of a valid effect, whose shapes have been read. `sampling` gives what an emitter's texture
    /// needs of its material, and its brightest texel. Each of its `samples` has so many rows.
    pub fn new(
        effect: &Effect,
        samples: &[(Sampled, u32)],
        sampling: impl Fn(usize) -> (Look, f32),
    ) -> Result<Self, EffectError> {
        let modules = code::modules(effect)?;
        let programs = Programs::of(effect, &modules);
        let parents = effect.parent_names();
        let materials = effect.emitters.iter().enumerate().map(|(index, emitter)| {
            let step = &programs[index].step;
            let mut material =
                Material::of(emitter, step, modules[index].as_ref(), sampling(index).0);
            let is_parent = emitter.name.as_deref().is_some_and(|name| parents.contains(name));
            let is_alone = emitter.spawn_on.is_none() && !is_parent;
            material.look.set(Look::COASTING, is_alone && material::coasts(emitter, step));
            material
        });
        let materials = materials.collect();
        let tables = Arc::new(Tables::of_effect(effect, &modules, samples));

        let shape_bounds =
            effect.emitters.iter().map(|it| bounds::around_data(&it.shape)).collect();
        let texture_peaks = (0..effect.emitters.len()).map(|index| sampling(index).1).collect();

        let mut effect = effect.clone();
        effect.emitters.iter_mut().for_each(|emitter| emitter.shape.forget_data());
        let gains = effect.emitters.iter().map(light::gain).collect();
        let pixel_hooks = pixel_hooks(modules.iter().flatten());
        let has_events = effect.emitters.iter().any(Emitter::has_events);
        Ok(Self {
            has_events,
            effect,
            programs,
            materials,
            tables,
            gains,
            modules,
            pixel_hooks,
            shape_bounds,
            texture_peaks,
        })
    }

    /// Those of its quads and strips.
    pub fn sprite_materials(&self) -> impl Iterator<Item = &Material> + Clone {
        self.materials.iter().filter(|material| !material.look.contains(Look::MESH))
    }

    /// Whether any of its emitters gives birth on a host's vertices.
    pub fn reads_vertices(&self) -> bool {
        self.programs.iter().any(|it| it.spawn.physics.contains(Physics::HOST_VERTICES))
    }

    /// Whether any of its emitters blends by alpha.
    pub fn occludes(&self) -> bool {
        self.sprite_materials().any(|material| material.look.contains(Look::OCCLUDING))
    }
}

pub fn pixel_hooks<'a>(modules: impl Iterator<Item = &'a Arc<Module>>) -> PixelHooks {
    let mut hooks = Vec::from_iter(modules.filter(|it| it.hooks.contains(Hooks::SHADE)).cloned());
    hooks.sort_by_key(|module| module.id);
    hooks.dedup();
    hooks.into()
}
