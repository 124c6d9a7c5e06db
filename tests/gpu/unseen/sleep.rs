//! An instance that comes into view shows what it would have shown, in that very frame.

use motes::{
    Camera, EffectId, InstanceId, Motes, Raster, Transform, ViewOptions,
    effect::Lens,
    glam::{DVec3, Quat, UVec2},
    headless::Picture,
};

use super::Level;
use crate::{
    motion::stage::{STEP, effect},
    support,
};

const FOUNTAIN: &str = "rate = 90; lifetime = { min = 0.2, max = 0.5 }; speed = 3; size = 0.3
    inherit_velocity = 0.5; prewarm = 0.3; bursts = [{ time = 0.1, count = 9, every = 0.37 }]";
const ROCKETS: &str =
    "name = 'a'; burst = 3; duration = 0.3; loop = true; lifetime = 0.2; speed = 6
    | spawn_on = { death = 'a' }; burst = 9; speed = 2; lifetime = 0.35; size = 0.3
    | rate = 40; lifetime = 0.1; space = 'local'; motion = 'orbit'; size = 0.3";

type Steer = fn(&mut Motes, InstanceId, u32) -> motes::Result<()>;

const WAYS: [(&str, Steer); 6] = [
    ("left alone", |_, _, _| Ok(())),
    ("moved", |motes, instance, frame| {
        let angle = 0.1 * frame as f32;
        let position = DVec3::new(angle.sin().into(), angle.cos().into(), 0.0);
        let transform = Transform { position, rotation: Quat::from_rotation_z(angle) };
        if frame % 30 < 22 { motes.move_to(instance, transform) } else { Ok(()) }
    }),
    ("throttled", |motes, instance, frame| match frame % 23 {
        9 => motes.set_rate(instance, f64::from(frame % 3)),
        17 => motes.teleport(instance, DVec3::X * f64::from(frame % 2)),
        _ => Ok(()),
    }),
    ("hurried", |motes, instance, frame| match frame {
        25 => motes.advance(instance, 3.21),
        30 | 35 => motes.set_paused(instance, frame == 30),
        32 => motes.move_to(instance, DVec3::Y),
        40 => motes.set_speed(instance, 0.7),
        _ => Ok(()),
    }),
    ("changed", |motes, instance, frame| match frame {
        28 => motes.set_scale(instance, 1.5),
        64 => motes.burst(instance, 0, DVec3::Y, 5),
        _ => Ok(()),
    }),
    ("stopped", |motes, instance, frame| if frame == 78 { motes.stop(instance) } else { Ok(()) }),
];

/// The pictures of three cuts back to an instance, after a long sleep, a short one, and none. With
/// them, in how many frames it slept.
fn glances(
    level: &mut Level,
    effect: EffectId,
    culls: bool,
    rate: f64,
    steer: Steer,
) -> (Vec<Picture>, u32) {
    let instance = level.spawn(effect, DVec3::ZERO);
    level.motes().set_culling(instance, culls).unwrap();
    let (mut pictures, mut slept) = (Vec::new(), 0);
    for frame in 0..86 {
        let looks = [62, 84, 85].contains(&frame);
        steer(level.motes(), instance, frame).unwrap();
        level.look_at(if looks { DVec3::ZERO } else { Level::ELSEWHERE });
        // A frame with no view is quicker, and all the same to an instance that is never culled.
        if culls || looks {
            level.renderer.frame(rate.recip()).unwrap();
        } else {
            level.renderer.advance(rate.recip()).unwrap();
        }
        slept += level.usage().asleep;
        pictures.extend(looks.then(|| level.picture()));
    }
    level.motes().remove(instance).unwrap();
    (pictures, slept)
}

#[test]
fn a_camera_cut_shows_bit_for_bit_what_an_instance_that_never_slept_shows() {
    let mut level = Level::new();
    level.look_at(Level::ELSEWHERE).frames(1);
    for (keys, rate) in [(FOUNTAIN, 144.0), (FOUNTAIN, 45.0), (ROCKETS, 60.0)] {
        let effect = level.load(keys);
        for (way, steer) in WAYS {
            let (expected, _) = glances(&mut level, effect, false, rate, steer);
            level.look_at(Level::ELSEWHERE).frames(1);
            let (shown, slept) = glances(&mut level, effect, true, rate, steer);
            assert!(expected[0].total_light().x > 0.1 && slept > 40, "{way}: slept for {slept}");
            for (cut, (shown, expected)) in shown.iter().zip(&expected).enumerate() {
                assert!(shown == expected, "cut {cut} of {keys}, {way}, at {rate} Hz");
            }
        }
    }
}

#[test]
fn a_turning_camera_finds_a_slow_waker_caught_up_with_no_long_frame() {
    let mut level = Level::new();
    let effect = level.load(&ROCKETS.replace("0.35", "1.5"));
    let (steer, place) = (WAYS[2].1, DVec3::Z * -60.0);
    let [expected, shown] = [false, true].map(|culls| {
        level.look_at(Level::ELSEWHERE).frames(1);
        let instance = level.spawn(effect, DVec3::ZERO);
        level.motes().set_culling(instance, culls).unwrap();
        level.renderer.advance(2.0).unwrap();
        let mut dispatches = Vec::new();
        for frame in 0..40 {
            // By two degrees in each frame.
            let (sin, cos) = f64::from(2 * (39 - frame)).to_radians().sin_cos();
            let lens =
                Lens { eye: place, target: place + DVec3::new(sin, 0.0, cos), ..Lens::default() };
            level.renderer.views[0].1 = Camera::from_lens(&lens, UVec2::splat(Level::EDGE));
            steer(level.motes(), instance, frame).unwrap();
            dispatches.push(level.frames(1).motes().stats().dispatches);
        }
        let picture = level.picture();
        level.motes().remove(instance).unwrap();
        (picture, dispatches[0], dispatches.into_iter().max().unwrap())
    });
    assert!(shown.0 == expected.0 && shown.0.total_light().x > 0.1);
    assert!(shown.1 == 0 && shown.2 <= 18 * expected.2, "{} of {}", shown.2, expected.2);
}

#[test]
fn sleepers_take_no_dispatch_and_each_view_draws_only_what_it_sees() {
    let mut level = Level::new();
    let effect = level.load("rate = 600; lifetime = 0.2; speed = 2; size = 0.3");
    let far = DVec3::X * 100.0;
    let instances = [DVec3::ZERO, far].map(|place| level.spawn(effect, place));
    let mut second = Level::camera(far, 10.0);
    second.viewport.x = Level::EDGE as f32;
    let options = ViewOptions { raster: Raster::Quads, ..ViewOptions::default() };
    let second = level.renderer.add_view(options, second).unwrap();

    // The first view would take the last step of both, did it not cull one.
    let picture = level.frames(20).picture();
    let halves = |x, y| picture.at(x, y).abs_diff_eq(picture.at(x + Level::EDGE, y), 0.01);
    assert!((0..Level::EDGE).all(|x| (0..Level::EDGE).all(|y| halves(x, y))));
    assert_eq!(
        level.motes().stats().view(second).map(|it| (it.instances, it.alive)),
        Some((1, 120))
    );

    level.renderer.views.pop();
    assert_eq!(level.look_at(Level::ELSEWHERE).frames(20).usage().asleep, 2);
    assert_eq!(level.motes().stats().dispatches, 0);
    level.motes().set_culling(instances[1], false).unwrap();
    assert_eq!(level.look_at(DVec3::ZERO).frames(1).renderer.seen().alive, 240);
    assert_eq!(level.motes().stats().spawned, 2 * 410);
}

#[test]
fn a_sleeper_finishes_when_it_would_have() {
    let mut level = Level::new();
    level.look_at(Level::ELSEWHERE).frames(1);
    for keys in ["burst = 5; delay = 0.2; lifetime = 0.3", "rate = 600; lifetime = 0.3"] {
        let effect = level.load(keys);
        let pair = [false, true].map(|culls| {
            let instance = level.spawn(effect, DVec3::ZERO);
            level.motes().set_culling(instance, culls).unwrap();
            level.motes().remove_when_finished(instance).unwrap();
            instance
        });
        let mut ends = [0_u32; 2];
        for frame in 0..40 {
            if frame == 13 && keys.starts_with("rate") {
                pair.into_iter().for_each(|it| level.motes().stop(it).unwrap());
            }
            assert_eq!(
                level.frames(1).usage().awake,
                u32::from(level.motes().bounds(pair[0]).is_ok())
            );
            for (end, instance) in ends.iter_mut().zip(pair) {
                *end += u32::from(level.motes().is_finished(instance).is_ok());
            }
        }
        assert!(ends[0] < 40 && (ends[0]..=ends[0] + 1).contains(&ends[1]), "{keys}: {ends:?}");
    }
}

#[test]
fn what_cannot_catch_up_or_is_heard_of_stays_awake_and_is_still_culled() {
    let mut level = Level::new();
    level.look_at(Level::ELSEWHERE).frames(1);
    for keys in ["capacity = 9", "lifetime = 30", "gives_light = true", "events = ['death']"] {
        let effect = level.load(&format!("rate = 600; {keys}"));
        let instance = level.spawn(effect, DVec3::ZERO);
        assert_eq!(level.frames(20).usage().awake, 1, "{keys}");
        assert_eq!(level.renderer.seen().instances, 0, "{keys}");
        assert_eq!(level.motes().stats().light(instance).is_some(), keys.contains("light"));
        level.motes().remove_effect(effect).unwrap();
    }
}

#[test]
fn a_sleeper_that_is_asked_to_report_tells_of_all_from_then_on_and_of_nothing_before() {
    let mut level = Level::new();
    level.look_at(Level::ELSEWHERE).frames(1);
    let effect = level.load("rate = 600; lifetime = 0.1; events = ['death']");
    let [expected, heard] = [false, true].map(|culls| {
        let instance = level.spawn(effect, DVec3::ZERO);
        level.motes().set_culling(instance, culls).unwrap();
        level.motes().set_reporting(instance, false).unwrap();
        assert_eq!(level.frames(20).usage().asleep, u32::from(culls));
        level.motes().set_reporting(instance, true).unwrap();
        level.frames(3).motes().remove(instance).unwrap();
        Vec::from_iter(
            std::iter::from_fn(|| level.motes().poll_event()).map(|it| (it.seed, it.time)),
        )
    });
    assert!(heard == expected && heard.len() == 30, "{heard:?}");
}

#[test]
fn a_sleeper_whose_effect_is_replaced_keeps_its_particles() {
    let load = |motes: &mut Motes, speed| {
        let keys = format!("blend = 'add'; rate = 90; lifetime = 0.5; size = 0.3; speed = {speed}");
        motes.loader().load(&effect(&keys)).unwrap()
    };
    let [expected, shown] = [false, true].map(|culls| {
        let mut level = Level::new();
        let view = level.renderer.views[0];
        // With no view, the loader builds nothing that the test has no use for.
        level.motes().remove_view(view.0).unwrap();
        let [first, second] = [1, 4].map(|speed| load(level.motes(), speed));
        level.renderer.views.clear();
        level.renderer.add_view(support::settings(1, 1, Raster::Quads).options, view.1).unwrap();

        let id = level.motes().add_ready(first).unwrap();
        let instance = level.spawn(id, DVec3::ZERO);
        level.motes().set_culling(instance, culls).unwrap();
        assert_eq!(level.look_at(Level::ELSEWHERE).frames(25).usage().asleep, u32::from(culls));
        level.motes().replace_effect(id, second).unwrap();
        level.renderer.frame(9.0 * STEP).unwrap();
        level.look_at(DVec3::ZERO).frames(1).picture()
    });
    assert!(shown == expected && shown.total_light().x > 1.0);
}
