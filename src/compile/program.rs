//! How an emitter's particles are born and move. Emitters with one program share its pipeline and
//! its dispatch, and pay for no other's.

use std::sync::Arc;

use super::{
    code::{Hooks, Module},
    physics::{collider_rows, force_rows},
};
use crate::{
    effect::{Effect, Emitter, Shape, Trigger},
    layout::glsl,
};

bitflags::bitflags! {
    /// `PHYSICS` in the shaders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Physics: u32 {
        const FORCE_CURVES = glsl::FORCE_CURVES;
        const FORCES = glsl::FORCES;
        const COLLIDERS = glsl::COLLIDERS;
        const DEPTH_COLLIDERS = glsl::DEPTH_COLLIDERS;
        const REBOUNDING = glsl::REBOUNDING;
        const DEPARTING = glsl::DEPARTING;
        const BANKED = glsl::BANKED;
        const REPLAYING = glsl::REPLAYING;
        const WIDE = glsl::WIDE;
        const RESTING = glsl::RESTING;
        const KEEPS_EXTRAS = glsl::KEEPS_EXTRAS;
        const KEEPS_HISTORY = glsl::KEEPS_HISTORY;
        const BIRTH_HOOK = glsl::BIRTH_HOOK;
        const STEP_HOOK = glsl::STEP_HOOK;
        const SITES = glsl::SITES;
        const HOST_VERTICES = glsl::HOST_VERTICES;

        const FIELD_COLLIDERS = glsl::FIELD_COLLIDERS;
        /// What a host may lend for an update, or may not.
        const LENT = glsl::DEPTH_COLLIDERS | glsl::HOST_COLLIDERS | glsl::HOST_VECTORS;
        /// What lies in the effect's space, and so moves with its instance.
        const PLACED = glsl::FORCES | glsl::COLLIDERS | glsl::BIRTH_HOOK | glsl::STEP_HOOK;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub physics: Physics,
    pub code: Option<Arc<Module>>,
}

/// The programs of one emitter.
pub struct Programs {
    pub step: Program,
    /// What gives birth. For a sub-emitter, it also finds where its parents are.
    pub spawn: Program,
}

impl Programs {
    /// Of each emitter, given its module.
    pub fn of(effect: &Effect, modules: &[Option<Arc<Module>>]) -> Vec<Self> {
        let emitters = &effect.emitters;
        let parents = Vec::from_iter((0..emitters.len()).map(|index| effect.parent_of(index)));
        let mut steps = Vec::from_iter(emitters.iter().zip(modules).map(Program::alone));
        let replays = |steps: &[Program], child: usize| {
            parents[child].filter(|&parent| steps[parent].is_replayed_for(&emitters[child]))
        };
        for index in 0..emitters.len() {
            if let Some(parent) = replays(&steps, index) {
                steps[parent].physics |= Physics::DEPARTING;
            }
            let starts_bank = |it: usize| match parents[it] {
                Some(parent) => is_at_hits(&emitters[it]) && steps[parent].rebounds(),
                None => emitters[it].capacity.is_some(),
            };
            if std::iter::successors(Some(index), |&it| parents[it]).any(starts_bank) {
                steps[index].physics |= Physics::BANKED;
            }
        }
        let spawn = |index: usize| match (replays(&steps, index), parents[index]) {
            (Some(parent), _) => steps[parent].replaying(),
            (None, Some(parent)) => {
                Program { physics: steps[parent].physics & Physics::KEEPS_EXTRAS, code: None }
            }
            (None, None) => Program::default(),
        };
        let both = |index: usize| {
            let (mut spawn, shape) = (spawn(index), &emitters[index].shape);
            spawn.physics.set(Physics::SITES, shape.has_sites());
            spawn.physics.set(Physics::HOST_VERTICES, matches!(shape, Shape::Vertices { .. }));
            Self { step: steps[index].clone(), spawn }
        };
        (0..emitters.len()).map(both).collect()
    }
}

pub fn is_at_hits(emitter: &Emitter) -> bool {
    matches!(emitter.spawn_on, Some(Trigger::Collision(_)))
}

impl Program {
    /// Of an emitter, leaving aside its parent and its children.
    fn alone((emitter, module): (&Emitter, &Option<Arc<Module>>)) -> Self {
        let forces = emitter.forces.iter().map(|force| force_rows(force)[0].x);
        let colliders = emitter.colliders.iter().map(|collider| collider_rows(collider)[0].w);
        let mut physics: Physics = forces.chain(colliders).map(Physics::from_bits_retain).collect();
        physics.set(Physics::REBOUNDING, emitter.rebounds());
        let has_force_curve =
            !emitter.forces.is_empty() && !emitter.forces_over_life.keys.is_empty();
        physics.set(Physics::FORCE_CURVES, has_force_curve);

        physics.set(Physics::KEEPS_HISTORY, emitter.trail.is_some());

        let hooks = module.as_ref().map_or(Hooks::empty(), |module| module.hooks);
        physics.set(Physics::BIRTH_HOOK, hooks.contains(Hooks::BIRTH));
        physics.set(Physics::STEP_HOOK, hooks.contains(Hooks::STEP));
        let has_attributes = module.as_ref().is_some_and(|module| module.attribute_floats > 0);
        let would_jump = emitter.is_bound("lifetime") || emitter.is_bound("spin");
        physics.set(Physics::WIDE, emitter.is_wide());
        physics.set(Physics::RESTING, emitter.rests());
        physics.set(Physics::KEEPS_EXTRAS, emitter.rests() || has_attributes || would_jump);
        if emitter.shape.has_colors() {
            physics |= Physics::SITES | Physics::KEEPS_EXTRAS;
        }
        Self {
            physics,
            code: module.clone().filter(|_| hooks.intersects(Hooks::BIRTH | Hooks::STEP)),
        }
    }

    pub fn rebounds(&self) -> bool {
        self.physics.contains(Physics::REBOUNDING)
    }

    /// Free flight can be run backwards, and so can that of a particle that a hit has killed.
    fn is_replayed_for(&self, child: &Emitter) -> bool {
        self.rebounds()
            || (self.physics.intersects(Physics::FORCES | Physics::STEP_HOOK) && !is_at_hits(child))
    }

    fn replaying(&self) -> Self {
        let physics =
            (self.physics - Physics::DEPARTING - Physics::BANKED - Physics::KEEPS_HISTORY)
                | Physics::REPLAYING;
        Self { physics, code: self.code.clone() }
    }
}
