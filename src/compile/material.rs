//! How an emitter's particles are oriented and shaded. Emitters with one material share the pipeline
//! and the dispatch that orient them.

use std::sync::Arc;

use super::{
    body,
    code::{Hooks, Module},
    curve::Course,
    program::{Physics, Program},
    strip,
};
use crate::{
    effect::{Blend, Emitter, Range, Space, billboard::Billboard},
    layout::glsl,
};

bitflags::bitflags! {
    /// `FEATURES` in the shaders, and above those `TRAITS`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Look: u64 {
        const DETAILED = glsl::DETAILED as u64;
        const SHADE_HOOK = glsl::SHADE_HOOK as u64;
        const TEXTURING = glsl::TEXTURING as u64;
        const LIT = glsl::LIT as u64;
        const ROUND = glsl::ROUND as u64;
        const NORMAL_MAPPED = glsl::NORMAL_MAPPED as u64;
        const SIX_WAY = glsl::SIX_WAY as u64;
        const ROLLED_LIGHT = glsl::ROLLED_LIGHT as u64;
        const ROLL = glsl::ROLL as u64;
        const TILTED = glsl::TILTED as u64;
        const SLANTED = glsl::SLANTED as u64;
        const FRAME_BLENDING = glsl::FRAME_BLENDING as u64;
        const SOFT = glsl::SOFT as u64;
        const OCCLUDING = glsl::OCCLUDING as u64;
        const CUTOUT = glsl::CUTOUT as u64;
        const PER_JOB = traits(glsl::PER_JOB);
        const STRIPS = glsl::STRIPS as u64;
        const TEXTURED_STRIPS = glsl::TEXTURED_STRIPS as u64;
        const MOVED_TEXTURE = glsl::MOVED_TEXTURE as u64;
        const SECOND_TEXTURE = glsl::SECOND_TEXTURE as u64;
        const EROSION = glsl::EROSION as u64;
        const MAPPED_EROSION = glsl::MAPPED_EROSION as u64;
        const POLAR_UVS = glsl::POLAR_UVS as u64;
        const MOTION_MAPPED = glsl::MOTION_MAPPED as u64;
        const HAZED = glsl::HAZED as u64;
        /// The ways in which textures are stored.
        const TEXTURES = 0xff << 24;

        const SIZE_CURVES = traits(glsl::SIZE_CURVES);
        const SEARCHED_CURVES = traits(glsl::SEARCHED_CURVES);
        const FLIPBOOKS = traits(glsl::FLIPBOOKS);
        const IMPOSTORS = traits(glsl::IMPOSTORS);
        const COASTING = traits(glsl::COASTING);
        const READS_EXTRAS = traits(glsl::READS_EXTRAS);
        const TRAILS = traits(glsl::TRAILS);
        const RIBBONS = traits(glsl::RIBBONS);
        const BEAMS = traits(glsl::BEAMS);
        /// The one trait that spares work, and so may be left out.
        const MILD_DRAG = traits(glsl::MILD_DRAG);
        const LIT_KNOTS = traits(glsl::LIT_KNOTS);
        const DRAW_HOOK = traits(glsl::DRAW_HOOK);
        const SPEED_COLORS = traits(glsl::SPEED_COLORS);
        const DISTORTS = traits(glsl::DISTORTS);
        const MESH = traits(glsl::MESH);
        const TURNS = traits(glsl::TURNS);
        const RESTS = traits(glsl::RESTS);
        const LIT_MESH = traits(glsl::LIT_MESH);
        const SITE_COLORS = traits(glsl::SITE_COLORS);
        const FOGGED = traits(glsl::FOGGED);
        const SHADOWED = traits(glsl::SHADOWED);
        const SPIN_CURVES = traits(glsl::SPIN_CURVES);

        /// What matters to a pixel, once its quad has been oriented.
        const SHADING = !glsl::ROLL as u64;
        /// All that leaves each texel a white mask.
        const MASKED = (glsl::TILTED | glsl::LONG_STAMPS | glsl::OCCLUDING | glsl::CUTOUT) as u64;
        /// All that a [shared](Material::shared) material can do, but for its blend and textures.
        const SHARED = (glsl::SHADE_HOOK | glsl::ROLL | glsl::TILTED | glsl::LONG_STAMPS) as u64
            | traits(glsl::PER_JOB)
            | traits(glsl::DRAW_HOOK - 1);
    }
}

/// Just under a quarter for each step, where `fly` in `particle.glsl` leaves its series.
const MOST_MILD_DRAG: f32 = 0.24 * glsl::STEPS_PER_SECOND as f32;

const fn traits(bits: u32) -> u64 {
    (bits as u64) << 32
}

impl Look {
    pub fn of_features(bits: u32) -> Self {
        Self::from_bits_retain(bits.into())
    }

    pub fn features(self) -> u32 {
        self.bits() as u32
    }

    pub fn traits(self) -> u32 {
        (self.bits() >> 32) as u32
    }

    /// The elements that a quad's details take. See `details.glsl`.
    pub fn detail_elements(self) -> u32 {
        const BLOCKS: &[(Look, u32)] = &[
            (Look::SHADE_HOOK, glsl::HOOKED_ELEMENTS),
            (Look::TEXTURING, glsl::TEXTURING_ELEMENTS),
            (Look::LIT, glsl::LIT_ELEMENTS),
            (Look::NORMAL_MAPPED, glsl::MAPPED_ELEMENTS),
            (Look::SIX_WAY, glsl::MAPPED_ELEMENTS),
            (Look::HAZED, glsl::HAZE_ELEMENTS),
        ];
        BLOCKS.iter().filter(|(feature, _)| self.contains(*feature)).map(|block| block.1).sum()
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
        let is_searched =
            is_bound(&["size_over_life", "color_over_life", "alpha_over_life", "spin_over_life"])
                || is_bound(&["emission_over_life"])
                || [Course::of_emission, Course::of_color, Course::of_size, Course::of_spin]
                    .iter()
                    .any(|of| of(emitter).grid().is_none());
        let (flipbook, has_frames) = (&emitter.flipbook, emitter.frame_count() > 1);
        let needs = [
            (rolls || hooks.contains(Hooks::DRAW), Look::ROLL | Look::SLANTED),
            (!emitter.size_over_life.keys.is_empty(), Look::SIZE_CURVES),
            (!emitter.spin_over_life.keys.is_empty(), Look::SPIN_CURVES),
            (step.physics.contains(Physics::SITES), Look::SITE_COLORS),
            (is_searched, Look::SEARCHED_CURVES),
            (emitter.drag.max <= MOST_MILD_DRAG && !is_bound(&["drag"]), Look::MILD_DRAG),
            (has_frames, if flipbook.impostor { Look::IMPOSTORS } else { Look::FLIPBOOKS }),
            (step.physics.contains(Physics::KEEPS_EXTRAS), Look::READS_EXTRAS),
            (hooks.contains(Hooks::DRAW), Look::DRAW_HOOK),
            (flipbook.blend, Look::FRAME_BLENDING),
            (emitter.soft > 0.0, Look::SOFT),
            (emitter.blend == Blend::Alpha, Look::OCCLUDING),
            (emitter.blend == Blend::Cutout, Look::CUTOUT),
            (hooks.contains(Hooks::SHADE), Look::SHADE_HOOK),
            (true, super::lights::look(emitter)),
        ];
        let look: Look =
            needs.into_iter().filter_map(|(needed, bits)| needed.then_some(bits)).collect();
        let code = module.filter(|_| hooks.contains(Hooks::DRAW)).cloned();
        let look = strip::look(emitter, look | sampling | super::texturing::look(emitter));
        body::material(emitter, Self { look, mode: emitter.billboard, code })
    }

    /// The one under which it can share a dispatch with any that blend as it does, at a higher cost
    /// for each particle. There is none if it needs its own code, or anything else that is seldom used.
    pub fn shared(&self, textures: Look) -> Option<Self> {
        let look = Look::SHARED | textures | (self.look & (Look::OCCLUDING | Look::CUTOUT));
        let serves = look.contains(self.look - Look::MILD_DRAG);
        serves.then_some(Self { look, mode: Billboard::default(), code: None })
    }

    /// Whether it writes depth.
    pub fn is_opaque(&self) -> bool {
        self.look.contains(Look::CUTOUT) || self.look.contains(Look::MESH | Look::OCCLUDING)
    }

    pub fn is_additive(&self) -> bool {
        !self.look.intersects(Look::OCCLUDING | Look::CUTOUT)
    }
}

/// Whether the step of an emitter with no parent and no children is so simple that the pass which
/// orients it can take it on the way.
pub fn coasts(emitter: &Emitter, step: &Program) -> bool {
    step.physics.is_empty()
        && !emitter.draws_strips()
        && emitter.space == Space::World
        && matches!(emitter.blend, Blend::Alpha | Blend::Add)
        && emitter.mesh.is_none()
        && !emitter.gives_light
        && !emitter.has_events()
}
