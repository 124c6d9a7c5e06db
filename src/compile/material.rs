//! How an emitter's particles are oriented and shaded. Emitters with one material share the pipeline
//! and the dispatch that orient them.

use std::sync::Arc;

use super::{
    code::{Hooks, Module},
    curve::Course,
    program::{Physics, Program},
};
use crate::{
    effect::{Blend, Emitter, Range, Space, billboard::Billboard},
    layout::glsl,
};

bitflags::bitflags! {
    /// `FEATURES` in the shaders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Look: u32 {
        const ROLL = glsl::ROLL;
        const SIZE_CURVES = glsl::SIZE_CURVES;
        const SEARCHED_CURVES = glsl::SEARCHED_CURVES;
        const FLIPBOOKS = glsl::FLIPBOOKS;
        const IMPOSTORS = glsl::IMPOSTORS;
        const COASTING = glsl::COASTING;
        const READS_EXTRAS = glsl::READS_EXTRAS;
        const DRAW_HOOK = glsl::DRAW_HOOK;
        const TILTED = glsl::TILTED;
        const SLANTED = glsl::SLANTED;
        const FRAME_BLENDING = glsl::FRAME_BLENDING;
        const SOFT = glsl::SOFT;
        const OCCLUDING = glsl::OCCLUDING;
        const CUTOUT = glsl::CUTOUT;
        const SHADE_HOOK = glsl::SHADE_HOOK;
        const PER_JOB = glsl::PER_JOB;
        /// The ways in which textures are stored.
        const TEXTURES = 0xff << 24;

        /// What matters to a pixel, once its quad has been oriented.
        const SHADING = !0xff;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Less what its mode needs, since a view may choose another.
    pub look: Look,
    pub mode: Billboard,
    /// Only if it has a hook for each particle.
    pub code: Option<Arc<Module>>,
}

impl Material {
    /// It suits any value that a parameter may later have. `sampling` is what its texture needs.
    pub fn of(
        emitter: &Emitter,
        step: &Program,
        module: Option<&Arc<Module>>,
        sampling: Look,
    ) -> Self {
        let is_bound = |keys: &[&str]| keys.iter().any(|key| emitter.is_bound(key));
        let hooks = module.map_or(Hooks::empty(), |module| module.hooks);
        let level = Range::from(0.0);
        let rolls = emitter.roll != level || emitter.spin != level || is_bound(&["roll", "spin"]);
        let is_searched = is_bound(&["size_over_life", "color_over_life", "alpha_over_life"])
            || [Course::of_color, Course::of_size].iter().any(|of| of(emitter).grid().is_none());
        let (flipbook, has_frames) = (&emitter.flipbook, emitter.frame_count() > 1);
        let needs = [
            (rolls || hooks.contains(Hooks::DRAW), Look::ROLL | Look::SLANTED),
            (!emitter.size_over_life.keys.is_empty(), Look::SIZE_CURVES),
            (is_searched, Look::SEARCHED_CURVES),
            (has_frames, if flipbook.impostor { Look::IMPOSTORS } else { Look::FLIPBOOKS }),
            (step.physics.contains(Physics::KEEPS_EXTRAS), Look::READS_EXTRAS),
            (hooks.contains(Hooks::DRAW), Look::DRAW_HOOK),
            (flipbook.blend, Look::FRAME_BLENDING),
            (emitter.soft > 0.0, Look::SOFT),
            (emitter.blend == Blend::Alpha, Look::OCCLUDING),
            (emitter.blend == Blend::Cutout, Look::CUTOUT),
            (hooks.contains(Hooks::SHADE), Look::SHADE_HOOK),
        ];
        let look: Look =
            needs.into_iter().filter_map(|(needed, bits)| needed.then_some(bits)).collect();
        let code = module.filter(|_| hooks.contains(Hooks::DRAW)).cloned();
        Self { look: look | sampling, mode: emitter.billboard, code }
    }

    /// The one under which it can share a dispatch with any that blend as it does, at a higher cost
    /// for each particle. There is none if it needs its own code.
    pub fn shared(&self, textures: Look) -> Option<Self> {
        let blends = Look::OCCLUDING | Look::CUTOUT;
        let any = Look::from_bits_retain(2 * glsl::PER_JOB - 1) - blends - Look::DRAW_HOOK;
        let look = any | textures | (self.look & blends);
        self.code.is_none().then_some(Self { look, mode: Billboard::default(), code: None })
    }

    pub fn is_additive(&self) -> bool {
        !self.look.intersects(Look::OCCLUDING | Look::CUTOUT)
    }
}

/// Whether the step of an emitter with no parent and no children is so simple that the pass which
/// orients it can take it on the way.
pub fn coasts(emitter: &Emitter, step: &Program) -> bool {
    step.physics.is_empty() && emitter.space == Space::World && emitter.blend != Blend::Cutout
}
