//! Counts at and past every boundary, and memory over a long run.

use std::collections::VecDeque;

use motes::{
    Budget, Error, Raster, Spawn, Tuning, ViewOptions,
    effect::Blend,
    effect::{FieldKind, Force},
    glam::{DVec3, Vec4},
};

use super::fields;
use super::stage::{Dice, RASTERS, STEP, Stage};

/// The particles are born out of view, so that each is seen only if it has been moved.
fn check_all_arrive(stage: &mut Stage, count: u64, rasters: &[Raster]) {
    stage.renderer.views.truncate(1);
    for blend in [Blend::Add, Blend::Alpha] {
        for births in [format!("burst = {count}"), format!("rate = {}", count * 10)] {
            let mut effect = stage.dots(&format!(
                "{births}; duration = 0.1; position = [-9, 0, 0]; velocity = [45, 0, 0]
                 shape = {{ box = {{ size = [1, 7, 7] }} }}; lifetime = 0.5"
            ));
            // So faint that they hardly hide each other.
            let emitter = &mut effect.emitters[0];
            (emitter.blend, emitter.intensity) = (blend, 32768.0.into());
            emitter.color = Vec4::ONE.with_w(1.0 / 2048.0).into();
            stage.play_as(&effect, Spawn::default());
            for seconds in [0.03, 0.03, 0.03, 0.16] {
                stage.renderer.advance(seconds).unwrap();
            }
            for &raster in rasters {
                let light = stage.draw_with(raster).at(0.0).total();
                let seen = stage.renderer.seen();
                let case = format!("{births}, {blend:?}, {raster}");
                assert_eq!((seen.alive, seen.visible), (count, count), "{case}");
                assert!((light - count as f64).abs() <= 0.01 * count as f64, "{case}: {light}");
            }
        }
    }
}

#[test]
fn counts_about_a_workgroup_are_all_updated_and_drawn() {
    let mut stage = Stage::new(8.0, 32);
    for count in [0, 1, 63, 64, 65, 257] {
        check_all_arrive(&mut stage, count, &RASTERS);
    }
}

fn cramped(max_binding_bytes: u64, max_workgroups: u32) -> Stage {
    Stage::with("burst = 0", 8.0, 64, |settings| {
        let tuning = settings.tuning.get_or_insert_with(Tuning::cpu);
        (tuning.max_binding_bytes, tuning.max_workgroups) = (max_binding_bytes, max_workgroups);
    })
}

#[test]
#[ignore = "slow"]
fn counts_past_a_binding_and_a_dispatch_are_all_updated_and_drawn() {
    check_all_arrive(&mut cramped(1 << 20, 7), 2 * 32_768 + 1, &RASTERS);
}

#[test]
#[ignore = "takes minutes and 3 GB"]
fn millions_are_all_updated_and_drawn() {
    let mut stage = Stage::new(8.0, 512);
    for count in [4_194_241, 10_000_000] {
        check_all_arrive(&mut stage, count, &RASTERS);
    }
}

#[test]
fn more_than_the_device_holds_is_refused_with_the_usable_count() {
    let mut stage = cramped(1 << 16, u32::MAX);
    let instance = stage.play("burst = 100; lifetime = 9").at(0.0).instance;
    let memory = stage.motes().memory_bytes();
    let effect = stage.dots("burst = 400_000_000");
    let effect = stage.motes().add_effect(&effect).unwrap();
    let refusals = [
        stage.motes().spawn(effect, Spawn::default()).unwrap_err(),
        stage.motes().burst(instance, 0, DVec3::ZERO, u32::MAX).unwrap_err(),
    ];
    for refusal in refusals {
        assert!(refusal.to_string().contains("can hold 16384"), "{refusal}");
    }
    assert_eq!(stage.motes().memory_bytes(), memory);
    stage.at(0.1).shows([DVec3::ZERO; 100]);

    // An instance that outgrows the device fails the update, and the others play on.
    let effect = stage.dots("rate = 600; position = [1, 0, 0]");
    let effect = stage.motes().add_effect(&effect).unwrap();
    let greedy = stage.motes().spawn(effect, Spawn::default()).unwrap();
    stage.motes().set_rate(greedy, 1e6).unwrap();
    assert!(matches!(stage.renderer.frame(0.1), Err(Error::TooManyParticles { .. })));
    stage.motes().set_rate(greedy, 1.0).unwrap();
    stage.at(0.2).shows([[DVec3::ZERO; 100].as_slice(), &[DVec3::X; 60]].concat());
    assert_eq!(stage.spawned(), 160);
}

#[test]
fn a_view_with_no_pixels_carries_on() {
    let mut stage = Stage::new(8.0, 32);
    for raster in RASTERS {
        stage.draw_with(raster).play("burst = 300; velocity = [1, 2, 3]");
        for (width, height) in [(0.0, 0.0), (90.0, 0.0), (0.0, 20.0), (1.0, 1.0)] {
            let viewport = &mut stage.renderer.views[0].1.viewport;
            (viewport.width, viewport.height) = (width, height);
            assert_eq!(stage.at(stage.now + 0.1).alive(), 300);
        }
        stage.look_at(DVec3::ZERO).at(0.5).shows([DVec3::new(0.5, 1.0, 1.5); 300]);
    }
}

/// Effects, instances, bursts, fields, views and budgets come and go around one instance that stays.
fn soak(frames: u32) {
    let (_image, wind) = fields::lend(FieldKind::Vector, |place| place);
    let mut stage = Stage::new(8.0, 16);
    stage.draw_with(Raster::Auto).play("burst = 70; shape = \"ball\"; lifetime = 1e6").at(0.0);
    let (survivors, survivor) = (stage.picture(), stage.instance);
    stage.motes().set_priority(survivor, 1).unwrap();
    let effects = [
        "rate = 3000; lifetime = 0.05; events = ['death']; gives_light = true",
        r#"name = "a"; burst = 20; lifetime = 0.02 | spawn_on = { death = "a" }; burst = 9"#,
        "burst = 333; forces = ['vector_field', 'vector_field']",
    ];
    let mut effects = effects.map(|keys| stage.dots(keys));
    if let Force::VectorField { file, .. } = &mut effects[2].emitters[0].forces[0] {
        *file = Some(fields::grid(FieldKind::Vector, 16, |place| place).into());
    }
    let (mut dice, mut loaded, mut peaks) = (Dice(5), VecDeque::new(), [0; 2]);
    stage.motes().set_event_capacity(1000).unwrap();
    let (mut heard, mut slept) = (0, 0);
    for frame in 0..frames {
        let motes = stage.motes();
        // SAFETY: the image has been painted, and outlives the stage.
        unsafe { motes.set_field(FieldKind::Vector, (frame % 7 < 4).then_some(wind)) }.unwrap();
        let effect = motes.add_effect(&effects[frame as usize % 3]).unwrap();
        let instances = [(); 5].map(|()| motes.spawn(effect, Spawn::default()).unwrap());
        motes.burst(instances[0], 0, DVec3::X, dice.between(0.0, 100.0) as u32).unwrap();
        // Some sleep, some of those are woken by the view that comes, and some give way.
        motes.move_to(instances[3], DVec3::X * 100.0).unwrap();
        motes.teleport(instances[4], DVec3::X * 100.0).unwrap();
        motes.set_priority(instances[2], -1).unwrap();
        let state_bytes = if frame % 20 < 15 { u64::MAX } else { 60_000 };
        motes.set_budget(Budget { state_bytes, ..Budget::default() });
        motes.remove(instances[dice.between(1.0, 5.0) as usize]).unwrap();
        loaded.push_back(effect);
        if loaded.len() > 4 {
            motes.remove_effect(loaded.pop_front().unwrap()).unwrap();
        }
        if frame % 10 == 0 {
            let (view, mut camera) = stage.renderer.views.pop().unwrap();
            camera.view.w_axis.x = if frame % 20 == 0 { -100.0 } else { 0.0 };
            stage.motes().remove_view(view).unwrap();
            stage.renderer.add_view(ViewOptions::default(), camera).unwrap();
        }
        stage.renderer.frame(STEP).unwrap();
        // For a while nobody listens.
        heard +=
            std::iter::from_fn(|| stage.motes().poll_event().filter(|_| frame % 100 < 70)).count();
        slept += stage.motes().stats().usage.asleep;
        let peak = &mut peaks[usize::from(frame >= 100)];
        *peak = stage.motes().memory_bytes().max(*peak);
    }
    assert!(peaks[1] <= peaks[0] + peaks[0] / 10, "memory rose: {peaks:?}");
    assert!(heard > 20 * frames as usize && stage.motes().stats().events_dropped > 0, "{heard}");
    assert!(slept > frames && stage.motes().stats().usage.evictions > u64::from(frames / 10));
    loaded.into_iter().for_each(|effect| stage.motes().remove_effect(effect).unwrap());
    assert!(stage.look_at(DVec3::ZERO).at(0.0).picture() == survivors);
}

#[test]
fn memory_stays_flat_as_things_come_and_go() {
    soak(250);
}

#[test]
#[ignore = "takes many minutes"]
fn memory_stays_flat_for_a_hundred_thousand_frames() {
    soak(100_000);
}
