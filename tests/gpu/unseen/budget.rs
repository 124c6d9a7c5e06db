//! What gives way under a budget, and how it comes back.

use motes::{Budget, glam::DVec3};

use super::Level;
use crate::motion::stage::Dice;

/// It has room for 1,300 particles, of 32 bytes each.
const FLAME: &str = "rate = 6000; lifetime = 0.19; size = 0.05; speed = 1";
const BYTES: u64 = 1300 * 32;

fn particles(particles: u64) -> Budget {
    Budget { particles, ..Budget::default() }
}

/// It holds so many flames, with the eighth that is left for gaps.
fn memory(flames: u64) -> Budget {
    Budget { state_bytes: flames * BYTES * 5 / 4, ..Budget::default() }
}

#[test]
fn the_farthest_of_the_lowest_priority_gives_way_and_comes_back_as_it_would_have_been() {
    for budget in [particles(2800), memory(2)] {
        let [mut free, mut bound] = [(); 2].map(|()| Level::new());
        let places = [DVec3::new(-2.0, 0.0, 3.0), DVec3::ZERO, DVec3::new(3.0, 0.0, -6.0)];
        let [all, instances] = [&mut free, &mut bound].map(|level| {
            let effect = level.load(FLAME);
            places.map(|place| level.spawn(effect, place))
        });
        let mut shows = |bound: &mut Level, frames, shown: [bool; 3]| {
            for (instance, is_shown) in all.into_iter().zip(shown) {
                free.motes().set_tint(instance, motes::glam::Vec4::splat(is_shown.into())).unwrap();
            }
            assert!(bound.frames(frames).picture() == free.frames(frames).picture(), "{shown:?}");
            let (usage, count) = (bound.usage(), shown.into_iter().filter(|&it| it).count() as u32);
            assert_eq!((usage.awake, usage.left_out), (count, 3 - count));
            assert_eq!(usage.particles, 1300 * u64::from(count));
        };
        shows(&mut bound, 20, [true; 3]);
        bound.motes().set_budget(budget);
        shows(&mut bound, 1, [true, true, false]);
        assert!(bound.usage().state_bytes <= budget.state_bytes);
        bound.motes().set_priority(instances[2], 1).unwrap();
        shows(&mut bound, 2, [true, false, true]);
        assert_eq!(bound.usage().evictions, if budget == memory(2) { 2 } else { 0 });
        bound.motes().set_budget(Budget::default());
        shows(&mut bound, 1, [true; 3]);
    }
}

#[test]
fn what_is_not_seen_gives_its_memory_to_what_comes_into_view_in_that_very_frame() {
    let [mut free, mut bound] = [(); 2].map(|()| Level::new());
    bound.motes().set_budget(memory(2));
    let place = |index: u32| DVec3::X * f64::from(100 * index);
    for level in [&mut free, &mut bound] {
        let effect = level.load(FLAME);
        (0..6).for_each(|index| _ = level.spawn(effect, place(index)));
        level.frames(20);
    }
    for index in [4, 2, 5, 0] {
        let [expected, shown] = [&mut free, &mut bound].map(|level| {
            let picture = level.look_at(place(index)).frames(1).picture();
            assert_eq!(level.usage().left_out, 0);
            level.frames(16);
            picture
        });
        assert!(shown == expected && shown.total_light().x > 1.0, "{index}");
        assert!(bound.usage().state_bytes <= memory(2).state_bytes);
    }
    assert!(bound.usage().evictions >= 6 && free.usage().state_bytes >= 6 * BYTES);
}

#[test]
fn what_cannot_catch_up_starts_again_and_a_burst_with_no_room_is_counted() {
    let mut level = Level::new();
    let statue = level.load("burst = 50; lifetime = 1e6");
    let instance = level.spawn(statue, DVec3::ZERO);
    assert_eq!(level.frames(2).renderer.seen().alive, 50);
    level.motes().set_budget(particles(10));
    level.motes().burst(instance, 0, DVec3::X, 7).unwrap();
    assert_eq!(level.frames(2).renderer.seen().alive, 0);
    assert_eq!((level.usage().left_out, level.usage().evictions), (1, 1));
    assert_eq!(level.motes().stats().dropped, 7);
    level.motes().set_budget(particles(50));
    assert_eq!(level.frames(1).renderer.seen().alive, 50);
}

#[test]
fn a_brief_effect_that_never_gets_room_still_finishes() {
    let mut level = Level::new();
    level.motes().set_budget(Budget { particles: 0, state_bytes: 0 });
    let effect = level.load("burst = 50; lifetime = 0.1");
    let instance = level.spawn(effect, DVec3::ZERO);
    assert!(!level.frames(3).motes().is_finished(instance).unwrap());
    assert!(level.frames(6).motes().is_finished(instance).unwrap());
    assert_eq!((level.usage().state_bytes, level.light()), (0, 0.0));
}

#[test]
fn no_frame_is_over_budget_as_instances_come_and_go_and_the_camera_cuts() {
    let mut level = Level::new();
    let budget = Budget { particles: 5000, state_bytes: 8 * BYTES };
    level.motes().set_budget(budget);
    let rockets = "name = 'a'; burst = 9; lifetime = 0.1 | spawn_on = { death = 'a' }; burst = 40";
    let effects = [FLAME, rockets, "burst = 700; lifetime = 1e6"].map(|keys| level.load(keys));
    let (mut dice, mut instances, mut left_out) = (Dice(9), Vec::new(), 0);
    let mut pick = |count: usize| dice.between(0.0, count as f64) as usize;
    for _ in 0..150 {
        let instance = level.spawn(effects[pick(3)], DVec3::X * (100 * pick(3)) as f64);
        level.motes().set_priority(instance, pick(3) as i32).unwrap();
        instances.push(instance);
        if instances.len() > 25 {
            level.motes().remove(instances.swap_remove(pick(25))).unwrap();
        }
        if pick(9) == 0 {
            level.look_at(DVec3::X * (100 * pick(3)) as f64);
        }
        let usage = level.frames(1).usage();
        assert!(
            usage.particles <= budget.particles && usage.state_bytes <= budget.state_bytes,
            "{usage:?}"
        );
        assert!(level.renderer.seen().alive <= usage.particles);
        assert_eq!((usage.awake + usage.asleep) as usize, instances.len());
        left_out += usage.left_out;
    }
    assert!(left_out > 100 && level.usage().evictions > 50);
}
