//! Frames in flight: what is freed and when, what is read back, and frames that never run.

use std::collections::VecDeque;

use motes::{
    Budget, Effect, Error, Raster, Spawn,
    glam::{DVec3, Vec3},
};

use super::{
    cards::{Card, DECK, Depth, assert_same, effect_of, painted},
    rig::Rig,
    surface::Setup,
};
use crate::support::effect;

const PAIR: [Card; 2] = [DECK[0], DECK[1]];

/// Particles that are simulated and sorted, but out of view.
fn unseen(burst: u32) -> Effect {
    effect(&format!("[[emitter]]\nposition = [500, 0, 0]\nburst = {burst}\nlifetime = 100"))
}

fn check_churn(frames_in_flight: u32, raster: Raster) {
    const FRAMES: usize = 100;
    let mut rig = Rig::new(frames_in_flight);
    let (surface, mut views) = rig.stage(Setup::default(), raster);
    // The survivors come after a passer-by, so that their places in every table shift when it goes.
    let mut effects = VecDeque::from([rig.play(&unseen(7)).0]);
    rig.play(&effect_of(&PAIR));

    let mut memory = Vec::new();
    for frame in 0..FRAMES as u32 {
        let effect = rig.motes.add_effect(&unseen(10 + frame % 5 * 20)).unwrap();
        let instances = [(); 20].map(|()| rig.motes.spawn(effect, Spawn::default()).unwrap());
        instances.iter().for_each(|&it| rig.motes.set_culling(it, false).unwrap());
        // One outgrows its room, and half go before their first frame.
        rig.motes.burst(instances[1], 0, DVec3::X * 500.0, 100).unwrap();
        instances.iter().step_by(2).for_each(|&instance| rig.motes.remove(instance).unwrap());
        effects.push_back(effect);
        if effects.len() > 3 {
            rig.motes.remove_effect(effects.pop_front().unwrap()).unwrap();
        }
        if frame % 5 == 0 {
            rig.motes.remove_view(views[0].0).unwrap();
            views = [rig.view(&surface, raster)];
        }
        rig.record(&surface, &views);
        memory.push(Rig::lent_bytes(&rig.vulkan));
    }
    rig.finish();

    assert_eq!(rig.pictures.len(), FRAMES);
    assert_same(&rig.pictures[0], &painted(&PAIR, Depth::None), raster);
    assert!(rig.pictures.iter().all(|picture| *picture == rig.pictures[0]));
    let alive = rig.motes.stats().view(views[0].0).unwrap().alive;
    assert_eq!(alive, 2 + 10 * (50 + 70 + 90) + 3 * 100);
    // The pool grows until its gaps have settled. The slack is for the allocator's padding.
    let [early, late] = [40..70, 70..FRAMES].map(|frames| *memory[frames].iter().max().unwrap());
    assert!(late <= early + 1024, "memory grows: {memory:?}");
    rig.close();
}

#[test]
fn two_thousand_instances_come_and_go_with_two_frames_in_flight() {
    check_churn(2, Raster::Compute);
}

#[test]
fn two_thousand_instances_come_and_go_with_three_frames_in_flight() {
    check_churn(3, Raster::Quads);
}

#[test]
fn stats_are_those_of_the_latest_finished_frame() {
    let mut rig = Rig::new(3);
    let (surface, views) = rig.stage(Setup::default(), Raster::Quads);
    let (_, instance) = rig.play(&effect("[[emitter]]\nlifetime = 100\nblend = 'add'"));
    rig.motes.set_profiling(true);
    for frame in 1..=8 {
        rig.motes.burst(instance, 0, DVec3::ZERO, 3).unwrap();
        rig.motes.burst(instance, 0, DVec3::X * 500.0, 7).unwrap();
        rig.record(&surface, &views);
        let (stats, finished) = (rig.motes.stats(), rig.pictures.len() as u64);
        assert_eq!(finished, u64::saturating_sub(frame, 3));
        let seen = stats.view(views[0].0).map(|seen| (seen.alive, seen.visible));
        assert_eq!(seen, (finished > 0).then_some((10 * finished, 3 * finished)));
        assert_eq!(stats.spawned, 10 * finished);
        let orient = stats.passes.iter().find(|pass| pass.name == "orient");
        let timed = orient.map(|pass| (pass.view, pass.ms > 0.0));
        assert_eq!(timed, (finished > 0).then_some((Some(views[0].0), true)));
    }
    rig.close();
}

#[test]
fn abandoned_frames_lose_nothing_and_free_nothing_early() {
    let mut rig = Rig::new(2);
    let (surface, views) = rig.stage(Setup::default(), Raster::Compute);
    rig.play(&effect_of(&PAIR[..1]));
    // The first frame holds every upload.
    rig.record(&surface, &views);
    rig.abandon();
    rig.record(&surface, &views);

    // This one replaces buffers that the one before it, which has yet to run, still uses.
    rig.play(&effect_of(&PAIR[1..]));
    rig.play(&unseen(5000));
    for _ in 0..2 {
        rig.record(&surface, &views);
        rig.abandon();
    }
    rig.record(&surface, &views);
    rig.record(&surface, &views);
    rig.finish();

    assert_eq!(rig.pictures.len(), 3);
    for (picture, cards) in rig.pictures.iter().zip([1, 2, 2]) {
        assert_same(picture, &painted(&PAIR[..cards], Depth::None), cards);
    }
    assert_eq!(rig.motes.stats().view(views[0].0).unwrap().alive, 5002);
    rig.close();
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut rig = Rig::new(2);
    let (surface, views) = rig.stage(Setup::default(), Raster::Auto);
    let (_, instance) = rig.play(&effect(
        "[[emitter]]\nname = 'parent'\nrate = 300\nlifetime = 0.1\nspeed = 9\nevents = ['death']\n\
         [[emitter]]\nspawn_on = { death = 'parent' }\nburst = 3\nlifetime = 0.1\nblend = 'add'\ngives_light = true\n\
         [[emitter]]\nrate = 300\nlifetime = 0.1\nmesh = 'cube'",
    ));
    rig.motes.set_profiling(true);
    let mut heard = 0;
    let mut frame = |index: u32| {
        let steering = super::allocations::during(|| {
            heard += std::iter::from_fn(|| rig.motes.poll_event()).count();
            rig.motes.move_to(instance, DVec3::X * f64::from(index % 7)).unwrap();
            rig.motes.set_tint(instance, Vec3::ONE.extend(0.5)).unwrap();
            let lamp = motes::Light::point(DVec3::X * f64::from(index), Vec3::ONE);
            rig.motes.set_lights(&[lamp; 12][..index as usize % 13]).unwrap();
            rig.motes.burst(instance, 0, DVec3::Y, 2).unwrap();
        });
        steering + rig.record(&surface, &views)
    };
    let counts: Vec<_> = (0..50).map(&mut frame).collect();
    assert!(counts[0] > 0 && counts[25..] == [0; 25], "{counts:?}");
    assert!(rig.motes.stats().view(views[0].0).unwrap().visible > 100);
    assert!(rig.motes.stats().light(instance).is_some() && heard > 200);
    rig.close();
}

#[test]
fn a_warm_frame_allocates_nothing_as_instances_sleep_wake_and_give_way() {
    let mut rig = Rig::new(2);
    let (surface, [(view, camera)]) = rig.stage(Setup::default(), Raster::Quads);
    let effect = effect("[[emitter]]\nrate = 3000\nlifetime = 0.1\nspeed = 9\nsize = 0.01");
    let effect = rig.motes.add_effect(&effect).unwrap();
    let place = |index: u32| DVec3::X * f64::from(1000 * (index % 3));
    let instances = Vec::from_iter((0..9).map(|index| {
        let spawn = Spawn { transform: place(index).into(), ..Spawn::default() };
        rig.motes.spawn(effect, spawn).unwrap()
    }));
    // Two of the three in view may play, and four of the nine may keep their particles.
    rig.motes.set_budget(Budget { particles: 800, state_bytes: 56_000 });
    let mut frame = |index: u32| {
        let mut camera = camera;
        camera.view *= motes::glam::DMat4::from_translation(-place(index / 20));
        let steering = super::allocations::during(|| {
            rig.motes.move_to(instances[0], DVec3::Y * f64::from(index % 7)).unwrap();
            rig.motes.set_rate(instances[1], f64::from(index % 2)).unwrap();
            rig.motes.set_priority(instances[2], (index / 7 % 2) as i32).unwrap();
        });
        steering + rig.record(&surface, &[(view, camera)])
    };
    let counts: Vec<_> = (0..190).map(&mut frame).collect();
    assert!(counts[130..] == [0; 60], "{counts:?}");
    let usage = rig.motes.stats().usage;
    assert!((usage.awake, usage.left_out) == (2, 1) && usage.evictions > 15, "{usage:?}");
    rig.close();
}

#[test]
fn stale_handles_and_calls_out_of_order_are_errors() {
    let mut rig = Rig::new(2);
    let (surface, [(view, camera)]) = rig.stage(Setup::default(), Raster::Auto);
    let (effect, instance) = rig.play(&unseen(1));
    let commands = Default::default();
    // SAFETY: each call is refused before it records anything.
    let early = unsafe {
        [
            rig.motes.begin_view(commands, view, &camera),
            rig.motes.prepare(commands, view, None),
            rig.motes.draw(commands, view),
            rig.motes.update(commands, f64::NAN),
        ]
    };
    assert!(early.iter().all(|result| matches!(result, Err(Error::Invalid(_)))), "{early:?}");

    rig.motes.remove_effect(effect).unwrap();
    rig.motes.remove_view(view).unwrap();
    // Newcomers take the same places, and must not answer to the old handles.
    rig.play(&unseen(1));
    rig.view(&surface, Raster::Auto);
    assert!(matches!(rig.motes.spawn(effect, Spawn::default()), Err(Error::Stale("effect"))));
    assert!(matches!(rig.motes.stop(instance), Err(Error::Stale("instance"))));
    assert!(matches!(rig.motes.remove_view(view), Err(Error::Stale("view"))));
}
