//! What a host does to its instances as they play.

use std::f32::consts::FRAC_PI_2;

use motes::{
    Error, Spawn, Transform,
    glam::{DVec3, Quat, Vec4, dvec3},
};

use super::stage::{STEP, Stage};

#[test]
fn a_stopped_instance_plays_out_and_then_is_finished() {
    let mut stage = Stage::new(8.0, 32);
    let keys = r#"name = "parent"; rate = 100; lifetime = 0.3
                | spawn_on = { death = "parent" }; burst = 2; lifetime = 0.2"#;
    let instance = stage.play(keys).at(0.5).instance;
    stage.motes().stop(instance).unwrap();
    assert_eq!(stage.at(0.995).alive(), 2);
    assert!(!stage.motes().is_finished(instance).unwrap());
    assert_eq!((stage.at(1.05).alive(), stage.spawned()), (0, 150));
    assert!(stage.motes().is_finished(instance).unwrap());
    stage.motes().burst(instance, 0, DVec3::ZERO, 1).unwrap();
    assert!(!stage.motes().is_finished(instance).unwrap());
}

#[test]
fn an_instance_is_not_finished_while_births_are_to_come() {
    let mut stage = Stage::new(8.0, 32);
    for (keys, end) in [
        ("burst = 1; delay = 0.5", 0.6),
        ("rate = 20; duration = 0.8", 0.9),
        ("bursts = [{ count = 1, every = 0.3, times = 3 }]", 0.7),
        ("burst = 1; duration = 0.5; loop = true", f64::INFINITY),
        ("rate = 0.1", f64::INFINITY),
    ] {
        let instance = stage.play(&format!("{keys}; lifetime = 0.1")).instance;
        for time in (0..12).map(|tenths| 0.1 * f64::from(tenths) + 0.05) {
            let finished = stage.at(time).motes().is_finished(instance).unwrap();
            assert_eq!(finished, time > end, "{keys}, at {time} s");
        }
    }
}

#[test]
fn a_hosts_burst_is_born_at_once_wherever_it_falls_in_a_step() {
    let place = dvec3(-2.0, 1.0, 3.0);
    let mut stage = Stage::new(8.0, 128);
    for keys in ["", "rate = 0.001; prewarm = 0.5", r#"space = "local""#] {
        for fired in [0.0, 0.5, 0.503] {
            println!("{keys}, at {fired} s");
            let instance = stage.play(&format!("velocity = [10, 0, 0]; {keys}")).instance;
            if fired > 0.0 {
                stage.at(fired);
            }
            stage.motes().move_to(instance, DVec3::Y).unwrap();
            stage.motes().burst(instance, 0, place, 3).unwrap();
            for age in [0.0, 0.002, 0.3] {
                stage.at(fired + age).shows([place + 10.0 * age * DVec3::X; 3]);
            }
        }
    }
}

#[test]
fn a_spawn_or_a_burst_that_is_briefer_than_a_frame_is_seen_once() {
    let mut stage = Stage::new(8.0, 128);
    for (frame, life) in [(1.0 / 30.0, 0.03), (0.2, 0.004), (1.0 / 240.0, 0.001)] {
        // The second emitter is a clock, which shows that no time is lost.
        let instance = stage
            .play(&format!(
                "burst = 5; lifetime = {life}; velocity = [{}, 0, 0]
               | burst = 1; velocity = [0, 2, 0]; lifetime = 9",
                0.2 / life
            ))
            .instance;
        let frame_shows = |stage: &mut Stage, number: f64, clock: f64, flash: Option<DVec3>| {
            let flash = flash.into_iter().flat_map(|place| [place + 0.1 * DVec3::X; 5]);
            stage.at(number * frame).shows_within(4e-3, flash.chain([2.0 * clock * DVec3::Y]));
        };
        frame_shows(&mut stage, 1.0, life / 2.0, Some(DVec3::ZERO));
        frame_shows(&mut stage, 2.0, 2.0 * frame, None);
        for number in [3.0, 4.0] {
            stage.motes().burst(instance, 0, -DVec3::Z * number / 2.0, 5).unwrap();
            frame_shows(&mut stage, number, number * frame, Some(-DVec3::Z * number / 2.0));
        }
        frame_shows(&mut stage, 5.0, 5.0 * frame, None);
    }
}

#[test]
fn each_burst_takes_the_transform_at_its_call() {
    let turned = Transform { position: DVec3::Z, rotation: Quat::from_rotation_z(FRAC_PI_2) };
    let mut stage = Stage::new(8.0, 128);
    // Local particles then go with the instance, so that the first turns with it.
    for (space, first) in [("world", dvec3(2.0, 0.0, 0.0)), ("local", dvec3(0.0, 2.0, 1.0))] {
        let keys = format!(r#"velocity = [2, 0, 0]; space = "{space}""#);
        let instance = stage.play(&keys).at(0.105).instance;
        stage.motes().burst(instance, 0, DVec3::X, 1).unwrap();
        stage.motes().move_to(instance, turned).unwrap();
        stage.motes().burst(instance, 0, -DVec3::X, 2).unwrap();
        stage.at(0.605).shows([first, dvec3(-1.0, 1.0, 0.0), dvec3(-1.0, 1.0, 0.0)]);
    }
}

#[test]
fn bursts_make_room_for_themselves_and_their_children() {
    let mut stage = Stage::new(8.0, 128);
    let keys = r#"name = "parent"; rate = 20; lifetime = 0.21; velocity = [0, 4, 0]
                | spawn_on = { death = "parent" }; burst = 2; lifetime = 0.2; velocity = [0, 0, 5]"#;
    // The ring has gone round by the first burst.
    let instance = stage.play(keys).at(0.705).instance;
    let mut births = Vec::from_iter((1..40).map(|n| (f64::from(n) / 20.0, DVec3::ZERO)));
    for (index, count) in [1, 7, 30, 0, 200, 3, 900, 1, 1, 1, 1].into_iter().enumerate() {
        let (fired, place) = (stage.now, DVec3::X * (0.5 * index as f64 - 3.0));
        stage.motes().burst(instance, 0, place, count).unwrap();
        births.extend((0..count).map(|_| (fired, place)));
        let now = fired + 0.0617;
        let places = births.iter().flat_map(|&(time, place)| match now - time {
            age @ 0.0..0.21 => vec![place + 4.0 * age * DVec3::Y],
            age @ 0.21..0.41 => vec![place + dvec3(0.0, 0.84, 5.0 * (age - 0.21)); 2],
            _ => Vec::new(),
        });
        stage.at(now).shows(places);
    }
}

#[test]
fn a_stated_capacity_holds_against_the_hosts_bursts() {
    let mut stage = Stage::new(8.0, 32);
    let instance = stage.play("capacity = 10").instance;
    stage.motes().burst(instance, 0, DVec3::X, 6).unwrap();
    stage.motes().burst(instance, 0, DVec3::Y, u32::MAX).unwrap();
    stage.at(STEP).shows([[DVec3::X; 6].as_slice(), &[DVec3::Y; 4]].concat());
    assert_eq!(stage.motes().stats().dropped, u64::from(u32::MAX) - 4);
}

#[test]
fn a_rate_can_be_scaled_and_an_instance_tinted_and_advanced() {
    let mut stage = Stage::new(8.0, 32);
    let instance = stage.play("rate = 100; lifetime = 2").instance;
    for (scale, time, alive) in
        [(1.0, 0.5, 50), (0.0, 1.0, 50), (20.0, 1.5, 1050), (0.1, 2.0, 1055)]
    {
        stage.motes().set_rate(instance, scale).unwrap();
        assert_eq!(stage.at(time).alive(), alive);
    }
    stage.motes().set_tint(instance, Vec4::new(2.0, 1.0, 0.0, 0.25)).unwrap();
    let light = stage.at(2.0).picture().total_light() / (2.0 * 1055.0);
    assert!(light.abs_diff_eq(dvec3(0.5, 0.25, 0.0), 1e-3), "{light}");
    stage.motes().advance(instance, 30.0).unwrap();
    assert_eq!(stage.at(2.0).alive(), 20);
}

#[test]
fn senseless_arguments_and_stale_handles_are_errors_that_change_nothing() {
    let mut stage = Stage::new(8.0, 32);
    let keys = r#"name = "a"; burst = 5 | spawn_on = { death = "a" }; burst = 1"#;
    let (id, effect) = (stage.play(keys).instance, stage.renderer.effect);
    let motes = stage.motes();
    let mut invalid = Vec::new();
    for number in [f64::NAN, f64::INFINITY, -1e300] {
        let place = DVec3::ZERO.with_y(number);
        invalid.extend([
            motes.move_to(id, place),
            motes.teleport(id, place),
            motes.burst(id, 0, place, 1),
            motes.spawn(effect, Spawn { transform: place.into(), ..Spawn::default() }).map(drop),
        ]);
    }
    for number in [f64::NAN, f64::INFINITY, -1.0] {
        invalid.extend([
            motes.set_rate(id, number),
            motes.advance(id, number),
            motes.set_tint(id, Vec4::ONE.with_z(number as f32)),
            motes.spawn(effect, Spawn { time: number, ..Spawn::default() }).map(drop),
        ]);
    }
    for number in [0.0, f32::NAN, f32::MAX] {
        let rotation = Quat::from_array([number; 4]);
        invalid.push(motes.move_to(id, Transform { rotation, ..Transform::default() }));
    }
    invalid.extend([1, 2, usize::MAX].map(|emitter| motes.burst(id, emitter, DVec3::ZERO, 1)));
    for (index, result) in invalid.iter().enumerate() {
        assert!(matches!(result, Err(Error::Invalid(_))), "call {index} gave {result:?}");
    }

    let gone = motes.spawn(effect, Spawn::default()).unwrap();
    motes.remove(gone).unwrap();
    // This takes its place.
    motes.spawn(effect, Spawn { transform: DVec3::X.into(), ..Spawn::default() }).unwrap();
    let stale = [
        motes.remove(gone),
        motes.stop(gone),
        motes.is_finished(gone).map(drop),
        motes.move_to(gone, DVec3::Y),
        motes.teleport(gone, DVec3::Y),
        motes.burst(gone, 0, DVec3::Y, 1),
        motes.set_rate(gone, 1.0),
        motes.set_tint(gone, Vec4::ZERO),
        motes.advance(gone, 1.0),
    ];
    assert!(stale.iter().all(|result| matches!(result, Err(Error::Stale("instance")))));
    stage.at(0.5).shows([[DVec3::ZERO; 5], [DVec3::X; 5]].concat());
}
