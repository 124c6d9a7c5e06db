//! Size and colour: over a life, at random, beyond white, and near the camera.

use motes::{
    Emitter,
    effect::{Blend, Curve, Texture},
    glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec3, vec4},
};

use super::{
    compare::Tolerance,
    props::{Dice, PIXEL, at, front, one, painted, petal, scene},
    stage::{RASTERS, SIZE, Stage},
};
use crate::reference::Eye;

#[test]
fn curves_and_gradients_follow_the_lifetime_and_end_with_it() {
    let (mut stage, mut dice) = (Stage::new(), Dice(70));
    let emitter = Emitter {
        lifetime: 2.0.into(),
        texture: petal(),
        size_over_life: Curve {
            keys: vec![(0.2, vec2(0.3, 1.0)), (0.5, vec2(2.0, 0.5)), (0.8, Vec2::ONE)],
        },
        color_over_life: Curve::through(&[
            vec4(4.0, 1.0, 0.0, 1.0),
            vec4(0.0, 1.0, 1.0, 0.5),
            Vec4::ONE,
        ]),
        alpha_over_life: Curve { keys: vec![(0.0, 0.0), (0.1, 1.0), (1.0, 0.2)] },
        ..at(dice.points(6, 3.0), 3.0)
    };
    stage.play(&scene([emitter]));
    for step in 0..9 {
        stage.advance(if step == 0 { 0.03 } else { 0.243 });
        stage.check(&front(), Tolerance::PROMISED, &format!("curves, step {step}"));
    }
    stage.advance(0.03);
    assert!(RASTERS.iter().all(|&raster| stage.see(&front(), raster).total_light() == DVec3::ZERO));
}

/// Each of 130 squares has a patch of 9 × 9 pixels to itself.
#[test]
fn sizes_colours_and_intensities_are_drawn_evenly_and_apart_and_kept() {
    let mut stage = Stage::new();
    let middles: Vec<_> = (0..130).map(|i| (i % 13 * 9 + 4, i / 13 * 9 + 4)).collect();
    let points = middles.iter().map(|&(x, y)| vec3(x as f32 - 62.5, 46.5 - y as f32, 0.0) * PIXEL);
    let effect = scene([Emitter {
        size: (Vec2::splat(3.0 * PIXEL)..Vec2::splat(8.0 * PIXEL)).into(),
        color: (vec4(0.0, 1.0, 1.0, 1.0)..vec4(1.0, 0.0, 1.0, 1.0)).into(),
        intensity: (2.0..6.0).into(),
        texture: Texture::Square,
        ..at(points.collect::<Vec<_>>(), 1.0)
    }]);
    for raster in RASTERS {
        let mut draws = Vec::new();
        for seed in 0..8 {
            stage.play_from(&effect, motes::Spawn { seed, ..Default::default() });
            let picture = stage.see(&front(), raster);
            draws.extend(middles.iter().map(|&(x, y)| {
                let area: f32 = (0..81).map(|i| picture.at(x - 4 + i % 9, y - 4 + i / 9).w).sum();
                let light = picture.at(x, y);
                assert!(
                    ((light.x + light.y) / light.z - 1.0).abs() < 0.01,
                    "one draw sets a colour"
                );
                vec3((area.sqrt() - 3.0) / 5.0, light.x / light.z, (light.z - 2.0) / 4.0)
            }));
            stage.advance(0.3);
            assert!(stage.see(&front(), raster) == picture, "a particle keeps what it drew");
        }
        assert!(draws.iter().all(|draw| (draw - 0.5).abs().max_element() < 0.51));
        let mean = |of: fn(Vec3) -> Vec3| {
            draws.iter().map(|draw| of(draw - 0.5)).sum::<Vec3>() / draws.len() as f32
        };
        assert!(mean(|d| d).abs_diff_eq(Vec3::ZERO, 0.03), "{raster}: the means");
        assert!(mean(|d| 12.0 * d * d).abs_diff_eq(Vec3::ONE, 0.1), "{raster}: the variances");
        assert!(
            mean(|d| 12.0 * d * vec3(d.y, d.z, d.x)).abs_diff_eq(Vec3::ZERO, 0.1),
            "{raster}: the correlations"
        );
    }
}

#[test]
fn light_far_beyond_white_keeps_its_value() {
    let mut stage = Stage::new();
    let glowing = painted(2, 1, |x, _| vec4(5e4, 20.0 + x as f32 / 64.0, 0.01, 1.0));
    for blend in [Blend::Add, Blend::Alpha] {
        for (texture, color, intensity, expected) in [
            (Texture::Square, vec4(50.0, 1.0, 1e-3, 0.5), 1e3, vec3(25e3, 500.0, 0.5)),
            (glowing.clone(), Vec4::ONE, 1.0, vec3(5e4, 20.0, 0.01)),
        ] {
            let (color, intensity) = (color.into(), intensity.into());
            stage.play(&scene([Emitter { texture, color, intensity, blend, ..one(2.0) }]));
            for raster in RASTERS {
                let found = stage.see(&front(), raster).at(SIZE.x / 2, SIZE.y / 2).truncate();
                assert!(
                    (found / expected).abs_diff_eq(Vec3::ONE, 0.004),
                    "{blend}, {raster}: {found}"
                );
            }
        }
    }
}

#[test]
fn particles_fade_in_beyond_the_near_plane() {
    let mut stage = Stage::new();
    for (size, near_fade, range) in [(0.6, None, 0.3), (8.0, None, 1.0), (0.6, Some(3.0), 3.0)] {
        stage.play(&scene([Emitter { near_fade, texture: Texture::Square, ..one(size) }]));
        for (share, alpha) in [(-0.1, 0.0), (0.25, 0.15625), (0.5, 0.5), (1.1, 1.0)] {
            let eye = Eye { position: DVec3::Z * (0.4 + share * range), near: 0.4, ..front() };
            for raster in RASTERS {
                let found = stage.see(&eye, raster).at(SIZE.x / 2, SIZE.y / 2);
                assert!(
                    found.abs_diff_eq(Vec4::splat(alpha), 0.003),
                    "{share} of {range} m, {raster}: {found}"
                );
            }
        }
    }
}
