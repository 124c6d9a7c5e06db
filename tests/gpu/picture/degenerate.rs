//! Poles, and the other places where a billboard's definition runs out.

use motes::{
    Basis, Billboard, Emitter, Raster,
    effect::{Blend, Texture},
    glam::{DQuat, DVec3, Vec3, dvec3, vec2, vec3},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, compass, front, one, orbit, scene},
    stage::{RASTERS, Stage},
};
use crate::reference::Eye;

fn sprite(billboard: Billboard) -> Emitter {
    Emitter { billboard, texture: compass(), size: vec2(4.0, 3.0).into(), ..one(1.0) }
}

/// Under jitter, every way of drawing gives the reference's picture for the unshaken `eye`.
#[track_caller]
fn assert_steady(stage: &mut Stage, eye: &Eye, case: &str) {
    let (expected, mut dice) = (stage.expected(eye), Dice(30));
    for shake in 0..5 {
        let eye = if shake == 0 { *eye } else { dice.jitter(eye) };
        let stored = RASTERS.map(|raster| (raster, Basis::Compute));
        for (raster, basis) in stored.into_iter().chain([(Raster::Quads, Basis::Vertex)]) {
            stage.options.basis = basis;
            let case = format!("{case}, {raster}, {basis} basis, shake {shake}");
            assert_alike(&stage.see(&eye, raster), &expected, Tolerance::CLOSE, &case);
        }
    }
}

#[test]
fn seen_straight_along_the_worlds_up_a_quad_faces_the_viewer_at_full_size() {
    let mut stage = Stage::new();
    for mode in [Billboard::Spherical, Billboard::WorldAligned, Billboard::ScreenAligned] {
        stage.play(&scene([sprite(mode)]));
        // Just inside the cone and just outside it, too.
        for (yaw, pitch) in [(0.0, 90.0), (70.0, -90.0), (200.0, 89.96), (200.0, 89.94)] {
            for eye in [orbit(yaw, pitch), orbit(yaw, pitch).flattened(10.0)] {
                let case = format!("{mode} from {pitch}°");
                assert_steady(&mut stage, &eye, &case);
                let area = stage.see(&eye, Raster::Auto).total_light().z / 0.5 / 9.4_f64.powi(2);
                assert!((area - 12.0).abs() < 0.1, "{case}: {area} m²");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_two_turns_hold_for_a_camera_that_faces_backward_or_is_upside_down() {
    let mut stage = Stage::new();
    for mode in [Billboard::ScreenAligned, Billboard::WorldAligned] {
        stage.play(&scene([sprite(mode)]));
        for yaw in [0.0, 179.99, 180.0] {
            for roll in [0.0, 177.4, 179.99, 180.0_f64] {
                let level = orbit(yaw, 0.0);
                let turn = level.turn * DQuat::from_rotation_z(roll.to_radians());
                let case = format!("{mode}, yaw {yaw}, roll {roll}");
                assert_steady(&mut stage, &Eye { turn, ..level }, &case);
            }
        }
    }
}

/// Whichever way it turns it is edge on, so only the disc behind it shows.
#[test]
fn seen_along_its_axis_a_quad_stays_edge_on() {
    let mut stage = Stage::new();
    for mode in [Billboard::Axial, Billboard::Velocity] {
        for axis in [Vec3::Y, Vec3::NEG_X, vec3(0.36, 0.48, 0.8)] {
            let pivot = vec2(0.7, 0.0);
            let beam = Emitter { axis, velocity: axis.into(), pivot, ..sprite(mode) };
            let eye = Eye { position: 10.0 * axis.as_dvec3(), ..front() };
            let eye = eye.looking_at(DVec3::ZERO, dvec3(0.3, 1.0, 0.7));
            stage.play(&scene([
                Emitter { blend: Blend::Add, ..beam },
                Emitter { blend: Blend::Add, ..one(2.0) },
            ]));
            assert_steady(&mut stage, &eye, &format!("{mode} along {axis}"));
        }
    }
}

#[test]
fn with_the_eye_at_a_particles_centre_nothing_flashes() {
    let (mut stage, mut dice) = (Stage::new(), Dice(31));
    for near_fade in [None, Some(0.0)] {
        stage.play(&scene(Billboard::ALL.map(|mode| Emitter { near_fade, ..sprite(mode) })));
        for shake in 0..6 {
            let eye = Eye { position: DVec3::ZERO, perspective: true, focal: 94.0, ..dice.eye() };
            let eye = if shake == 0 { eye } else { dice.jitter(&eye) };
            for (raster, basis) in [
                (Raster::Compute, Basis::Compute),
                (Raster::Quads, Basis::Compute),
                (Raster::Quads, Basis::Vertex),
            ] {
                stage.options.basis = basis;
                let picture = stage.see(&eye, raster);
                // Without the fade, a quad through the eye is seen edge on: a line at most.
                let most =
                    if near_fade.is_none() { 0.0 } else { 0.02 * picture.pixels.len() as f64 };
                let light = picture.total_light();
                assert!(
                    light.is_finite() && light.max_element() <= most,
                    "{raster}, {basis}, shake {shake}: {light}"
                );
            }
        }
    }
}

#[test]
fn a_round_sprite_comes_to_rest_without_a_snap() {
    let mut stage = Stage::new();
    let disc = Emitter { texture: Texture::default(), blend: Blend::Add, ..one(4.0) };
    stage.play(&scene([disc.clone()]));
    let at_rest = stage.expected(&front());
    for heading in [Vec3::X, vec3(0.3, -0.4, 0.9), Vec3::Z, Vec3::NEG_Z] {
        for speed in [0.0, 1e-12, 1e-6, 1e-4, 1e-3, 4e-3, 8e-3] {
            let velocity = (heading * speed).into();
            stage.play(&scene([Emitter {
                billboard: Billboard::Velocity,
                velocity,
                stretch: 2.0,
                ..disc.clone()
            }]));
            let case = format!("{speed} m/s toward {heading}");
            stage.check(&front(), Tolerance::PROMISED, &case);
            if speed <= 1e-3 {
                assert_alike(&stage.see(&front(), Raster::Auto), &at_rest, Tolerance::CLOSE, &case);
            }
        }
    }
}

#[test]
fn for_an_orthographic_camera_every_quad_faces_the_same_way() {
    let (mut stage, mut dice) = (Stage::new(), Dice(32));
    let (points, eye) = (dice.points(8, 4.0), orbit(40.0, 0.0).flattened(10.0));
    let flock = |mode| {
        scene([Emitter {
            shape: motes::effect::Shape::Points(points.clone()),
            burst: 8,
            ..sprite(mode)
        }])
    };
    stage.play(&flock(Billboard::ViewPlane));
    let expected = stage.expected(&eye);
    for mode in [Billboard::Spherical, Billboard::Axial] {
        stage.play(&flock(mode));
        for raster in RASTERS {
            assert_alike(
                &stage.see(&eye, raster),
                &expected,
                Tolerance::CLOSE,
                &format!("orthographic {mode}"),
            );
        }
    }
}
