//! An emitter's colour over its particles' lives, and how bright that can be.

use glam::{Vec3, Vec4};

use crate::{Emitter, layout::glsl::CURVE_INTERVALS};

/// What a particle's colour is multiplied by at `share` of its life. The alpha is straight.
pub fn color_over_life(emitter: &Emitter, share: f32) -> Vec4 {
    emitter.color_over_life.at(share).unwrap_or(Vec4::ONE)
        * Vec3::ONE.extend(emitter.alpha_over_life.at(share).unwrap_or(1.0))
}

/// A bound on what `shaders/include/appearance.glsl` multiplies each channel of a texture's light
/// by, before any tint.
pub fn gain(emitter: &Emitter) -> Vec3 {
    brightest(|share| emitter.color.min.lerp(emitter.color.max, share))
        * brightest(|share| color_over_life(emitter, share))
        * emitter.intensity.max
}

/// A bound on the premultiplied light along the straight pieces that shaders make of a curve.
/// Colour and alpha are interpolated apart, so their product can peak within a piece.
fn brightest(at: impl Fn(f32) -> Vec4) -> Vec3 {
    let knot = |index: u32| at(index as f32 / CURVE_INTERVALS as f32);
    let pieces = (0..CURVE_INTERVALS).map(|index| knot(index).max(knot(index + 1)));
    pieces.map(|most| most.truncate() * most.w).fold(Vec3::ZERO, Vec3::max)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::{Curve, seeded};

    fn color() -> impl Strategy<Value = Vec4> {
        (0.0..9.0_f32, 0.0..9.0_f32, 0.0..9.0_f32, 0.0..1.0_f32).prop_map(Vec4::from)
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
                let color = min.lerp(max, draw) * color_over_life(&emitter, age);
                color.truncate() * color.w * intensity
            };
            let all = shares().flat_map(|draw| shares().map(move |age| light(draw, age)));
            let (found, bound) = (all.fold(Vec3::ZERO, Vec3::max), gain(&emitter));
            prop_assert!(found.cmple(bound * 1.00001).all(), "{found} is above {bound}");
            prop_assert!(bound.cmple(found * 1.1).all(), "{bound} is far above {found}");
        }
    }
}
