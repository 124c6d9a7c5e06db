//! What is in front stays in front.

use motes::{
    Emitter,
    effect::{Blend, Texture},
    glam::{Vec3, Vec4, vec3, vec4},
};

use super::{
    compare::Tolerance,
    props::{Dice, at, front, orbit, scene},
    stage::{RASTERS, Stage},
};

fn cards(points: impl Iterator<Item = Vec3>, color: Vec4, blend: Blend) -> Emitter {
    let points: Vec<_> = points.collect();
    Emitter { color: color.into(), blend, texture: Texture::Square, ..at(points, 3.0) }
}

#[test]
fn emitters_interleaved_in_depth_from_both_sides() {
    let mut stage = Stage::new();
    let row =
        |first: u8| (first..12).step_by(2).map(|n| vec3(0.4, 0.25, 0.5) * (f32::from(n) - 5.5));
    for blends in [[Blend::Alpha; 2], [Blend::Alpha, Blend::Add], [Blend::Add, Blend::Alpha]] {
        let red = cards(row(0), vec4(1.0, 0.0, 0.0, 0.7), blends[0]);
        stage.play(&scene([red, cards(row(1), vec4(0.0, 0.0, 1.0, 0.7), blends[1])]));
        for yaw in [0.0, 180.0] {
            stage.check(&orbit(yaw, 0.0), Tolerance::CLOSE, &format!("{blends:?} from {yaw}°"));
        }
    }
}

#[test]
fn still_particles_at_equal_depth_keep_their_order_for_a_hundred_frames() {
    let (mut stage, mut dice) = (Stage::new(), Dice(50));
    let effect = scene([(); 5].map(|()| {
        let points = dice.points(8, 3.0).into_iter().map(|point| point.with_z(0.0));
        cards(points, dice.color(), Blend::Alpha)
    }));
    for raster in RASTERS {
        stage.play(&effect);
        stage.check_on(&[raster], &front(), Tolerance::CLOSE, "equal depths");
        let first = stage.see(&front(), raster);
        for frame in 0..100 {
            stage.renderer.frame(1.0 / 60.0).unwrap();
            assert!(stage.renderer.picture().unwrap() == first, "{raster}, frame {frame}");
        }
    }
}

#[test]
fn layers_a_millimetre_apart_with_another_kilometres_away() {
    let (mut stage, mut dice) = (Stage::new(), Dice(51));
    let layers = [3, 0, 5, 1, 4, 2_u8].map(|n| {
        let place = dice.point(1.0).with_z(1e-3 * f32::from(n));
        cards([place].into_iter(), dice.color().with_w(0.9), Blend::Alpha)
    });
    let distant = [-8e3, 8e3].map(|z| at([vec3(0.0, 0.0, z)], 5e3));
    stage.play(&scene(layers.into_iter().chain(distant)));
    for yaw in [0.0, 180.0] {
        stage.check(&orbit(yaw, 0.0), Tolerance::CLOSE, &format!("millimetres from {yaw}°"));
    }
}

#[test]
fn a_bright_light_still_shows_through_what_all_but_hides_it() {
    let mut stage = Stage::new();
    let veils = (0..8_u8).map(|n| Vec3::Z * f32::from(n) * 0.1);
    let lamp = cards([Vec3::NEG_Z].into_iter(), Vec4::splat(2e4).with_w(1.0), Blend::Add);
    let lamp = Emitter { size: motes::glam::Vec2::ONE.into(), ..lamp };
    stage.play(&scene([lamp, cards(veils, vec4(0.1, 0.0, 0.0, 0.75), Blend::Alpha)]));
    stage.check(&front(), Tolerance::CLOSE, "a lamp behind veils");
}
