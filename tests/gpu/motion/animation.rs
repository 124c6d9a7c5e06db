//! Keyframes, curves for rates and forces, and `enabled`.

use motes::{
    Spawn,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{Dice, Stage, effect};

/// From the origin at rest, through one more pose at 0.2 s.
struct Swing {
    place: DVec3,
    degrees: DVec3,
    smooth: bool,
}

impl Swing {
    fn keys(&self) -> String {
        let Self { place, degrees, smooth } = self;
        format!(
            "motion.keyframes = {{ smooth = {smooth}, keys = [{{ time = 0.0501 }}, \
             {{ time = 0.2001, position = {place}, rotation = {degrees} }}] }}"
        )
    }

    /// Where it takes a point of the emitter by `clock`.
    fn carry(&self, point: DVec3, clock: f64) -> DVec3 {
        let t = ((clock - 0.0501) / 0.15).clamp(0.0, 1.0);
        let t = if self.smooth { t * t * (3.0 - 2.0 * t) } else { t };
        let [x, y, z] = (self.degrees * t).to_array().map(f64::to_radians);
        let turn =
            DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
        self.place * t + turn * point
    }
}

#[test]
fn births_take_the_pose_and_velocity_of_their_moment_between_keyframes() {
    let mut stage = Stage::new(8.0, 128);
    let tip = dvec3(0.5, 1.0, 0.0);
    for seed in 0..12 {
        let dice = &mut Dice(seed);
        let (place, degrees) = (dice.direction(), dice.direction() * dice.between(0.0, 500.0));
        let swing = Swing { place, degrees, smooth: seed % 2 == 0 };
        let (rate, delay) = (dice.between(200.0, 3000.0), dice.between(0.0, 0.1));
        let cycle = if seed % 3 == 0 { dice.between(0.1, 0.3) } else { 99.0 };
        let keys = format!(
            "rate = {rate}; shape.points = [{tip}]; velocity = [0, 0, 1]; inherit_velocity = 0.02
             delay = {delay}; duration = {cycle}; loop = true; {}",
            swing.keys()
        );
        println!("{keys}");
        stage.play(&keys);
        let frames = 1 + 9 * seed as u32;
        for frame in 1..=frames {
            stage.renderer.advance(0.4 / f64::from(frames)).unwrap();
            stage.now = 0.4 * f64::from(frame) / f64::from(frames);
        }
        stage.at(0.405).shows((1..=(rate * (0.405 - delay)) as u32).map(|n| {
            let (clock, age) = (f64::from(n) / rate % cycle, 0.405 - delay - f64::from(n) / rate);
            let swept = (swing.carry(tip, clock + 1e-7) - swing.carry(tip, clock - 1e-7)) / 2e-7;
            swing.carry(tip + DVec3::Z * age, clock) + 0.02 * swept * age
        }));
    }
}

#[test]
fn local_particles_turn_with_their_emitter_and_meet_the_effects_own_solids() {
    let mut stage = Stage::new(8.0, 128);
    let swing =
        Swing { place: dvec3(1.0, 0.5, 0.0), degrees: dvec3(40.0, 200.0, -70.0), smooth: true };
    let local = "burst = 1; shape.points = [[2, 0, 0]]; space = 'local'";
    stage.play(&format!("{local}; velocity = [0, 1, 0]; {}", swing.keys()));
    for time in [0.01, 0.1234, 0.19, 0.5] {
        stage.at(time).shows([swing.carry(dvec3(2.0, time, 0.0), time)]);
    }

    // It is swung down on to a floor, which stays level and holds it up.
    let swing = Swing { place: DVec3::ZERO, degrees: dvec3(0.0, 0.0, -60.0), smooth: true };
    stage.play(&format!(
        "{local}; colliders.plane.position = [0, -1, 0]; drag = 1e3; {}",
        swing.keys()
    ));
    let place = stage.at(0.5).centroid();
    assert!((place.y + 1.0).abs() < 0.02 && place.x > 1.0, "{place}");
}

#[test]
fn births_follow_the_integral_of_their_rate_through_seeks_and_throttling() {
    // The rate rises to 80 a second in each second, so the nth birth of a cycle is at √(n / 40).
    let keys = "rate = 40; rate_over_time = [0, 2]; duration = 1; loop = true; lifetime = 0.9
                position = [-3, 0, 0]; velocity = [6, 1, 0]";
    let births = || {
        (0..9).flat_map(|cycle| {
            (1..=40).map(move |n| f64::from(cycle) + (f64::from(n) / 40.0).sqrt())
        })
    };
    let shown = |now: f64| {
        let ages = births().map(move |time| now - time).filter(|age| (0.0..0.9).contains(age));
        ages.map(|age| dvec3(6.0 * age - 3.0, age, 0.0))
    };
    let mut stage = Stage::new(8.0, 128);
    stage.play(keys);
    for now in [0.3, 0.303, 1.01, 1.77, 5.52] {
        stage.at(now).shows(shown(now));
    }
    let late = Spawn { time: 6.25, ..Spawn::default() };
    stage.play_as(&stage.dots(keys), late).at(7.61).shows(shown(7.61));
    assert!(effect(keys).live_count_at(7.61).unwrap().abs_diff(stage.alive()) <= 1);
    assert!((39..=40).contains(&effect(keys).live_count()));

    let (instance, before) = (stage.play(keys).at(0.5).instance, stage.spawned());
    stage.motes().set_rate(instance, 10.0).unwrap();
    assert_eq!(stage.at(1.0).spawned() - before, 300);
}

#[test]
fn forces_follow_their_curve_over_each_life() {
    // So far from the attractor, its pull is 4 m/s² everywhere.
    let keys = "burst = 1; delay = 0.11; lifetime = 2; position = [-3, 0, 0]
                forces.attractor = { position = [1e4, 0, 0], strength = 4e8 }";
    let ramp: fn(f64) -> f64 = |age| 4.0 * age.powi(3) / 6.0;
    let step: fn(f64) -> f64 = |age| 2.0 * (age - 0.79).max(0.0).powi(2);
    let mut stage = Stage::new(8.0, 128);
    for (curve, distance) in
        [("[0, 2]", ramp), ("[{ at = 0.395, value = 0 }, { at = 0.395, value = 1 }]", step)]
    {
        stage.play(&format!("{keys}; forces_over_life = {curve}"));
        for time in [0.5, 1.0, 2.0] {
            stage.at(time).shows_within(6e-3, [DVec3::X * (distance(time - 0.11) - 3.0)]);
        }
    }
}

#[test]
fn a_disabled_emitter_has_no_births_and_nor_have_its_children() {
    let family = "name = 'a'; burst = 3; rate = 10; lifetime = 0.25
                | spawn_on.death = 'a'; burst = 2; lifetime = 9
                | burst = 1; lifetime = 9";
    let mut stage = Stage::new(8.0, 32);
    let keys = format!("enabled = false; {family}");
    let instance = stage.play(&keys).instance;
    stage.motes().burst(instance, 0, DVec3::ZERO, 5).unwrap();
    assert_eq!((stage.at(1.0).alive(), effect(&keys).live_count()), (1, 1));

    let instance =
        stage.play(&format!("enabled = '$on'; {family}; [parameters]; on = false")).instance;
    assert_eq!(stage.at(1.0).alive(), 1);
    stage.motes().set_parameter(instance, "on", true).unwrap();
    assert_eq!(stage.at(1.2).alive(), 3);
    stage.motes().set_parameter(instance, "on", 0.0).unwrap();
    assert_eq!([1.3, 2.0].map(|time| stage.at(time).alive()), [3, 5]);
}
