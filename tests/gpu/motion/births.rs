//! When particles are born, and where moving emitters leave them.

use std::f64::consts::{FRAC_PI_2, TAU};

use motes::{
    Spawn, Transform,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{Dice, Stage};

#[test]
fn schedules_give_births_at_their_times() {
    let steady = |first: f64, interval: f64, count| -> Vec<f64> {
        (0..count).map(|n| first + interval * f64::from(n)).collect()
    };
    let schedules = [
        ("rate = 7", steady(1.0 / 7.0, 1.0 / 7.0, 14)),
        ("rate = 10; delay = 0.333; duration = 0.75", steady(0.433, 0.1, 7)),
        ("rate = 3; duration = 0.5; loop = true", steady(1.0 / 3.0, 1.0 / 3.0, 6)),
        ("rate = 4; burst = 1; prewarm = 1.1", steady(-1.1, 0.25, 13)),
        ("rate = 2; prewarm = 600", steady(-1.5, 0.5, 8)),
        ("burst = 2; bursts = [{ time = 0.707, count = 3 }]", vec![0.0, 0.0, 0.707, 0.707, 0.707]),
        ("bursts = [{ time = 0.1, count = 1, every = 0.3 }]", steady(0.1, 0.3, 7)),
        ("bursts = [{ count = 1, every = 0.005, times = 9 }]", steady(0.0, 0.005, 9)),
        ("bursts = [{ count = 1, every = 0.25 }]; duration = 1", steady(0.0, 0.25, 4)),
        (
            "burst = 1; delay = 0.2; duration = 0.8; loop = true
             bursts = [{ time = 0.3, count = 1, every = 0.1, times = 2 }]",
            vec![0.2, 0.5, 0.6, 1.0, 1.3, 1.4, 1.8],
        ),
    ];
    let mut stage = Stage::new(8.0, 256);
    for (keys, times) in schedules {
        println!("{keys}");
        // A particle's place tells its age.
        stage.play(&format!("position = [-3, 0, 0]; velocity = [2, 1, 0]; lifetime = 2; {keys}"));
        for now in [0.001, 0.51, 2.01] {
            let ages = times.iter().map(|time| now - time).filter(|age| (0.0..2.0).contains(age));
            let places = Vec::from_iter(ages.map(|age| dvec3(2.0 * age - 3.0, age, 0.0)));
            assert_eq!(stage.at(now).alive(), places.len() as u64);
            stage.shows(places);
        }
    }
}

#[test]
fn births_beyond_a_capacity_are_dropped_and_counted() {
    let mut stage = Stage::new(8.0, 32);
    stage.play("burst = 150; rate = 600; capacity = 100; lifetime = 0.5").at(0.0);
    assert_eq!((stage.alive(), stage.spawned(), stage.motes().stats().dropped), (100, 100, 50));
    for frame in 1..=40 {
        assert!(stage.at(f64::from(frame) * 0.05).alive() <= 100);
        assert_eq!(stage.spawned() + stage.motes().stats().dropped, 150 + 30 * frame as u64);
    }
    assert_eq!(stage.spawned(), 401, "room is made as particles die");
}

/// The births of `rate = 50` up to 0.99 s, and their ages then.
fn births() -> impl Iterator<Item = (f64, f64)> {
    (1..50).map(|n| (f64::from(n) / 50.0, 0.99 - f64::from(n) / 50.0))
}

#[test]
fn an_emitter_on_a_path_leaves_particles_behind_or_carries_them() {
    let keys = "rate = 50; position = [-2, 0, 0]; velocity = [0, 1, 0]";
    let linear = format!("{keys}; motion = {{ linear = {{ velocity = [4, 0, 2] }} }}");
    let line = |time: f64| dvec3(4.0 * time - 2.0, 0.0, 2.0 * time);
    let mut stage = Stage::new(8.0, 128);
    stage.play(&linear).at(0.99).shows(births().map(|(time, age)| line(time) + DVec3::Y * age));
    stage.play(&format!("{linear}; inherit_velocity = 0.5")).at(0.99);
    stage.shows(births().map(|(time, age)| line(time + 0.5 * age) + DVec3::Y * age));
    stage.play(&format!(r#"{linear}; space = "local""#)).at(0.99);
    stage.shows(births().map(|(_, age)| line(0.99) + DVec3::Y * age));

    let orbit = format!("{keys}; motion = {{ orbit = {{ radius = 1.5, period = 2 }} }}");
    let circle = |time: f64| {
        DQuat::from_rotation_y(TAU * time / 2.0) * dvec3(1.5, 0.0, 0.0) - 2.0 * DVec3::X
    };
    stage.play(&orbit).at(0.99).shows(births().map(|(time, age)| circle(time) + DVec3::Y * age));
    stage.play(&format!(r#"{orbit}; space = "local""#)).at(0.99);
    stage.shows(births().map(|(_, age)| circle(0.99) + DVec3::Y * age));
}

#[test]
fn an_instance_that_the_host_moves_does_the_same_at_any_frame_rate() {
    let line = |time: f64| dvec3(4.0 * time - 2.0, 0.0, 2.0 * time);
    let mut stage = Stage::new(8.0, 128);
    for (keys, carried) in [("", 0.0), ("inherit_velocity = 0.5", 0.5), (r#"space = "local""#, 1.0)]
    {
        for frames in [9, 140] {
            let effect = stage.dots(&format!("rate = 50; velocity = [0, 1, 0]; {keys}"));
            stage.play_as(&effect, Spawn { transform: line(0.0).into(), ..Spawn::default() });
            let instance = stage.instance;
            for frame in 1..=frames {
                let place = line(0.99 * f64::from(frame) / f64::from(frames));
                stage.motes().move_to(instance, place).unwrap();
                stage.renderer.advance(0.99 / f64::from(frames)).unwrap();
            }
            stage.shows(births().map(|(time, age)| line(time + carried * age) + DVec3::Y * age));
        }
    }
}

#[test]
fn a_turned_instance_turns_its_effect_but_not_gravity() {
    let turn = DQuat::from_rotation_z(FRAC_PI_2) * DQuat::from_rotation_y(0.5);
    let transform = Transform { position: dvec3(1.0, 0.5, 0.0), rotation: turn.as_quat() };
    let mut stage = Stage::new(8.0, 128);
    for space in ["world", "local"] {
        let effect = stage.dots(&format!(
            r#"rate = 50; position = [1, 0, 0]; velocity = [0, 2, 0]; gravity = [0, -4, 0]
               shape = {{ points = [[0, 0, 1]] }}; space = "{space}""#
        ));
        stage.play_as(&effect, Spawn { transform, ..Spawn::default() }).at(0.99);
        stage.shows(births().map(|(_, age)| {
            transform.position + turn * dvec3(1.0, 2.0 * age, 1.0) - 2.0 * age * age * DVec3::Y
        }));
    }
}

#[test]
fn a_fast_emitter_leaves_an_even_trail_however_far_it_goes() {
    let mut stage = Stage::new(16.0, 512);
    // By 2.6 s, the origin of its particles has had to follow it.
    stage.play("rate = 1000; lifetime = 0.1; motion = { linear = { velocity = [100, 0, 0] } }");
    for time in [0.5005, 2.6005, 8.0005] {
        let last = (time * 1000.0_f64).floor() / 10.0;
        let trail = (0..100).map(|n| DVec3::X * (last - 0.1 * f64::from(n)));
        stage.look_at(DVec3::X * (last - 5.0)).at(time).shows(trail);
    }
}

#[test]
fn a_teleport_leaves_no_trail() {
    let mut stage = Stage::new(16.0, 128);
    for distance in [5.0, 100_000.0] {
        let there = dvec3(distance, 1.0, 2.0);
        let instance = stage.play("rate = 1200; inherit_velocity = 1").at(0.25).instance;
        stage.motes().teleport(instance, there).unwrap();
        let expected = [[DVec3::ZERO; 300], [there; 300]];
        stage.look_at(there).at(0.5).shows(expected.concat());
        stage.look_at(DVec3::ZERO).at(0.5).shows_within(0.01, expected.concat());
    }
}

#[test]
fn births_take_the_place_and_velocity_of_their_moment_on_any_path() {
    let mut stage = Stage::new(8.0, 128);
    for seed in 0..24 {
        let dice = &mut Dice(seed);
        let (radius, period) =
            (dice.between(0.2, 1.5), 10_f64.powf(dice.between(-2.5, 0.0)) as f32);
        let (rate, period) = (dice.between(100.0, 2000.0), f64::from(period));
        let inherit = (period * dice.between(0.0, 2.0)).min(1.0);
        let cycle = if seed % 3 == 0 { dice.between(0.005, 0.2) } else { 99.0 };
        // In half the cases the host moves and turns the instance too.
        let [travel, spin] = [2.0, 9.0].map(|most| most * (seed % 2) as f64 * dice.direction());
        let turn = |time: f64| DQuat::from_scaled_axis(spin * time);
        let place = |time: f64, start: f64| {
            let orbit = DQuat::from_rotation_y(TAU * (time - start) / period) * DVec3::X * radius;
            travel * time + turn(time) * (orbit + 0.5 * DVec3::Z)
        };
        let keys = format!(
            "rate = {rate}; position = [0, 0, 0.5]; velocity = [0, 1, 0]; inherit_velocity = {inherit}
             motion = {{ orbit = {{ radius = {radius}, period = {period} }} }}
             duration = {cycle}; loop = true"
        );
        println!("{keys}");
        let instance = stage.play(&keys).instance;
        let now = 0.205;
        for time in (1..=7).map(|frame| now * f64::from(frame) / 7.0) {
            let transform = Transform { position: travel * time, rotation: turn(time).as_quat() };
            stage.motes().move_to(instance, transform).unwrap();
            stage.at(time);
        }
        stage.shows((1..=(rate * now) as u32).map(|n| {
            let time = f64::from(n) / rate;
            let start = (time / cycle).floor() * cycle;
            let velocity = (place(time + 1e-7, start) - place(time - 1e-7, start)) / 2e-7;
            place(time, start) + (inherit * velocity + turn(time) * DVec3::Y) * (now - time)
        }));
    }
}

#[test]
fn each_cycle_of_a_loop_starts_its_motion_again() {
    let keys = "position = [-3, 0, 0]; motion = { linear = { velocity = [8, 0, 0] } }; loop = true
                duration = 0.71; burst = 1; lifetime = 0.7";
    let mut stage = Stage::new(8.0, 128);
    for (more, start, carried) in
        [("", 0.0, 0.0), (r#"space = "local""#, 0.0, 1.0), ("delay = 0.1", 0.1, 0.0)]
    {
        stage.play(&format!("{keys}; {more}"));
        for cycle in [0.0, 1.0, 5.0] {
            let place = DVec3::X * (8.0 * (start + carried * 0.3) - 3.0);
            stage.at(start + 0.71 * cycle + 0.3).shows([place]);
        }
    }
}
