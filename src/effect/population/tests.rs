use proptest::{option, prelude::*};

use super::*;
use crate::effect::Burst;
use crate::effect::seeded;

fn parse(keys: &str) -> Effect {
    Effect::from_toml(&format!("[[emitter]]\nname = 'a'\n{keys}"), "").unwrap()
}

fn of(emitters: Vec<Emitter>) -> Effect {
    Effect { emitters, ..Effect::default() }
}

#[test]
fn counts_and_times_match_their_closed_forms() {
    for (keys, count, time) in [
        ("", 0, 0.0),
        ("burst = 70\nlifetime = 1000", 70, 0.0),
        ("burst = 70\nlifetime = 2\ndelay = 3", 70, 3.5),
        ("rate = 100\nlifetime = { min = 1, max = 3 }", 200, 3.0),
        ("rate = 100\nlifetime = 2\nprewarm = 0.5", 200, 1.5),
        ("rate = 100\nlifetime = 4\nduration = 1", 100, 1.0),
        ("rate = 100\ncapacity = 30", 30, 1.0),
        ("rate = 100\n[[emitter]]\nburst = 7\nlifetime = 50", 107, 1.0),
        ("burst = 10\nlifetime = 3\nduration = 1\nloop = true", 30, 2.5),
        ("burst = 10\nduration = 5\nloop = true\nprewarm = 3", 10, 2.25),
        ("bursts = [{ count = 10, every = 0.5 }]\nlifetime = 2", 40, 1.75),
        ("burst = 3\n[[emitter]]\nspawn_on.death = 'a'\nburst = 100", 300, 1.25),
        ("rate = 2\n[[emitter]]\nspawn_on.death = 'a'\nburst = 100\nlifetime = 3", 602, 4.0),
        ("burst = 2\nlifetime = 4\n[[emitter]]\nspawn_on.path = 'a'\nrate = 50", 102, 1.0),
    ] {
        let effect = parse(keys);
        assert_eq!((effect.live_count(), effect.settle_time()), (count, time), "{keys}");
    }
}

#[test]
fn a_swarm_loses_instances_only_when_it_must() {
    for (count, instances, burst) in
        [(1_000_000, 1000, 1000), (1000, 1000, 1), (7, 7, 1), (0, 1, 0)]
    {
        let mut swarm = Effect::builtin("swarm").unwrap();
        swarm.scale_to(count).unwrap();
        assert_eq!((swarm.instances, swarm.emitters[0].burst), (instances, burst));
    }
}

#[test]
fn a_crowd_of_parents_is_scaled_and_a_few_hand_the_factor_on() {
    // Each parent lives as long as its nine children, so there are ten particles for each birth.
    for (rate, count, scaled) in
        [(100, 5000, (500.0, 9)), (10, 5000, (10.0, 499)), (100, 96, (32.0, 2))]
    {
        let mut effect =
            parse(&format!("rate = {rate}\n[[emitter]]\nspawn_on.death = 'a'\nburst = 9"));
        effect.scale_to(count).unwrap();
        let [parent, child] = &effect.emitters[..] else { unreachable!() };
        assert_eq!(parent.rate, scaled.0);
        assert!(child.burst.abs_diff(scaled.1) <= scaled.1 / 50, "{}", child.burst);
    }
}

#[test]
fn scaling_reaches_capacities_and_spares_scenery() {
    let mut effect = parse("rate = 10\ncapacity = 20\n[[emitter]]\nscenery = true\nburst = 9");
    effect.scale_to(500).unwrap();
    let [own, scenery] = &effect.emitters[..] else { unreachable!() };
    assert_eq!((own.rate, own.capacity, scenery.burst), (500.0, Some(1000), 9));
}

#[test]
fn a_count_that_cannot_be_met_is_refused_with_those_that_can() {
    let family = "burst = 20\n[[emitter]]\nspawn_on.death = 'a'\nburst = 9";
    for (count, remedy) in [(5, "the least count is 20"), (50, "the nearest counts are 40 and 60")]
    {
        let error = parse(family).scale_to(count).unwrap_err().to_string();
        assert!(error.contains(remedy), "{error}");
    }
}

#[test]
fn the_likely_moments_take_in_a_late_and_brief_flash() {
    let flash = "[{ at = 0.7, value = 0 }, { at = 0.701, value = 1 }, { at = 0.702, value = 0 }]";
    let effect =
        parse(&format!("burst = 1\ndelay = 500\nlifetime = 100\nalpha_over_life = {flash}"));
    assert!(effect.likely_moments().iter().any(|time| (time - 570.1).abs() < 2e-3));
}

#[test]
fn a_refused_scaling_changes_nothing() {
    let wide = "rate = 1\nlifetime = { min = 1, max = 9 }";
    for (keys, count) in [("", 5), ("burst = 1", u64::MAX), (wide, limits::PARTICLES)] {
        let mut effect = parse(keys);
        assert!(effect.scale_to(count).is_err());
        assert_eq!(effect, parse(keys));
    }
}

/// The time and size of every burst in the first minute, one by one.
fn timetable(emitter: &Emitter) -> Vec<(f64, u32)> {
    let end = emitter.duration.unwrap_or(60.0);
    let cycles = if emitter.looping { (60.0 / end) as u32 } else { 1 };
    let mut events = Vec::new();
    for (cycle, burst) in (0..cycles).flat_map(|c| emitter.all_bursts().map(move |b| (c, b))) {
        let times = burst.every.map_or(1, |_| burst.times.unwrap_or(u32::MAX));
        let within = (0..times).map(|n| burst.time + f64::from(n) * burst.every.unwrap_or(0.0));
        let start = emitter.delay - emitter.prewarm + f64::from(cycle) * end;
        events.extend(within.take_while(|&at| at < end).map(|at| (start + at, burst.count)));
    }
    events
}

prop_compose! {
    fn bursting()(
        (burst, count, lifetime) in (0..50u32, 1..50u32, 0.1..5f32),
        (time, every, times) in (0.0..0.5, option::of(0.2..2.0), option::of(1..5u32)),
        (duration, looping) in (option::of(0.6..4.0), any::<bool>()),
        (delay, prewarm) in (0.0..2.0, 0.0..2.0),
    ) -> Emitter {
        let bursts = vec![Burst { time, count, every, times: every.and(times) }];
        let (looping, lifetime) = (looping && duration.is_some(), lifetime.into());
        Emitter { burst, bursts, lifetime, duration, looping, delay, prewarm, ..Emitter::default() }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_count_and_the_room_agree_with_a_timetable(emitter in bursting()) {
        let (events, life) = (timetable(&emitter), f64::from(emitter.lifetime.max));
        let alive = |time: f64| {
            let living = events.iter().filter(|&&(born, _)| born <= time && time < born + life);
            living.map(|&(_, count)| u64::from(count)).sum::<u64>()
        };
        let effect = of(vec![emitter]);
        prop_assert_eq!(effect.live_count(), alive(effect.settle_time()));
        let most = events.iter().map(|&(time, _)| alive(time)).max().unwrap();
        prop_assert!(effect.room_needed()[0] >= most as f64);
    }

    #[test]
    fn scaled_bursts_meet_the_count_and_none_vanishes(
        bursts in prop::collection::vec(1..100_000u32, 1..8),
        count in prop_oneof![8..200_u64, 8..limits::PARTICLES / 2],
    ) {
        let mut effect = of(bursts.iter().map(|&burst| Emitter { burst, ..Emitter::default() }).collect());
        effect.scale_to(count).unwrap();
        let sum = effect.emitters.iter().map(|e| u64::from(e.burst)).sum::<u64>();
        prop_assert!(sum.abs_diff(count) <= count / 10, "{sum}");
        prop_assert!(effect.emitters.iter().all(|e| e.burst > 0));
    }

    #[test]
    fn a_family_meets_its_count_or_names_one_that_it_does_meet(
        (parents, children, count) in (1..200u32, 1..500u32, 1..3000_u64),
    ) {
        let family = parse(&format!("burst = {parents}\n[[emitter]]\nspawn_on.death = 'a'\nburst = {children}"));
        let scale = |count: u64| {
            let mut effect = family.clone();
            effect.scale_to(count).map(|()| {
                let children = u64::from(effect.emitters[0].burst * effect.emitters[1].burst);
                assert!(children.abs_diff(count) <= count / 10, "{children} for {count}");
            })
        };
        if let Err(error) = scale(count) {
            let offered = error.to_string().rsplit(' ').next().unwrap().trim().parse().unwrap();
            prop_assert!(scale(offered).is_ok(), "{error}");
        }
    }
}

#[test]
fn a_sparse_rate_settles_after_its_first_birth() {
    let effect = Effect::from_toml("[[emitter]]\nrate = 0.1\nlifetime = 2", ".").unwrap();
    assert!((10.0..12.0).contains(&effect.settle_time()), "{}", effect.settle_time());
}
