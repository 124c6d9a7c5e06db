//! What a trail, ribbon or beam takes: in slots, in records, and of its material.

use super::{Look, curve::Course, tables::Tables};
use crate::{
    effect::{Emitter, Texture},
    layout::{self, STEPS_PER_SECOND, glsl::*, lifetime_in_steps},
};

/// The ring of past positions that each particle with a trail keeps. See `history.glsl`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct History {
    /// The steps from one knot to the next.
    interval: u32,
    /// The most that lie within a trail. The ring has one more beyond either end.
    inner_knots: u32,
}

impl History {
    pub fn of(emitter: &Emitter) -> Self {
        emitter.trail.map_or_else(Self::default, |seconds| {
            // No trail is longer than a life, but a parameter may lengthen that.
            let life = if emitter.is_bound("lifetime") { seconds } else { emitter.lifetime.max };
            let steps = lifetime_in_steps(seconds.min(life));
            let interval = (steps / emitter.strip.segments as f32).ceil();
            Self { interval: interval as u32, inner_knots: (steps / interval).ceil() as u32 }
        })
    }

    /// The slots that it takes, with two knots in each.
    pub fn slots(self) -> u32 {
        if self.interval == 0 { 0 } else { self.inner_knots.div_ceil(2) + 1 }
    }
}

/// The records that each particle takes, if the emitter draws strips.
pub fn segments_each(emitter: &Emitter) -> Option<u32> {
    match emitter.beam {
        Some(beam) => Some((emitter.strip.segments + 1) * (beam.forks + 1) - 1),
        None if emitter.ribbon => Some(1),
        None => emitter.trail.map(|_| History::of(emitter).inner_knots + 1),
    }
}

/// What becomes of the `look` that an emitter's quads would have.
pub fn look(emitter: &Emitter, mut look: Look) -> Look {
    if !emitter.draws_strips() {
        return look;
    }
    let courses = [Course::of_strip_color, Course::of_strip_width];
    let is_searched =
        emitter.is_bound("strip") || courses.iter().any(|of| of(emitter).grid().is_none());
    let is_textured =
        *emitter.sampled_texture() != Texture::Square || look.intersects(Look::DETAILED);
    look.set(Look::TRAILS, emitter.trail.is_some());
    look.set(Look::RIBBONS, emitter.ribbon);
    look.set(Look::BEAMS, emitter.beam.is_some());
    look.set(Look::TEXTURED_STRIPS, is_textured);
    look.set(Look::SEARCHED_CURVES, is_searched || look.contains(Look::SEARCHED_CURVES));
    (look | Look::STRIPS) - Look::ROLL - Look::SLANTED
}

impl Tables {
    pub(super) fn add_strip(&mut self, emitter: &Emitter) -> layout::Strip {
        if !emitter.draws_strips() {
            return layout::Strip::default();
        }
        let (history, beam) = (History::of(emitter), emitter.beam.unwrap_or_default());
        let flags = [(emitter.has_soft_strips(), SOFT_EDGED), (beam.smooth, SMOOTH_BEAM)];
        layout::Strip {
            to: beam.to,
            spread: beam.spread,
            noise: beam.noise,
            roughness: beam.roughness,
            shapes_per_step: beam.frequency / STEPS_PER_SECOND as f32,
            segments: emitter.strip.segments,
            duration: emitter.trail.map_or(0.0, lifetime_in_steps),
            interval: history.interval,
            knots: 2 * history.slots(),
            tiles_per_metre: emitter.strip.tile.map_or(0.0, f32::recip),
            width_curve: self.curve(emitter, &["strip"], Course::of_strip_width),
            color_curve: self.curve(emitter, &["strip"], Course::of_strip_color),
            flags: flags.into_iter().map(|(is_set, bit)| u32::from(is_set) * bit).sum(),
            padding: [0],
        }
    }
}
