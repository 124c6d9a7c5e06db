//! The routes that particles take to the target: what each records and holds, and that it never shows.

use motes::{
    Effect, Emitter, Raster, Tuning,
    effect::{Blend, Texture},
    glam::{Vec2, Vec3, vec4},
    headless::{Precision, Renderer, Settings},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, scene},
    stage::{SIZE, Stage, settings, tuned},
};
use crate::{reference::Eye, support};

fn built_in(name: &str, count: u64) -> Effect {
    let mut effect = Effect::builtin(name).unwrap();
    effect.scale_to(count).unwrap();
    effect
}

#[test]
fn a_gpus_frame_takes_few_dispatches_and_little_memory() {
    let settings =
        Settings { precision: Precision::Half, tuning: Some(Tuning::gpu()), ..Settings::default() };
    let gpu = support::gpu();
    for (name, count, dispatches, mebibytes) in [
        ("fog", 300, 8, 24),
        ("dust", 300, 8, 24),
        ("dust", 1_000_000, 10, 128),
        ("haze", 1_000_000, 24, 128),
    ] {
        let mut renderer = Renderer::new(&gpu, &built_in(name, count), &settings).unwrap();
        for _ in 0..2 {
            renderer.frame(1.0 / 60.0).unwrap();
        }
        let (motes, seen) = (&renderer.motes, renderer.seen());
        assert_eq!((seen.visible, seen.raster), (count, Raster::Compute));
        assert!(motes.stats().dispatches <= dispatches, "{name}: {:?}", motes.stats());
        assert!(motes.memory_bytes() <= mebibytes << 20, "{name}: {} bytes", motes.memory_bytes());

        renderer.motes.remove_effect(renderer.effect).unwrap();
        renderer.frame(0.0).unwrap();
        assert!(
            renderer.motes.memory_bytes() < 3 << 20,
            "{name} leaves {}",
            renderer.motes.memory_bytes()
        );
    }
}

/// With every additive particle splatted that can be, in each kind of device's shapes.
fn splatting() -> impl Iterator<Item = Stage> {
    [Tuning::cpu(), Tuning::gpu()].into_iter().map(|mut tuning| {
        tuning.pixels_per_scattered_particle = u32::MAX;
        Stage::on(support::gpu(), &Settings { tuning: Some(tuning), ..settings() }, false)
    })
}

#[test]
fn sparks_keep_their_order_among_puffs_of_smoke() {
    for mut stage in splatting() {
        let mut dice = Dice(60);
        // Opaque and dark, so that any spark on the wrong side shows.
        let puffs = [3.0, 20.0, 45.0].map(|size| Emitter {
            color: vec4(0.0, 0.0, 0.1, 0.95).into(),
            texture: Texture::Square,
            roll: 30.0.into(),
            ..at(dice.points(2, 3.0), size * PIXEL)
        });
        let sparks = cloud(&mut dice, &[0.5, 1.0, 5.0, 14.0, 30.0], 60, Blend::Add);
        stage.play(&scene(puffs.into_iter().chain(sparks)));
        for shot in 0..4 {
            stage.check_on(
                &[Raster::Compute],
                &dice.eye(),
                Tolerance::PROMISED,
                &format!("sparks and puffs {shot}"),
            );
        }
    }
}

#[test]
fn dim_layers_keep_their_light_in_fixed_point() {
    for mut stage in splatting() {
        let mut dice = Dice(61);
        let dim = cloud(&mut dice, &[1.0, 10.0, 60.0], 40, Blend::Add).into_iter();
        stage.play(&scene(dim.map(|emitter| Emitter { intensity: 1e-6.into(), ..emitter })));
        stage.check_on(&[Raster::Compute], &front(), Tolerance::PROMISED, "dim layers");
    }
}

#[test]
fn the_size_of_tiles_changes_no_bit_of_the_picture() {
    for (blend, each) in [(Blend::Alpha, 0), (Blend::Add, u32::MAX)] {
        let [fine, coarse] = [u32::MAX, 1500].map(|max_entries| {
            let settings = tuned(|tuning| {
                (tuning.max_entries, tuning.pixels_per_scattered_particle) = (max_entries, each)
            });
            let mut stage = Stage::on(support::gpu(), &settings, false);
            stage.play(&scene(cloud(&mut Dice(62), &[1.0, 6.0, 30.0], 150, blend)));
            stage.see(&front(), Raster::Compute)
        });
        assert!(fine == coarse, "{blend}");
    }
}

#[test]
fn additive_quads_drawn_tile_by_tile_make_the_reference_picture() {
    // Some are out of view, and leave blanks.
    let outside = at([Vec3::X * 100.0; 7], 6.0 * PIXEL);
    let seen = cloud(&mut Dice(63), &[1.0, 6.0], 150, Blend::Add);
    let effect = scene([Emitter { blend: Blend::Add, ..outside }].into_iter().chain(seen));
    let [by_birth, by_tile] = [u64::MAX, 1].map(|least| {
        let settings = tuned(|tuning| tuning.quads_by_tile = least);
        let mut stage = Stage::on(support::gpu(), &settings, false);
        stage.play(&effect);
        stage.check_on(&[Raster::Quads], &front(), Tolerance::PROMISED, "a crowd");
        stage.renderer.motes.stats().dispatches
    });
    assert_eq!(by_tile, by_birth + 1);
}

#[test]
fn a_step_is_the_same_whichever_pass_takes_it() {
    let effect = Effect {
        emitters: vec![Emitter {
            rate: 3000.0,
            speed: 4.0.into(),
            drag: 2.0.into(),
            gravity: Vec3::NEG_Y,
            size: Vec2::splat(2.0).into(),
            ..Emitter::default()
        }],
        ..Effect::default()
    };
    for raster in [Raster::Quads, Raster::Compute] {
        // By the first of two views; by the simulation, since it is timed; and by the next update.
        let pictures = [(false, true), (true, true), (false, false)].map(|(is_timed, is_drawn)| {
            let mut renderer = support::renderer(&effect, &support::settings(64, 64, raster));
            let (view, camera) = renderer.views[0];
            renderer.add_view(renderer.motes.view_options(view).unwrap(), camera).unwrap();
            renderer.motes.set_profiling(is_timed);
            for _ in 0..20 {
                if is_drawn {
                    renderer.frame(1.0 / 60.0).map(drop)
                } else {
                    renderer.advance(1.0 / 60.0)
                }
                .unwrap();
            }
            renderer.picture().unwrap()
        });
        assert!(pictures[0].total_light().x > 1.0);
        assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2], "{raster}");
    }
}

/// Whatever the timings are, neither a probe nor a switch may show.
#[test]
fn auto_settles_and_every_frame_on_the_way_is_right() {
    // As for a crowd, whose quads are sorted where its splats are not.
    let learning = Settings { learns: true, ..tuned(|tuning| tuning.quads_by_tile = 1000) };
    let (mut stage, mut dice) = (Stage::on(support::gpu(), &learning, false), Dice(63));
    for blend in [Blend::Add, Blend::Alpha] {
        stage.play(&scene(cloud(&mut dice, &[1.0, 5.0], 1100, blend)));
        let expected = stage.expected(&front());
        let mut settled = 0;
        for frame in 0..30 {
            let picture = stage.see(&front(), Raster::Auto);
            assert_alike(
                &picture,
                &expected,
                Tolerance::PROMISED,
                &format!("{blend}, frame {frame}"),
            );
            settled += u32::from(stage.renderer.seen().settled);
        }
        assert!((1..30).contains(&settled), "{blend}: {settled}");
    }
    let learnt = stage.renderer.motes.calibration().clone();
    let mut other = Stage::on(stage.gpu.clone(), &learning, false);
    assert!(*other.renderer.motes.calibration() != learnt);
    assert!(
        other.renderer.motes.set_calibration(&learnt)
            && *other.renderer.motes.calibration() == learnt
    );
}

#[test]
#[ignore = "slow"]
fn the_least_limits_that_vulkan_allows_still_draw_the_picture() {
    let mut tuning = support::least_limits();
    tuning.pixels_per_scattered_particle = u32::MAX;
    // The second view has more pixels than a texel buffer may have texels, and so takes quads.
    for (size, raster) in [(SIZE, Raster::Compute), (4 * SIZE, Raster::Quads)] {
        let settings = Settings { size, tuning: Some(tuning), ..settings() };
        let mut stage = Stage::on(support::gpu(), &settings, false);
        let eye = Eye { size, middle: size.as_dvec2() / 2.0, ..front() };
        for blend in [Blend::Add, Blend::Alpha] {
            // More than one chunk of a pool holds.
            let specks = cloud(&mut Dice(64), &[0.3, 0.5], 20_000, blend);
            stage.play(&scene(specks.into_iter().chain(cloud(&mut Dice(65), &[20.0], 20, blend))));
            stage.check_on(
                &[Raster::Compute],
                &eye,
                Tolerance::PROMISED,
                &format!("{blend} at {size}"),
            );
            assert_eq!(stage.renderer.seen().raster, raster);
        }
    }
}
