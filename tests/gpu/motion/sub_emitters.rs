//! Particles that other particles give birth to.

use motes::{
    Spawn, Transform,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{STEP, Stage, flight};

const PARENT: &str = r#"name = "parent"; color = [0, 0, 0]"#;
const GRAVITY: DVec3 = dvec3(0.0, -10.0, 0.0);

#[test]
fn children_are_born_where_and_when_their_parent_dies() {
    let turn = DQuat::from_rotation_y(1.0);
    let transform = Transform { position: DVec3::X, rotation: turn.as_quat() };
    let mut stage = Stage::new(8.0, 128);
    for space in ["world", "local"] {
        let before = stage.spawned();
        let effect = stage.dots(&format!(
            r#"{PARENT}; rate = 7; lifetime = 0.41; velocity = [2, 5, 0]; gravity = {GRAVITY}
               space = "{space}"
             | spawn_on = {{ death = "parent" }}; burst = 3; position = [0, 0, -1]; lifetime = 0.5
               velocity = [0, 0, 2]; inherit_velocity = 0.5; drag = 1"#
        ));
        stage.play_as(&effect, Spawn { transform, ..Spawn::default() });
        // The ring of parents goes round several times.
        for now in [0.55, 0.555, 1.0, 5.03] {
            let ages = (1..40).map(|n| now - f64::from(n) / 7.0 - 0.41).filter(|&age| age >= 0.0);
            let place = |age| {
                let death = flight(dvec3(2.0, 5.0, 0.0), GRAVITY, 0.0, 0.41) - DVec3::Z;
                let flown = flight(dvec3(1.0, 0.45, 2.0), DVec3::ZERO, 1.0, age);
                [DVec3::X + turn * (death + flown); 3]
            };
            stage.at(now).shows(ages.clone().filter(|&age| age < 0.5).flat_map(place));
            assert_eq!(stage.spawned() - before, (7.0 * now) as u64 + 3 * ages.count() as u64);
        }
    }
}

#[test]
fn every_death_counts_once_through_four_generations() {
    let generation = |name: &str, parent: &str, color: &str| {
        format!(
            r#"| name = "{name}"; spawn_on = {{ death = "{parent}" }}; burst = 2; color = {color}
                 position = [0.5, 0.25, 0]"#
        )
    };
    let brief = "; lifetime = { min = 0.001, max = 0.1 }";
    let mut stage = Stage::new(8.0, 32);
    stage.play(&format!(
        "{PARENT}; rate = 2000; duration = 0.25 {brief} {} {brief} {} {brief} {} {brief} {}",
        generation("a", "parent", "[0, 0, 0]"),
        generation("b", "a", "[0, 0, 0]"),
        generation("c", "b", "[0, 0, 0]"),
        generation("d", "c", "[1, 1, 1]"),
    ));
    stage.at(0.7).shows([dvec3(2.0, 1.0, 0.0); 500 * 16]);
    assert_eq!((stage.alive(), stage.spawned()), (500 * 16, 500 * 31));
}

#[test]
fn each_parent_gives_its_children_their_own_randomness() {
    let mut stage = Stage::new(8.0, 32);
    stage.play(&format!(
        r#"{PARENT}; burst = 200; lifetime = 0.1
         | spawn_on = {{ death = "parent" }}; burst = 100; speed = 6"#
    ));
    stage.at(0.6).spreads_like(20_000, |dice| 3.0 * dice.direction());
}

#[test]
fn children_are_born_at_each_collision_but_not_at_rest() {
    let mut stage = Stage::new(8.0, 128);
    stage.play(&format!(
        r#"{PARENT}; burst = 1; position = [-3, 3.2, 0]; velocity = [2, 0, 0]; gravity = {GRAVITY}
           colliders = ["plane"]; bounce = 0.5; lifetime = 9
         | spawn_on = {{ collision = "parent" }}; burst = 2; lifetime = 9"#
    ));
    let marks =
        |times: &[f64]| Vec::from_iter(times.iter().flat_map(|t| [DVec3::X * (2.0 * t - 3.0); 2]));
    stage.at(0.79).shows([]);
    stage.at(2.1).shows_within(4e-3, marks(&[0.8, 1.6, 2.0]));
    // The bounce after the sixth would last 25 ms, so there it comes to rest.
    stage.at(2.32).shows_within(8e-3, marks(&[0.8, 1.6, 2.0, 2.2, 2.3]));
    assert_eq!(stage.at(8.0).spawned(), 1 + 2 * 6);
}

#[test]
fn a_fast_parent_leaves_its_children_on_the_very_surface() {
    let mut stage = Stage::new(8.0, 128);
    for (trigger, keys) in [
        ("collision", "bounce = 1"),
        ("collision", "die_on_collision = true"),
        ("death", "die_on_collision = true"),
    ] {
        stage.play(&format!(
            r#"{PARENT}; rate = 97; duration = 0.5; position = [-6, 14, 0]; velocity = [400, -800, 0]
               colliders = ["plane"]; {keys}
             | spawn_on = {{ {trigger} = "parent" }}; burst = 2"#
        ));
        stage.at(0.6).shows([DVec3::X; 2 * 48]);
    }
}

#[test]
fn children_collide_from_the_moment_of_their_birth() {
    let mut stage = Stage::new(8.0, 128);
    stage.play(&format!(
        r#"{PARENT}; burst = 1; position = [0, 0.1, 0]; lifetime = 0.101
         | spawn_on = {{ death = "parent" }}; burst = 1; velocity = [0, -50, 0]; bounce = 0.1
           colliders = [{{ box = {{ position = [0, -0.005, 0], size = [1, 0.01, 1] }} }}]"#
    ));
    stage.at(0.503).shows_within(2e-3, [2.0 * DVec3::Y]);
}

#[test]
fn a_trail_is_evenly_spaced_and_ends_with_its_parent() {
    let velocity = dvec3(5.0, 5.0, 1.0);
    let mut stage = Stage::new(8.0, 256);
    for rate in [9.0, 250.0] {
        let before = stage.spawned();
        stage.play(&format!(
            r#"{PARENT}; bursts = [{{ time = 0.01, count = 1 }}]; position = [-3, 0, 0]
               velocity = {velocity}; gravity = {GRAVITY}; lifetime = 1.11
             | spawn_on = {{ path = "parent" }}; rate = {rate}; lifetime = 0.3; velocity = [0, 0, -2]"#
        ));
        for now in [0.205, 0.903, 1.305, 2.0] {
            let times = (1..).map(|n| f64::from(n) / rate);
            let times = times.take_while(|&time| time < f64::min(now - 0.01, 1.11));
            let places = times.clone().filter_map(|time| {
                let age = now - 0.01 - time;
                (age < 0.3)
                    .then(|| flight(velocity, GRAVITY, 0.0, time) + dvec3(-3.0, 0.0, -2.0 * age))
            });
            stage.at(now).shows(places);
            assert_eq!(stage.spawned() - before, 1 + times.count() as u64);
        }
    }
}

#[test]
fn triggers_combine_in_one_family_far_along_its_way() {
    // At 200 m/s, the origin of its particles moves while all three generations are alive.
    let mut stage = Stage::new(64.0, 256);
    stage.play(&format!(
        r#"{PARENT}; rate = 10; lifetime = 0.125; velocity = [0, 80, 0]
           motion = {{ linear = {{ velocity = [200, 0, 0] }} }}
         | spawn_on = {{ death = "parent" }}; burst = 1; position = [0, 0, 5]; lifetime = 0.1
         | name = "trail"; spawn_on = {{ path = "parent" }}; rate = 100; lifetime = 0.02
           color = [0, 0, 0]
         | spawn_on = {{ death = "trail" }}; burst = 1; lifetime = 0.1"#
    ));
    let now = 1.337;
    let family = |birth: f64| {
        let at = move |age: f64| dvec3(200.0 * birth, 80.0 * age, 0.0);
        let trail = (1..=12).map(|n| f64::from(n) / 100.0).map(move |age| (age + 0.02, at(age)));
        let all = trail.chain([(0.125, at(0.125) + 5.0 * DVec3::Z)]);
        all.filter(move |(wait, _)| (0.0..0.1).contains(&(now - birth - wait))).map(|(_, at)| at)
    };
    stage
        .look_at(240.0 * DVec3::X)
        .at(now)
        .shows((1..14).flat_map(|n| family(f64::from(n) / 10.0)));
}

#[test]
fn children_are_born_on_the_curve_that_forces_give_their_parent() {
    let mut stage = Stage::new(4.0, 128);
    stage.play(&format!(
        r#"{PARENT}; burst = 1; position = [1, 0, 0]; velocity = [0, 10, 0]; lifetime = 0.2085
           forces = [{{ attractor = {{ strength = 100, radius = 0.001 }} }}]
         | spawn_on = {{ path = "parent" }}; rate = 1000
         | spawn_on = {{ death = "parent" }}; burst = 1; inherit_velocity = 0.1"#
    ));
    // Each step is a parabola, under the pull at the middle of its tangent.
    let state = |time: f64| {
        let (mut place, mut velocity, mut left) = (DVec3::X, 10.0 * DVec3::Y, time);
        while left > 0.0 {
            let middle: DVec3 = place + velocity * STEP / 2.0;
            let (pull, span) = (-100.0 * middle / middle.length().powi(3), left.min(STEP));
            place += flight(velocity, pull, 0.0, span);
            (velocity, left) = (velocity + pull * span, left - span);
        }
        (place, velocity)
    };
    let trail = Vec::from_iter((1..=208).map(|n| state(f64::from(n) / 1000.0).0));
    assert!(trail.iter().all(|place| (place.length() - 1.0).abs() < 0.02));
    let (place, velocity) = state(0.2085);
    stage.at(0.7085).shows(trail.into_iter().chain([place + 0.05 * velocity]));
}

#[test]
fn a_trail_follows_its_parent_through_every_bounce() {
    let mut stage = Stage::new(8.0, 256);
    // The faster one bounces three times in some steps.
    for fall in [7.0, 170.0] {
        stage.play(&format!(
            r#"{PARENT}; burst = 1; position = [-3, 0.6, 0]; velocity = [40, -{fall}, 0]; bounce = 1
               colliders = ["plane", {{ plane = {{ position = [0, 1, 0], normal = [0, -1, 0] }} }}]
               lifetime = 0.1501
             | spawn_on = {{ path = "parent" }}; rate = 3000"#
        ));
        stage.at(0.5).shows_within(
            3e-3,
            (1..=450).map(|n| {
                let time = f64::from(n) / 3000.0;
                let height = 1.0 - ((0.6 - fall * time).rem_euclid(2.0) - 1.0).abs();
                dvec3(40.0 * time - 3.0, height, 0.0)
            }),
        );
    }
}
