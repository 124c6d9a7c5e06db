//! Curves are right at every key and straight between keys, however close those are.

use motes::{
    Emitter,
    effect::{Blend, Curve, Texture},
    glam::{Vec2, Vec4, vec3, vec4},
};

use super::{
    compare::Tolerance,
    props::{Dice, PIXEL, at, front, one, scene},
    stage::{RASTERS, SIZE, Stage},
};

fn square() -> Emitter {
    Emitter { texture: Texture::Square, blend: Blend::Add, lifetime: 60.0.into(), ..one(2.0) }
}

#[test]
fn a_flash_of_a_thousandth_of_a_life_is_seen_and_so_is_a_step() {
    let mut stage = Stage::new();
    let flash = vec![(0.0, 0.0), (0.001, 1.0), (0.003, 0.0)];
    let steps = vec![(0.0009, 0.25), (0.0009, 1.0), (0.0011, 1.0), (0.0011, 0.5)];
    // At 0.03, 0.06, 0.09 and 0.12 s.
    for (keys, alphas) in [(flash, [0.5, 1.0, 0.75, 0.5]), (steps, [0.25, 1.0, 0.5, 0.5])] {
        stage.play(&scene([Emitter { alpha_over_life: Curve { keys }, ..square() }]));
        for alpha in alphas {
            stage.advance(0.03);
            for raster in RASTERS {
                let found = stage.see(&front(), raster).at(SIZE.x / 2, SIZE.y / 2).x;
                assert!((found - alpha).abs() < 0.005, "{raster}: {found}, not {alpha}");
            }
        }
    }
}

/// Up to 1,024 keys within the first second of a minute, some of them at one place.
fn crowded<T>(dice: &mut Dice, value: impl Fn(Vec4) -> T) -> Curve<T> {
    let count = dice.within(0.0..11.0).exp2().min(1024.0);
    let mut at = 0.0;
    let key = |_| {
        at += dice.within(-1.0..3.0).max(0.0) / count / 70.0;
        (at, value(dice.color()))
    };
    Curve { keys: (0..count as u32).map(key).collect() }
}

#[test]
fn any_keys_are_followed() {
    let (mut stage, mut dice) = (Stage::new(), Dice(71));
    let emitters = (0..48).map(|index| {
        let place = vec3((index % 8) as f32 - 3.5, (index / 8) as f32 - 2.5, 0.0) * 15.0 * PIXEL;
        let mut emitter = Emitter {
            color_over_life: crowded(&mut dice, |color| color),
            alpha_over_life: crowded(&mut dice, |color| color.w),
            size_over_life: crowded(&mut dice, |color| Vec2::new(color.x, color.y) + 0.4),
            shape: at([place], 1.0).shape,
            size: Vec2::splat(10.0 * PIXEL).into(),
            ..square()
        };
        if index % 6 == 0 {
            // Two alphas that change at once, on a grid.
            emitter.lifetime = 1.0.into();
            emitter.color_over_life = Curve::through(&[vec4(1.0, 0.5, 0.2, 0.0), Vec4::ONE]);
            emitter.alpha_over_life = Curve::through(&[1.0, dice.within(0.0..1.0), 1.0, 0.0]);
        }
        emitter
    });
    stage.play(&scene(emitters));
    for moment in 0..12 {
        stage.advance(5.0 / 64.0);
        stage.check(&front(), Tolerance::CLOSE, &format!("crowded keys, moment {moment}"));
    }
}

#[test]
fn the_angle_is_the_integral_of_the_spin() {
    let mut stage = Stage::new();
    let reversing = Curve::through(&[0.0, 2.0, -1.0]);
    let stepped = Curve { keys: vec![(0.1237, 1.0), (0.4, 3.0), (0.4, 0.0), (0.7, 0.5)] };
    let emitters = [(-30.0, reversing), (30.0, stepped)].map(|(x, spin_over_life)| Emitter {
        shape: at([vec3(x * PIXEL, 0.0, 0.0)], 1.0).shape,
        size: (Vec2::new(50.0, 8.0) * PIXEL).into(),
        lifetime: 2.0.into(),
        spin: 100.0.into(),
        spin_over_life,
        ..square()
    });
    stage.play(&scene(emitters));
    for moment in 0..5 {
        stage.advance(0.39);
        stage.check(&front(), Tolerance::CLOSE, &format!("spin, moment {moment}"));
    }
}
