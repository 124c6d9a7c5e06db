//! The host's camera gives the same picture, whatever its conventions and wherever it is.

use motes::{
    Billboard, Camera, Emitter, Spawn,
    effect::{Blend, Flipbook, Shape},
    glam::{DMat4, DVec3, Mat4, Vec3, dvec3, vec3},
    headless::{Picture, Settings},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, at, cloud, compass, front, one, palette, petal, scene, wall},
    stage::{RASTERS, SIZE, Stage, camera, projection, settings},
};
use crate::{
    reference::{Expected, Eye},
    support,
};

/// Sorted, soft and lopsided particles in every mode but `cross`, around a wall.
fn tableau() -> Vec<Emitter> {
    let mut dice = Dice(40);
    let mut emitters = cloud(&mut dice, &[1.0, 8.0], 60, Blend::Alpha);
    let modes = Billboard::ALL.into_iter().filter(|&mode| mode != Billboard::Cross);
    emitters.extend(modes.map(|billboard| Emitter {
        billboard,
        texture: petal(),
        color: dice.color().into(),
        axis: dice.point(1.0),
        normal: dice.point(1.0),
        velocity: dice.point(1.0).into(),
        roll: dice.within(0.0..360.0).into(),
        pivot: dice.point(0.5).truncate(),
        soft: 1.5,
        ..at(dice.points(4, 3.5), 3.0)
    }));
    emitters.push(wall(Vec3::NEG_X, 6.0, vec3(0.6, 0.3, 1.0)));
    emitters
}

fn flipped(expected: &Expected, across: bool) -> Expected {
    fn flip<T: Copy>(values: &[T], across: bool) -> Vec<T> {
        let rows = values.chunks(SIZE.x as usize);
        if across {
            rows.flat_map(|row| row.iter().rev()).copied().collect()
        } else {
            rows.rev().flatten().copied().collect()
        }
    }
    let (pixels, undecided) = (flip(&expected.pixels, across), flip(&expected.undecided, across));
    Expected { size: expected.size, pixels, undecided }
}

#[track_caller]
fn assert_shows(stage: &mut Stage, camera: Camera, expected: &Expected, case: &str) {
    for raster in RASTERS {
        let case = format!("{case}, {raster}");
        assert_alike(&stage.shoot(camera, raster), expected, Tolerance::PROMISED, &case);
    }
}

#[test]
fn standard_reversed_and_infinite_depth() {
    for reversed_depth in [false, true] {
        let settings = Settings { reversed_depth, ..settings() };
        let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, true), Dice(41));
        stage.play(&scene(tableau()));
        let eye = Eye { near: 0.5, focal: 90.0, perspective: true, ..dice.eye() };
        let (near, far) = (eye.near, 200.0);
        let span = far - near;
        for (name, eye, [slope, offset]) in [
            ("finite", eye, [-far / span, -far * near / span]),
            ("infinite", eye, [-1.0, -near]),
            ("orthographic", eye.flattened(10.0), [-1.0 / span, -near / span]),
        ] {
            // Reversed depth is w less the standard one.
            let w = if eye.perspective { [-1.0, 0.0] } else { [0.0, 1.0] };
            let depth =
                if reversed_depth { [w[0] - slope, w[1] - offset] } else { [slope, offset] };
            let mut camera = Camera { projection: projection(&eye, depth), ..camera(&eye) };
            let (expected, case) =
                (stage.expected(&eye), format!("{name}, reversed {reversed_depth}"));
            assert_shows(&mut stage, camera, &expected, &case);
            // A host may keep part of the range for something else.
            camera.viewport.min_depth = if reversed_depth { 0.0 } else { 0.1 };
            camera.viewport.max_depth = camera.viewport.min_depth + 0.9;
            assert_shows(&mut stage, camera, &expected, &format!("{case}, part of the range"));
        }
    }
}

#[test]
fn flipped_mirrored_scaled_and_left_handed_views() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(42));
    stage.play(&scene(tableau()));
    for shot in 0..3 {
        let eye = dice.eye();
        let (plain, expected) = (camera(&eye), stage.expected(&eye));
        let after = |scale: DVec3| Camera { view: DMat4::from_scale(scale) * plain.view, ..plain };
        let undone = |scale: DVec3| Camera {
            projection: plain.projection * Mat4::from_scale(scale.recip().as_vec3()),
            ..after(scale)
        };
        let y_up = Camera {
            projection: Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * plain.projection,
            ..plain
        };
        let mut turned_back = y_up;
        (turned_back.viewport.y, turned_back.viewport.height) = (SIZE.y as f32, -(SIZE.y as f32));
        let mirror = Camera {
            projection: Mat4::from_scale(vec3(-1.0, 1.0, 1.0))
                * undone(dvec3(-1.0, 1.0, 1.0)).projection,
            ..after(dvec3(-1.0, 1.0, 1.0))
        };
        for (name, camera, expected) in [
            ("flipped Y", y_up, &flipped(&expected, false)),
            ("a negative viewport", turned_back, &expected),
            ("a mirror", mirror, &flipped(&expected, true)),
            ("a left-handed view space", undone(dvec3(1.0, 1.0, -1.0)), &expected),
            ("a view in centimetres", undone(DVec3::splat(100.0)), &expected),
        ] {
            assert_shows(&mut stage, camera, expected, &format!("{name} {shot}"));
        }
    }
}

#[test]
fn a_left_handed_world_looks_the_same_and_its_textures_read_the_right_way_round() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(43));
    let flipbook =
        Flipbook { columns: Some(8), rows: Some(3), impostor: true, ..Flipbook::default() };
    let impostors = Emitter { flipbook, texture: palette(8, 3, 4), ..at(dice.points(3, 3.0), 1.5) };
    let flip = vec3(1.0, 1.0, -1.0);
    let mirrored = |emitter: Emitter| {
        let Shape::Points(points) = &emitter.shape else { unreachable!() };
        Emitter {
            shape: Shape::Points(points.iter().map(|&point| point * flip).collect()),
            velocity: (emitter.velocity.min * flip).into(),
            axis: emitter.axis * flip,
            normal: emitter.normal * flip,
            ..emitter
        }
    };
    // An impostor's first column is seen from +Z in either world, so the left-handed one's sheet
    // starts half way round.
    let half_way = Emitter { texture: super::props::palette_from(8, 3, 4, 4), ..impostors.clone() };
    let eyes = [(); 3].map(|()| dice.eye());
    stage.play(&scene(tableau().into_iter().chain([impostors])));
    let expected = eyes.map(|eye| stage.expected(&eye));
    stage.play(&scene(tableau().into_iter().chain([half_way]).map(mirrored)));
    for (eye, expected) in eyes.iter().zip(&expected) {
        let (plain, flip) = (camera(eye), DMat4::from_scale(flip.as_dvec3()));
        let camera = Camera {
            view: flip * plain.view * flip,
            projection: plain.projection * flip.as_mat4(),
            ..plain
        };
        assert_shows(&mut stage, camera, expected, "a left-handed world");
    }
}

#[test]
fn a_hundred_kilometres_from_the_origin() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(44));
    let (away, eye) = (dvec3(1e5 + 0.123, -1e5, 1e5 / 3.0), dice.eye());
    stage.play(&scene(tableau()));
    stage.advance(0.5);
    let near: [Picture; 3] = RASTERS.map(|raster| stage.see(&eye, raster));
    let moved = tableau().into_iter().map(|emitter| Emitter { position: away, ..emitter });
    for (name, effect, spawn) in [
        ("instance", scene(tableau()), Spawn { transform: away.into(), ..Spawn::default() }),
        ("emitters", scene(moved), Spawn::default()),
    ] {
        stage.play_from(&effect, spawn);
        stage.advance(0.5);
        for (raster, near) in RASTERS.into_iter().zip(&near) {
            let far = stage.see(&Eye { position: eye.position + away, ..eye }, raster);
            let within = Tolerance { light: 1e-4, psnr: 70.0, pixel: 0.01 };
            assert_alike(&far, &near.into(), within, &format!("a far {name}, {raster}"));
        }
    }
}

/// In steps of 8 cm, through the middle and well off it.
#[test]
fn flying_through_a_large_sprite_never_flashes() {
    let mut stage = Stage::new();
    for billboard in [
        Billboard::ViewPlane,
        Billboard::Spherical,
        Billboard::Axial,
        Billboard::Cross,
        Billboard::Fixed,
    ] {
        stage.play(&scene([Emitter { billboard, texture: compass(), ..one(6.0) }]));
        let offsets = [DVec3::ZERO, dvec3(0.0, 2.0, 0.0), dvec3(1.7, -1.2, 0.0)];
        // A quad that turns toward the eye is passed by, and not through.
        let through = match billboard {
            Billboard::Spherical => 1,
            Billboard::Axial => 2,
            _ => 3,
        };
        for (offset, raster) in
            offsets[..through].iter().flat_map(|&o| [(o, RASTERS[0]), (o, RASTERS[1])])
        {
            let depths = (0..54).map(|step| 4.1 - 0.08 * f64::from(step));
            let covered = depths.map(|z| {
                let picture = stage.see(&Eye { position: offset.with_z(z), ..front() }, raster);
                picture.pixels.iter().map(|pixel| pixel.w).sum::<f32>()
                    / picture.pixels.len() as f32
            });
            let covered: Vec<_> = covered.collect();
            let jump = covered.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max);
            let case = format!("{billboard} at {offset}, {raster}");
            assert!(covered[0] > 0.5 && jump < 0.13, "{case}: {covered:?}");
        }
    }
}

#[test]
fn an_oblique_near_plane_cuts_through_a_sprite() {
    let effect = support::effect(
        "[[emitter]]\nburst = 1\nsize = 20\ntexture = 'square'\nblend = 'add'\nnear_fade = 0",
    );
    for raster in RASTERS {
        let mut renderer = support::renderer(&effect, &support::settings(64, 64, raster));
        // The depth is now 1 + x / 25 at the sprite, so the plane cuts off its right half.
        let projection = &mut renderer.views[0].1.projection;
        (projection.x_axis.z, projection.w_axis.z) = (1.0, 25.0);
        let picture = renderer.picture().unwrap();
        assert_eq!([picture.at(30, 32).x, picture.at(34, 32).x], [1.0, 0.0], "{raster}");
    }
}
