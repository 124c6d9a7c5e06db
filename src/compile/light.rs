//! How bright an emitter's particles can be.

use glam::{Vec3, Vec4};

use super::curve::Course;
use crate::effect::Emitter;

/// Those from which the [`gain`] follows.
pub const KEYS: &[&str] =
    &["color", "color_over_life", "color_by_speed", "alpha_over_life", "intensity", "strip"];

/// A bound on what `shaders/render/appearance.glsl` multiplies each channel of a texture's light
/// by, before any tint.
pub fn gain(emitter: &Emitter) -> Vec3 {
    let peak = |course: Course| {
        course.pieces.iter().map(|piece| brightest(|t| piece.at(t))).fold(Vec3::ZERO, Vec3::max)
    };
    let along =
        if emitter.draws_strips() { peak(Course::of_strip_color(emitter)) } else { Vec3::ONE };
    brightest(|t| emitter.color.min.lerp(emitter.color.max, t))
        * peak(Course::of_color(emitter))
        * along
        * Course::of_speed_color(emitter).map_or(Vec3::ONE, peak)
        * emitter.intensity.max
}

/// A bound on the premultiplied light of a colour that changes smoothly from 0 to 1. Colour and
/// alpha are interpolated apart, so their product can peak anywhere.
fn brightest(at: impl Fn(f32) -> Vec4) -> Vec3 {
    const PARTS: u32 = 256;
    let knot = |index: u32| at(index as f32 / PARTS as f32);
    let parts = (0..PARTS).map(|index| knot(index).max(knot(index + 1)));
    parts.map(|most| most.truncate() * most.w).fold(Vec3::ZERO, Vec3::max)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::{Curve, seeded};

    fn color() -> impl Strategy<Value = Vec4> {
        (0.0..9.0_f32, 0.0..9.0_f32, 0.0..9.0_f32, 0.0..1.0_f32).prop_map(Vec4::from)
    }

    #[test]
    fn the_gain_allows_for_the_briefest_flash() {
        let keys =
            vec![(0.3, Vec4::ONE), (0.30001, Vec4::new(50.0, 1.0, 1.0, 1.0)), (0.30001, Vec4::ONE)];
        let gain = gain(&Emitter { color_over_life: Curve { keys }, ..Emitter::default() });
        assert!(gain.abs_diff_eq(Vec3::new(50.0, 1.0, 1.0), 1e-4), "{gain}");
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_gain_is_just_above_the_brightest_particle(
            (min, max, intensity) in (color(), color(), 0.1..50.0_f32),
            colors in prop::collection::vec(color(), 0..4),
            alphas in prop::collection::vec(0.2..1.0_f32, 0..4),
        ) {
            let emitter = Emitter {
                color: (min..max).into(),
                intensity: (0.0..intensity).into(),
                color_over_life: Curve::through(&colors),
                alpha_over_life: Curve::through(&alphas),
                ..Emitter::default()
            };
            let shares = || (0..=64).map(|index| index as f32 / 64.0);
            let light = |draw: f32, age: f32| {
                let color = min.lerp(max, draw) * emitter.color_over_life.at(age).unwrap_or(Vec4::ONE);
                color.truncate() * color.w * emitter.alpha_over_life.at(age).unwrap_or(1.0) * intensity
            };
            let all = shares().flat_map(|draw| shares().map(move |age| light(draw, age)));
            let (found, bound) = (all.fold(Vec3::ZERO, Vec3::max), gain(&emitter));
            prop_assert!(found.cmple(bound * 1.00001).all(), "{found} is above {bound}");
            prop_assert!(bound.cmple(found * 1.1).all(), "{bound} is far above {found}");
        }
    }
}
