//! Effects' own code as modules of SPIR-V, and how those join Motes' shaders.

mod link;
mod shading;
pub mod spirv;
#[cfg(all(test, feature = "user-code"))]
mod tests;

use std::{collections::HashMap, sync::Arc};

use xxhash_rust::xxh3::xxh3_64;

pub use self::{link::link, shading::ShadingHook};
use crate::{
    effect::{
        Effect, EffectError,
        code::{Compiled, Hook},
        limits,
    },
    layout::glsl,
};

const _: () = assert!(limits::ATTRIBUTE_FLOATS == glsl::ATTRIBUTE_FLOATS as usize);

bitflags::bitflags! {
    /// The moments at which a module has something to do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Hooks: u32 {
        const BIRTH = glsl::HOOK_BIRTH;
        const STEP = glsl::HOOK_STEP;
        const DRAW = glsl::HOOK_DRAW;
        const SHADE = glsl::HOOK_SHADE;
    }
}

/// One file of hooks, compiled for the parameters and attributes that it sees.
#[derive(Debug)]
pub struct Module {
    /// What `motes_hook.code` must be for it to run. It follows from the content, and is never 0.
    pub id: u32,
    pub hooks: Hooks,
    /// How many of `motes_hook.attributes` it uses, from the first.
    pub attribute_floats: u32,
    compiled: Arc<Compiled>,
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Module {
    fn new(compiled: Arc<Compiled>) -> Self {
        let bit = |hook: &Hook| match hook {
            Hook::Birth => Hooks::BIRTH,
            Hook::Step => Hooks::STEP,
            Hook::Draw => Hooks::DRAW,
            Hook::Shade => Hooks::SHADE,
        };
        let mut hooks: Hooks = compiled.hooks.iter().map(bit).collect();
        let attribute_floats = compiled.declarations.attribute_floats() as u32;
        if attribute_floats > 0 {
            // That is when they get their defaults.
            hooks |= Hooks::BIRTH;
        }
        let id = (xxh3_64(bytemuck::cast_slice(&compiled.spirv)) as u32).max(1);
        Self { id, hooks, attribute_floats, compiled }
    }
}

/// The module of each emitter that has code. It compiles only what loading the effect has not.
pub fn modules(effect: &Effect) -> Result<Vec<Option<Arc<Module>>>, EffectError> {
    let (compiled, mut shared) = (effect.compiled_code()?, HashMap::new());
    let mut module = |compiled: &Arc<Compiled>| {
        let entry = shared.entry(Arc::as_ptr(compiled));
        entry.or_insert_with(|| Arc::new(Module::new(compiled.clone()))).clone()
    };
    Ok(compiled.iter().map(|compiled| compiled.as_ref().map(&mut module)).collect())
}
