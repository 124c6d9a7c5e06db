//! Solids that touch or move, and which meetings with them count as hits.

use motes::{
    Spawn, Transform,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{Dice, Stage};

const GRAVITY: DVec3 = dvec3(0.0, -10.0, 0.0);
/// Follows an emitter named `a`, and leaves a hidden mark at each of its hits.
const MARKS: &str =
    r#"| spawn_on = { collision = "a" }; burst = 1; lifetime = 9; color = [0, 0, 0]"#;

fn block(least: DVec3, most: DVec3) -> String {
    format!("{{ box = {{ position = {}, size = {} }} }}", (least + most) / 2.0, most - least)
}

fn ball(centre: DVec3, radius: f64) -> String {
    format!("{{ sphere = {{ position = {centre}, radius = {radius} }} }}")
}

/// The hits of `count` particles of `keys` by `time`.
fn hits(stage: &mut Stage, count: u64, keys: &str, time: f64) -> u64 {
    let keys = format!(r#"name = "a"; burst = {count}; lifetime = 99; {keys} {MARKS}"#);
    stage.play(&keys).at(time).alive() - count
}

#[test]
fn what_slides_on_a_floor_stops_at_a_crate_that_stands_on_it() {
    let upright = block(dvec3(-0.5, 0.0, -1.0), dvec3(0.5, 1.0, 1.0));
    let slab = block(dvec3(-9.0, -0.001, -9.0), dvec3(9.0, 0.0, 9.0));
    let mut stage = Stage::new(8.0, 128);
    for floor in [r#""plane""#, &slab] {
        for colliders in [format!("{floor}, {upright}"), format!("{upright}, {floor}")] {
            stage.play(&format!(
                "burst = 200; position = [-3, 0, 0]; gravity = {GRAVITY}; lifetime = 9
                 velocity = {{ min = [2, 0, 0], max = [90, 0, 0] }}; colliders = [{colliders}]"
            ));
            stage.at(2.0).shows([dvec3(-0.5, 0.0, 0.0); 200]);
        }
    }
    // One that is born between the two comes out at the nearest side.
    let keys = format!(r#"burst = 1; position = [0.3, 0, 0]; colliders = ["plane", {upright}]"#);
    stage.play(&keys).at(0.5).shows([dvec3(0.5, 0.0, 0.0)]);
}

#[test]
fn a_moving_wall_and_a_moving_emitter_act_by_their_relative_motion() {
    let wall = block(dvec3(-0.0005, -9.0, -9.0), dvec3(0.0005, 9.0, 9.0));
    let mut stage = Stage::new(8.0, 128);
    for (speed, bounce) in [(3.0, 0.0), (3.0, 0.5), (200.0, 0.0), (50.0, 1.0)] {
        println!("{speed} m/s with a bounce of {bounce}");
        let keys = format!("bounce = {bounce}; colliders = [{wall}]");
        // The end of a step by which, with no wall, the particle would be at least 1 m past it.
        let now = (180.0_f64 / speed).ceil() / 60.0;
        let carried = format!(
            r#"{keys}; position = [-2.0005, 0, 0]; space = "local"
               motion = {{ linear = {{ velocity = [{speed}, 0, 0] }} }}"#
        );
        let past = speed * now - 2.0;
        assert_eq!(hits(&mut stage, 1, &carried, now), 1);
        stage.shows([DVec3::X * (-0.0005 - bounce * past)]);

        let effect =
            stage.dots(&format!("burst = 1; lifetime = 9; position = [2.0005, 0, 0]; {keys}"));
        let instance = stage.play_as(&effect, Spawn::default()).at(0.0).instance;
        for frame in 1..=5 {
            let time = now * f64::from(frame) / 5.0;
            stage.motes().move_to(instance, DVec3::X * speed * time).unwrap();
            stage.at(time);
        }
        let pushed = DVec3::X * (2.0005 + (1.0 + bounce) * past);
        stage.look_at(pushed).at(now).shows([pushed]).look_at(DVec3::ZERO);
    }
}

#[test]
fn a_teleport_sweeps_nothing() {
    let mut stage = Stage::new(8.0, 32);
    let instance =
        stage.play(r#"burst = 1; position = [2, 0, 0]; colliders = ["box"]"#).at(0.1).instance;
    stage.motes().teleport(instance, 4.0 * DVec3::X).unwrap();
    stage.at(0.3).shows([2.0 * DVec3::X]);
}

#[test]
#[ignore = "slow"]
fn a_hit_is_the_start_of_a_contact_at_any_speed_and_nothing_else_is() {
    let wall = "{ plane = { position = [1, 0, 0], normal = [-1, 0, 0] } }";
    let cloud = "position = [-3, 0, 0]; shape = { box = { size = [0, 1, 1] } }";
    let mut stage = Stage::new(8.0, 32);
    for (each, keys) in [
        // Blown onto a ball, and over it.
        (
            1,
            format!(
                "{cloud}; wind = [5, 0, 0]; drag = 3; colliders = [{}]",
                ball(DVec3::ZERO, 2.0)
            ),
        ),
        (
            1,
            format!(
                "{cloud}; wind = [30, 0, 0]; drag = 40; colliders = [{}]",
                ball(DVec3::ZERO, 0.8)
            ),
        ),
        // Held on a planet, around which it slides.
        (
            1,
            format!(
                r#"{cloud}; velocity = [0, 2, 0]; forces = [{{ attractor = {{ strength = 90 }} }}]
               colliders = [{}]"#,
                ball(DVec3::ZERO, 2.0)
            ),
        ),
        // Sinking at 1 cm/s, and skimming in at a slope of 1 in 5,000.
        (
            1,
            format!(
                r#"position = [0, 0.01, 0]; gravity = {GRAVITY}; drag = 1000; colliders = ["plane"]"#
            ),
        ),
        (1, r#"position = [0, 0.01, 0]; velocity = [50, -0.01, 0]; colliders = ["plane"]"#.into()),
        // Two walls in one step; and a floor, then a wall against which it stays pressed.
        (
            2,
            format!(
                r#"position = [0, 1.01, 0]; velocity = [99, -99, 0]; bounce = 1; colliders = ["plane", {wall}]"#
            ),
        ),
        (
            2,
            format!(
                r#"position = [0, 0.5, 0]; gravity = [3, -10, 1]; colliders = ["plane", {wall}]"#
            ),
        ),
        // Born at rest on a floor.
        (0, format!(r#"shape = "disc"; gravity = {GRAVITY}; colliders = ["plane"]"#)),
    ] {
        assert_eq!(hits(&mut stage, 100, &keys, 4.0), 100 * each, "{keys}");
    }
}

/// Flush slabs, each as thick as it likes, whose faces lie `at` along `out` from the
/// origin and reach 5 m from there.
fn tiled_wall(dice: &mut Dice, out: DVec3, at: f64, tiles: usize) -> Vec<String> {
    let across = dvec3(out.y, out.z, out.x).abs();
    let along = 1.0 - out.abs() - across;
    let mut seams = Vec::from_iter((1..tiles).map(|_| dice.between(-1.5, 1.5)));
    seams.extend([-5.0, 5.0]);
    seams.sort_by(f64::total_cmp);
    let tile = |ends: &[f64]| {
        let thickness = 10_f64.powf(dice.between(-2.9, 0.0));
        let a = out * at + across * ends[0] - along * 5.0;
        let b = out * (at + thickness) + across * ends[1] + along * 5.0;
        block(a.min(b), a.max(b))
    };
    seams.windows(2).map(tile).collect()
}

#[test]
fn nothing_gets_out_of_a_room_of_thin_flush_and_touching_solids() {
    let mut stage = Stage::new(8.0, 32);
    for seed in 0..24 {
        let dice = &mut Dice(seed);
        let outs = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let mut solids = Vec::from_iter(outs.flat_map(|out| tiled_wall(dice, out, 1.5, 2)));
        // Balls and crates touch the floor, and some the walls too.
        for _ in 0..2 {
            let radius = dice.between(0.1, 0.5);
            let foot = (2.0 * dice.point(|_| true)).with_y(-9.0);
            let centre = foot.clamp(DVec3::splat(radius - 1.5), DVec3::splat(1.5 - radius));
            solids.push(ball(centre, radius));
            let centre = centre * dvec3(-1.0, 1.0, 1.0);
            solids.push(block(centre - radius, centre + radius));
        }
        let motion = [
            String::new(),
            format!(
                r#"space = "local"; motion = {{ linear = {{ velocity = {} }} }}"#,
                9.0 * dice.direction()
            ),
            r#"space = "local"; motion = { orbit = { radius = 0.4, period = 0.3 } }"#.into(),
        ];
        let keys = format!(
            "burst = 300; lifetime = 9; speed = {{ min = 0, max = {} }}; gravity = {}; {}
             bounce = {{ min = 0, max = {} }}; friction = {{ min = 0, max = 0.05 }}; colliders = [{}]
             forces = [{{ curl_noise = {{ strength = 20, frequency = 1 }} }}]",
            10_f64.powf(dice.between(0.0, 2.7)),
            30.0 * dice.direction(),
            motion[seed as usize % 3],
            seed % 2,
            solids.join(", "),
        );
        let instance = stage.play(&keys).at(0.0).instance;
        // The host shakes and turns every other room.
        let shake = f64::from(u8::from(seed % 4 >= 2));
        for time in (1..=30).map(|frame| f64::from(frame) * 0.05) {
            let rotation = DQuat::from_scaled_axis(shake * time * dvec3(1.0, 2.0, 0.5)).as_quat();
            let position = shake * 0.5 * (9.0 * time).sin() * DVec3::X;
            stage.motes().move_to(instance, Transform { position, rotation }).unwrap();
            stage.renderer.advance(0.05).unwrap();
        }
        // Whatever got out has fallen far away.
        let left = stage.at(stage.now).total();
        assert!((left - 300.0).abs() < 0.1, "{left} are left with seed {seed}: {keys}");
    }
}

/// A floor at y = 0 with a crate and a ball on it, and a particle that does not bounce.
#[derive(Clone, Copy)]
struct Yard {
    corner: DVec3,
    centre: DVec3,
    start: DVec3,
    velocity: DVec3,
    wind: DVec3,
}

impl Yard {
    const RADIUS: f64 = 0.7;

    /// Where the particle is after `time`, and its hits, in steps of 0.1 ms. To this, the floor is
    /// one plane and the crate runs down through it.
    fn reference(self, time: f64) -> (DVec3, u64) {
        const DT: f64 = 1e-4;
        let (mut place, mut velocity) = (self.start, self.velocity);
        let (mut hits, mut touching) = (0, [false; 3]);
        for _ in 0..(time / DT).round() as u32 {
            velocity += (GRAVITY + self.wind - velocity) * DT;
            place += velocity * DT;
            for (solid, touching) in touching.iter_mut().enumerate() {
                let (height, normal) = self.surface(solid, place);
                if height < 0.0 {
                    place -= normal * height;
                    velocity -= normal * velocity.dot(normal).min(0.0);
                    hits += u64::from(!*touching);
                }
                *touching = height < if *touching { 1e-4 } else { 0.0 };
            }
        }
        (place, hits)
    }

    fn surface(self, solid: usize, place: DVec3) -> (f64, DVec3) {
        let (from_crate, from_ball) = (place - self.corner - 0.5, place - self.centre);
        let faces = [DVec3::X, -DVec3::X, DVec3::Y, DVec3::Z, -DVec3::Z];
        let faces = faces.map(|normal| (from_crate.dot(normal) - 0.5, normal));
        match solid {
            0 => (place.y, DVec3::Y),
            1 => faces.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap(),
            _ => (from_ball.length() - Self::RADIUS, from_ball.normalize()),
        }
    }
}

#[test]
#[ignore = "slow"]
fn particles_slide_over_seams_and_about_solids_as_in_far_finer_steps() {
    const TIME: f64 = 1.5;
    let mut stage = Stage::new(8.0, 64);
    let mut counts = Vec::new();
    for seed in 0..120 {
        let dice = &mut Dice(seed);
        let yard = Yard {
            corner: dvec3(dice.between(-0.5, 0.5), 0.0, dice.between(-1.3, -1.0)),
            centre: dvec3(dice.between(-0.5, 1.0), dice.between(0.0, Yard::RADIUS), 0.8),
            start: dvec3(-2.0, dice.between(0.01, 2.0), dice.between(-1.0, 1.2)),
            velocity: dvec3(dice.between(1.0, 4.0), 0.0, dice.between(-0.3, 0.3)),
            wind: dvec3(dice.between(1.0, 3.0), 0.0, dice.between(-0.3, 0.3)),
        };
        let (place, expected) = yard.reference(TIME);
        // A path that brushes an edge has no one right answer.
        let nudges = DVec3::AXES.into_iter().flat_map(|axis| [0.01 * axis, -0.01 * axis]);
        let mut nudged = nudges.map(|by| Yard { start: yard.start + by, ..yard }.reference(TIME));
        if nudged.any(|(other, hits)| hits != expected || other.distance(place) > 0.04) {
            continue;
        }

        let mut solids = tiled_wall(dice, -DVec3::Y, 0.0, 8);
        solids.extend([block(yard.corner, yard.corner + 1.0), ball(yard.centre, Yard::RADIUS)]);
        // A local particle is carried along with its air, which makes no odds to it.
        let carry = dice.direction() * (seed % 2 * 5) as f64;
        let keys = format!(
            r#"position = {}; velocity = {}; wind = {}; drag = 1; gravity = {GRAVITY}; space = "local"
               motion = {{ linear = {{ velocity = {carry} }} }}; colliders = [{}]"#,
            yard.start,
            yard.velocity - carry,
            yard.wind - carry,
            solids.join(", "),
        );
        assert_eq!(hits(&mut stage, 1, &keys, TIME), expected, "seed {seed}: {keys}");
        let found = stage.look_at(place).at(TIME).centroid();
        assert!(found.distance(place) < 0.06, "seed {seed} is at {found}, not {place}: {keys}");
        counts.push(expected);
    }
    assert!(counts.len() > 50 && counts.contains(&1) && counts.contains(&3), "{counts:?}");
}
