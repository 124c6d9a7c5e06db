//! Crowding drops no particle, and loses no light.

use motes::{
    Emitter, Features, Raster, Tuning,
    effect::{Blend, Texture},
    glam::{DVec3, Vec2, Vec3, dvec3, vec3},
    headless::Settings,
};

use super::{
    compare::Tolerance,
    props::{Dice, PIXEL, at, cloud, front, scene, splinters, wall},
    stage::{RASTERS, SIZE, Stage, settings, tuned},
};
use crate::{reference::Eye, support};

/// Faint, so that those at the back count too.
fn faint(emitter: Emitter) -> Emitter {
    Emitter { color: emitter.color.min.with_w(0.08).into(), ..emitter }
}

#[test]
#[ignore = "slow"]
fn little_room_and_short_dispatches_draw_the_same_picture() {
    for (entries, batch, each) in
        [(500, 60_000, 0), (u32::MAX, 7, 0), (3000, 20, u32::MAX), (1, 1, u32::MAX)]
    {
        let settings = tuned(|tuning| {
            (tuning.max_entries, tuning.batch_entries) = (entries, batch);
            (tuning.pixels_per_scattered_particle, tuning.dispatch_pixels) = (each, 300_000);
        });
        let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, false), Dice(20));
        for blend in [Blend::Alpha, Blend::Add] {
            let count = if entries == 1 { 4 } else { 90 };
            let emitters = cloud(&mut dice, &[1.0, 6.0, 20.0, 90.0], count, blend);
            stage.play(&scene(emitters.into_iter().map(faint)));
            let case = format!("{blend} in {entries} entries, batches of {batch}");
            stage.check_on(&[Raster::Compute], &front(), Tolerance::PROMISED, &case);
        }
    }
}

#[test]
#[ignore = "slow"]
fn small_bindings_and_dispatches_draw_the_same_picture() {
    let settings = tuned(|tuning| (tuning.max_binding_bytes, tuning.max_workgroups) = (1 << 18, 3));
    let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, false), Dice(21));
    for blend in [Blend::Alpha, Blend::Add] {
        stage.play(&scene(cloud(&mut dice, &[0.5, 1.0, 4.0], 3000, blend)));
        stage.check(&front(), Tolerance::PROMISED, &format!("{blend} in chunks"));
    }
}

/// `count` particles of one pixel, on the middle of a pixel of the [`front`] view.
fn heap(count: u32, color: Vec3, alpha: f32, blend: Blend) -> Emitter {
    Emitter {
        burst: count,
        color: color.extend(alpha).into(),
        texture: Texture::Square,
        blend,
        ..at([(Vec2::splat(0.5) * PIXEL).extend(0.0)], PIXEL)
    }
}

#[track_caller]
fn assert_light(stage: &mut Stage, rasters: &[Raster], expected: DVec3, case: &str) {
    for &raster in rasters {
        let picture = stage.see(&front(), raster);
        let on_pixel = picture.at(SIZE.x / 2, SIZE.y / 2 - 1).truncate().as_dvec3();
        for found in [on_pixel, picture.total_light()] {
            let is_right = (found / expected).abs_diff_eq(DVec3::ONE, 0.01);
            assert!(is_right, "{case}, {raster}: {found} for {expected}");
        }
    }
}

#[test]
fn more_sprites_on_one_pixel_than_a_loop_may_run() {
    let settings = tuned(|tuning| {
        tuning.pixels_per_scattered_particle = 0;
        // A hardware GPU's batches are longer than lavapipe lets a loop be.
        tuning.batch_entries = Tuning::cpu().batch_entries;
    });
    let mut stage = Stage::on(support::gpu(), &settings, false);
    let (count, alpha) = (70_000, 2_f32.powi(-16));
    let color = vec3(1.0, 0.5, 0.25);
    let sum = f64::from(count) * f64::from(alpha);
    for (blend, expected) in [(Blend::Add, sum), (Blend::Alpha, 1.0 - (-sum).exp())] {
        stage.play(&scene([heap(count, color, alpha, blend)]));
        assert_light(&mut stage, &RASTERS, color.as_dvec3() * expected, &format!("{blend}"));
    }
}

/// Stages that scatter every additive point, with 64-bit atomics and without.
fn scattering(has_depth: bool) -> [Stage; 2] {
    let plain = support::gpu_without(Features { int64_atomics: true, ..Features::default() });
    let settings = tuned(|tuning| tuning.pixels_per_scattered_particle = u32::MAX);
    [support::gpu(), plain].map(|gpu| Stage::on(gpu, &settings, has_depth))
}

#[test]
#[ignore = "slow"]
fn a_million_on_one_pixel_neither_wrap_nor_vanish() {
    let color = vec3(1.0, 0.75, 0.5);
    for (index, mut stage) in scattering(false).into_iter().enumerate() {
        let rasters = if index == 0 { &RASTERS[..] } else { &[Raster::Compute] };
        for intensity in [64.0, 2_f32.powi(-16)] {
            stage.play(&scene([heap(1_000_000, color * intensity, 1.0, Blend::Add)]));
            let expected = 1e6 * (color * intensity).as_dvec3();
            assert_light(&mut stage, rasters, expected, &format!("a million of {intensity}"));
        }
        // Nothing of that is left, and one particle can overflow a channel by itself.
        stage.play(&scene([heap(3, vec3(5e4, 0.5, 300.0), 1.0, Blend::Add)]));
        assert_light(&mut stage, rasters, dvec3(15e4, 1.5, 900.0), "three bright ones");
    }
}

#[test]
fn scattered_points_draw_the_reference_picture_alone_and_among_larger_quads() {
    for mut stage in scattering(true) {
        let mut dice = Dice(22);
        for sizes in [&[0.3, 0.6, 0.8, 0.5][..], &[0.3, 1.0, 2.5, 3.5, 20.0]] {
            let mut emitters = cloud(&mut dice, sizes, 200, Blend::Add);
            emitters[1].soft = 2.0;
            emitters.push(wall(Vec3::ZERO, 6.0, vec3(1.0, 0.3, 1.0)));
            stage.play(&scene(emitters));
            for shot in 0..3 {
                let case = format!("scattered {sizes:?} {shot}");
                stage.check_on(&RASTERS[1..], &dice.eye(), Tolerance::PROMISED, &case);
            }
        }
    }
}

#[test]
fn scattering_misses_nothing_that_reaches_into_view_from_beside_or_behind() {
    let settings = tuned(|tuning| tuning.pixels_per_scattered_particle = u32::MAX);
    let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, false), Dice(24));
    stage.play(&scene(splinters(&mut dice, 20, Blend::Add)));
    for shot in 0..8 {
        let (far, is_inside) = (dice.eye(), shot % 2 == 1);
        let position = if is_inside { dice.point(2.0).as_dvec3() } else { far.position };
        let eye = Eye { position, ..far };
        let [by_quads, scattered] = [Raster::Quads, Raster::Compute].map(|raster| {
            stage.see(&eye, raster);
            stage.renderer.seen().visible
        });
        assert_eq!(scattered, by_quads, "shot {shot}");
        assert!((1..27 * 20).contains(&scattered), "some are in view, and some are not");
        if !is_inside {
            stage.check_on(&[Raster::Compute], &eye, Tolerance::PROMISED, &format!("shot {shot}"));
        }
    }
}

#[test]
fn the_sort_orders_thousands_across_emitters_in_the_shapes_for_either_kind_of_device() {
    for (name, tuning) in [("cpu", Tuning::cpu()), ("gpu", Tuning::gpu())] {
        let settings = Settings { tuning: Some(tuning), ..settings() };
        let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, false), Dice(23));
        for count in [1, 21, 22, 86, 4000] {
            // Opaque, so that any two out of order show.
            let emitters = Vec3::AXES.map(|color| Emitter {
                color: color.extend(1.0).into(),
                texture: Texture::Square,
                ..at(dice.points(count, 4.0), 5.0 * PIXEL)
            });
            stage.play(&scene(emitters));
            stage.check(&dice.eye(), Tolerance::CLOSE, &format!("3 × {count} sorted for a {name}"));
        }
    }
}
