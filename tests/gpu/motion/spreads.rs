//! Shapes and random ranges, against points drawn by rejection.

use motes::{
    Spawn,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{Dice, STEP, Stage, flight};

const COUNT: usize = 30_000;

type Sample<'a> = &'a dyn Fn(&mut Dice) -> DVec3;

fn stage() -> Stage {
    Stage::new(8.0, 32)
}

/// A point of the XZ plane between two radii.
fn in_band(dice: &mut Dice, inner: f64, outer: f64) -> DVec3 {
    let in_band = |point: DVec3| (inner / outer..1.0).contains(&point.with_y(0.0).length());
    dice.point(in_band).with_y(0.0) * outer
}

fn in_box(dice: &mut Dice) -> DVec3 {
    dice.point(|_| true) * dvec3(2.0, 0.5, 1.0)
}

fn in_cone(dice: &mut Dice, degrees: f64) -> DVec3 {
    let within = |point: DVec3| point.angle_between(DVec3::Y).to_degrees() < degrees;
    dice.point(|point| point.length() < 1.0 && within(point)).normalize()
}

#[test]
fn shapes_are_filled_evenly_and_turn_to_their_direction() {
    let shapes: [(&str, Sample); 8] = [
        ("ball = { radius = 2.5 }", &|dice| dice.point(|point| point.length() < 1.0) * 2.5),
        ("sphere = { radius = 2.5 }", &|dice| dice.direction() * 2.5),
        ("box = { size = [4, 1, 2] }", &in_box),
        ("disc = { radius = 2.5 }", &|dice| in_band(dice, 0.0, 2.5)),
        ("ring = { radius = 2 }", &|dice| in_band(dice, 0.0, 1.0).normalize() * 2.0),
        ("ring = { radius = 2, width = 1.5 }", &|dice| in_band(dice, 1.25, 2.75)),
        ("cone = { radius = 2 }", &|dice| in_band(dice, 0.0, 2.0)),
        ("line = { from = [-2, 0, 1], to = [1, 2, 0] }", &|dice| {
            dvec3(-2.0, 0.0, 1.0).lerp(dvec3(1.0, 2.0, 0.0), dice.between(0.0, 1.0))
        }),
    ];
    let turn = DQuat::from_rotation_arc(DVec3::Y, dvec3(1.0, 2.0, -2.0) / 3.0);
    let mut stage = stage();
    for (shape, sample) in shapes {
        println!("{shape}");
        stage
            .play(&format!(
                "burst = {COUNT}; shape = {{ {shape} }}; direction = [1, 2, -2]
                 position = [0.5, 0, -0.25]"
            ))
            .at(0.0)
            .spreads_like(COUNT, |dice| turn * sample(dice) + dvec3(0.5, 0.0, -0.25));
    }
}

#[test]
fn each_shape_has_its_outward_direction() {
    let outward = |point: DVec3| point + 1.5 * point.normalize();
    let shapes: [(&str, Sample); 6] = [
        (r#"shape = "point""#, &|dice| dice.direction() * 1.5),
        (r#"shape = "ball""#, &|dice| outward(dice.point(|point| point.length() < 1.0))),
        (r#"shape = "disc""#, &|dice| outward(in_band(dice, 0.0, 1.0))),
        ("shape = { box = { size = [4, 1, 2] } }", &|dice| outward(in_box(dice))),
        ("shape = { cone = { angle = 50, radius = 1 } }", &|dice| {
            in_band(dice, 0.0, 1.0) + 1.5 * in_cone(dice, 50.0)
        }),
        ("shape = { cone = { angle = 120 } }; direction = [0, -1, 0]", &|dice| {
            -1.5 * in_cone(dice, 120.0)
        }),
    ];
    let mut stage = stage();
    for (shape, sample) in shapes {
        println!("{shape}");
        let keys = format!("burst = {COUNT}; outward_speed = 3; {shape}");
        stage.play(&keys).at(0.5).spreads_like(COUNT, sample);
    }
}

#[test]
fn a_cone_fills_evenly_however_narrow() {
    let mut stage = Stage::new(0.25, 32);
    for degrees in [0.2, 0.05, 0.005_f64] {
        println!("{degrees}°");
        // In one step it spreads to a disc of this radius.
        let radius = 0.1;
        let height = radius / degrees.to_radians().tan();
        stage.play(&format!(
            "burst = {COUNT}; shape = {{ cone = {{ angle = {degrees} }} }}; outward_speed = {}",
            height / STEP
        ));
        stage.look_at(height * DVec3::Y).at(STEP);
        stage.spreads_like(COUNT, |dice| in_band(dice, 0.0, radius).with_y(height));
    }
}

#[test]
fn births_take_a_list_of_points_in_turn() {
    let points = [dvec3(1.0, 0.0, 0.0), dvec3(0.0, 2.0, 0.0), dvec3(-1.0, 0.0, 3.0)];
    let mut stage = stage();
    stage.play("rate = 10; shape = { points = [[1, 0, 0], [0, 2, 0], [-1, 0, 3]] }");
    for born in 1..=5 {
        stage.at(0.1 * born as f64 + 0.05).shows(points.into_iter().cycle().take(born));
    }
}

#[test]
fn ranges_of_motion_are_uniform() {
    let ranges: [(&str, Sample); 7] = [
        ("velocity = { min = [-2, 0, 1], max = [3, 1, 2] }", &|dice| {
            dvec3(dice.between(-2.0, 3.0), dice.between(0.0, 1.0), dice.between(1.0, 2.0))
        }),
        ("speed = { min = 1, max = 3 }", &|dice| dice.direction() * dice.between(1.0, 3.0)),
        (r#"shape = "sphere"; outward_speed = { min = -0.5, max = 2 }"#, &|dice| {
            dice.direction() * dice.between(0.5, 3.0)
        }),
        (
            "motion = { linear = { velocity = [2, 1, 0] } }
             inherit_velocity = { min = -1, max = 1.5 }",
            &|dice| dvec3(2.0, 1.0, 0.0) * dice.between(-1.0, 1.5),
        ),
        ("velocity = [4, 0, 2]; drag = { min = 0.5, max = 6 }", &|dice| {
            flight(dvec3(4.0, 0.0, 2.0), DVec3::ZERO, dice.between(0.5, 6.0), 1.0)
        }),
        (
            r#"position = [-3, 1, 0]; velocity = [4, -4, 0]; colliders = ["plane"]
               bounce = { min = 0.2, max = 0.9 }; friction = { min = 0.1, max = 0.7 }"#,
            &|dice| dvec3(1.0 - 3.0 * dice.between(0.1, 0.7), 3.0 * dice.between(0.2, 0.9), 0.0),
        ),
        // No two of these are correlated.
        (
            "shape = { line = { from = [-1, 0, 0], to = [1, 0, 0] } }; speed = 0.5
             velocity = { min = [0, -4, -4], max = [1, 4, 4] }; drag = { min = 1, max = 3 }",
            &|dice| {
                let velocity = dice.point(|_| true) * dvec3(0.5, 4.0, 4.0) + 0.5 * DVec3::X;
                let velocity = velocity + 0.5 * dice.direction();
                DVec3::X * dice.between(-1.0, 1.0)
                    + flight(velocity, DVec3::ZERO, dice.between(1.0, 3.0), 1.0)
            },
        ),
    ];
    let mut stage = stage();
    for (keys, sample) in ranges {
        println!("{keys}");
        let keys = format!("burst = {COUNT}; lifetime = 2; {keys}");
        stage.play(&keys).at(1.0).spreads_like(COUNT, sample);
    }
}

#[test]
fn lifetimes_are_uniform_and_independent_of_place_and_drag() {
    let count = 100_000;
    let keys = "burst = 100_000; shape = { box = { size = [4, 1, 2] } }; velocity = [0, 3, 0]
                lifetime = { min = 0.5, max = 2.5 }; drag = { min = 0.5, max = 4 }";
    let mut stage = stage();
    stage.play(keys).at(1.0).spreads_like(count, |dice| {
        let place = in_box(dice) + flight(3.0 * DVec3::Y, DVec3::ZERO, dice.between(0.5, 4.0), 1.0);
        (dice.between(0.5, 2.5) > 1.0).then_some(place)
    });
    for (time, share) in [(1.0, 0.75), (2.0, 0.25), (2.5, 0.0)] {
        let alive = stage.at(time).alive() as f64;
        assert!((alive / count as f64 - share).abs() < 0.007, "{alive} are alive at {time} s");
    }
}

#[test]
fn emitters_and_instances_are_not_correlated() {
    let cloud = "burst = 100_000; shape = { box = { size = [16, 16, 16] } }";
    let mut stage = Stage::new(8.0, 64);
    // Each pixel's departure from the mean.
    let mut noise = |keys: &str, seed| {
        let effect = stage.dots(keys);
        let picture = stage.play_as(&effect, Spawn { seed, ..Spawn::default() }).at(0.0).picture();
        let inside = (1..63).flat_map(|y| (1..63).map(move |x| (x, y)));
        let mean = 100_000.0 / 128.0 / 128.0;
        Vec::from_iter(inside.map(|(x, y)| f64::from(picture.at(x, y).x) - mean))
    };
    let second = format!("burst = 0 | {cloud}");
    let clouds = [(cloud, 0), (cloud, 1), (cloud, 1 << 32), (&second, 0), (&second, 1)];
    let clouds = clouds.map(|(keys, seed)| noise(keys, seed));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for (index, a) in clouds.iter().enumerate() {
        for b in &clouds[..index] {
            let correlation = dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
            assert!(correlation.abs() < 0.08, "cloud {index} has a correlation of {correlation}");
        }
    }
}
