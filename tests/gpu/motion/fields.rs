//! Distance, height and vector fields, the effect's and the host's, against the shapes that they sample.

use motes::{
    Effect, HostField, Spawn, Transform,
    effect::{Collider, FieldKind, Force, Grid},
    glam::{DQuat, DVec3, UVec2, UVec3, Vec3, Vec3Swizzles, Vec4, dvec3, uvec3},
};

use super::{
    forces::integrate,
    stage::{STEP, Stage},
};
use crate::{picture::lent::image::OwnImage, support};

const FALLS: &str = "gravity = [0, -10, 0]; lifetime = 99";
/// Follows an emitter named `a`, and leaves a hidden mark at each of its hits.
const MARKS: &str =
    r#"| spawn_on = { collision = "a" }; burst = 1; lifetime = 99; color = [0, 0, 0]"#;

/// Where the sample at `place` lies, in a box of 8 m about the origin.
fn point(kind: FieldKind, resolution: UVec3, place: UVec3) -> DVec3 {
    let (place, count) = (place.as_dvec3(), resolution.as_dvec3());
    match kind {
        FieldKind::Height => (8.0 * place / (count - 1.0) - 4.0).with_y(0.0),
        _ => 8.0 * (place + 0.5) / count - 4.0,
    }
}

fn resolution(kind: FieldKind, edge: u32) -> UVec3 {
    uvec3(edge, if kind == FieldKind::Height { 1 } else { edge + 1 }, edge + 2)
}

/// A distance or a height is the first of a `sample`'s numbers.
pub fn grid(kind: FieldKind, edge: u32, sample: impl Fn(DVec3) -> DVec3) -> Grid {
    let resolution @ UVec3 { x, y, z } = resolution(kind, edge);
    let values = (0..x * y * z).flat_map(|i| {
        let value = sample(point(kind, resolution, uvec3(i % x, i / x % y, i / (x * y))));
        value.as_vec3().to_array().into_iter().take(if kind == FieldKind::Vector { 3 } else { 1 })
    });
    let size = Vec3::splat(8.0).with_y(if kind == FieldKind::Height { 1.0 } else { 8.0 });
    Grid::new(kind, resolution, size, values.collect()).unwrap()
}

fn distances(edge: u32, distance: impl Fn(DVec3) -> f64) -> Collider {
    let file = Some(grid(FieldKind::Distance, edge, |p| DVec3::X * distance(p)).into());
    Collider::DistanceField { file, position: Vec3::ZERO, rotation: Vec3::ZERO, size: None }
}

fn heights(edge: u32, height: impl Fn(DVec3) -> f64) -> Collider {
    let file = Some(grid(FieldKind::Height, edge, |p| DVec3::X * height(p)).into());
    Collider::HeightField { file, position: Vec3::ZERO, rotation: Vec3::ZERO, size: None }
}

/// The effect of `keys`, whose first emitter is `a`. Each has a radius, a wall at X = 7 and both kinds
/// of field, the other being far away, so that all share one pipeline.
fn among(stage: &Stage, solid: &Collider, keys: &str) -> Effect {
    let radius = if keys.contains("radius") { "" } else { "radius = 1e-6" };
    let mut effect =
        stage.dots(&format!("name = 'a'; colliders = ['plane']; {radius}; {keys} {MARKS}"));
    let backstop = Collider::Plane { position: Vec3::X * 7.0, normal: -Vec3::X };
    let idle = [distances(2, |_| 99.0), heights(2, |_| -1e5), backstop];
    effect.emitters[0].colliders = [&idle[..], std::slice::from_ref(solid)].concat();
    effect
}

fn play<'a>(stage: &'a mut Stage, solid: &Collider, keys: &str) -> &'a mut Stage {
    stage.play_as(&among(stage, solid, keys), Spawn::default())
}

#[test]
fn fields_are_solid() {
    let stage = &mut Stage::new(8.0, 128);
    a_slope_turns_a_ball_wherever_the_instance_is_and_at_any_scale(stage);
    no_speed_passes_a_thin_wall(stage);
    sliding_is_no_collision_and_ends_at_rest(stage);
    a_solid_ends_at_its_box_and_puts_out_what_is_born_in_it(stage);
}

fn a_slope_turns_a_ball_wherever_the_instance_is_and_at_any_scale(stage: &mut Stage) {
    let normal = dvec3(0.48, 0.8, -0.36);
    let velocity = dvec3(-2.0, -4.0, 1.0);
    let rebound = 0.75 * velocity.reject_from(normal) - 0.5 * velocity.project_onto(normal);
    let turn = DQuat::from_rotation_x(0.7) * DQuat::from_rotation_y(2.0);
    let transform = Transform { position: dvec3(0.5, 0.25, 0.0), rotation: turn.as_quat() };
    // A floor that is turned, moved and halved into the same slope about Z.
    let mut tilted = distances(5, |p| p.dot(DQuat::from_rotation_z(-0.5) * normal) - 2.0);
    if let Collider::DistanceField { position, rotation, size, .. } = &mut tilted {
        (*position, *size) = (-normal.as_vec3(), Some(Vec3::splat(4.0)));
        rotation.z = 0.5f32.to_degrees();
    }
    let solids =
        [distances(7, |p| p.dot(normal)), heights(8, |p| -p.dot(normal) / normal.y), tilted];
    for (solid, (scale, space)) in
        solids.iter().flat_map(|it| [(it, (1.0, "world")), (it, (0.5, "local"))])
    {
        let contact = 0.25 * normal;
        let keys = format!(
            "burst = 1; position = {}; velocity = {velocity}; radius = 0.25; bounce = 0.5
             friction = 0.25; space = '{space}'",
            contact - 0.205 * velocity
        );
        let instance = stage
            .play_as(&among(stage, solid, &keys), Spawn { transform, ..Spawn::default() })
            .instance;
        stage.motes().set_scale(instance, scale as f32).unwrap();
        let place = transform.position + turn * (contact + 0.4 * rebound) * scale;
        assert!(stage.at(0.605).centroid().distance(place) < 8e-3, "{}", stage.centroid() - place);
        assert_eq!(stage.alive(), 2);
    }
}

fn no_speed_passes_a_thin_wall(stage: &mut Stage) {
    let wall = distances(32, |p| (p.x + 0.1 * p.y).abs().min(p.y + 1.2) - 0.2);
    let ridge = heights(33, |p| if p.x.abs() < 0.1 { 2.0 } else { -1.0 });
    // The second has so many cells that the fastest run out of probes.
    let fine = heights(1025, |p| if p.x.abs() < 1e-3 { 2.0 } else { -1.0 });
    for solid in [wall, ridge, fine] {
        // In flight near the ridge's top, and sliding on the floor of the same field.
        for keys in [
            "position = [-3.9, 1.9, 0]; friction = 1",
            "position = [-3.9, -1, 0]; gravity = [0, -10, 0]",
        ] {
            let speeds = "velocity = { min = [60, 0, 0], max = [900, 0, 0] }";
            play(stage, &solid, &format!("burst = 300; lifetime = 9; {speeds}; {keys}"));
            assert_eq!(stage.look_at(DVec3::X * 4.4).at(0.2).total(), 0.0, "{keys}");
            // A few slide up the rounded foot of the wall.
            assert!(stage.alive() >= 590, "{} hits with {keys}", stage.alive() - 300);
        }
    }
    stage.look_at(DVec3::ZERO);
}

fn sliding_is_no_collision_and_ends_at_rest(stage: &mut Stage) {
    let bowl = distances(48, |p| 3.0 - p.length());
    let valley = heights(65, |p| 0.15 * p.length_squared() - 3.0);
    for solid in [bowl, valley] {
        let keys = format!("burst = 1; position = [1.5, -2.55, 0.3]; {FALLS}; friction = 0.03");
        play(stage, &solid, &keys).at(12.0);
        let place = stage.centroid();
        assert!(place.distance(DVec3::Y * -3.0) < 0.15, "it stopped at {place}");
        stage.at(12.51).shows_within(0.01, [place]);
        assert_eq!(stage.alive(), 2);
    }
    // With no friction it leaves a dome where a third of its height has gone.
    let keys = format!("burst = 1; position = [0, 2, 0]; velocity = [0.3, 0, 0]; {FALLS}");
    let ball = Collider::Sphere { position: Vec3::ZERO, radius: 2.0 };
    let mut exact = stage.dots(&keys);
    exact.emitters[0].colliders = vec![ball];
    let place = stage.play_as(&exact, Spawn::default()).at(1.4).centroid();
    play(stage, &distances(96, |p| p.length() - 2.0), &keys).at(1.4);
    assert!(stage.centroid().distance(place) < 0.2, "{} and not {place}", stage.centroid());
    assert!(stage.alive() <= 2);
}

fn a_solid_ends_at_its_box_and_puts_out_what_is_born_in_it(stage: &mut Stage) {
    for solid in [distances(4, |p| p.y - 1.0), heights(4, |_| 1.0)] {
        play(stage, &solid, &format!("burst = 1; position = [1, -0.5, 0]; {FALLS}"));
        stage.look_at(DVec3::ZERO).at(0.5).shows([dvec3(1.0, 1.0, 0.0)]);
        play(stage, &solid, &format!("burst = 1; position = [4.1, 2, 0]; {FALLS}"));
        stage.look_at(DVec3::X * 4.0).at(1.0).shows([dvec3(4.1, -3.0, 0.0)]);
        play(stage, &solid, "burst = 1; position = [6, 0, 0]; velocity = [-70, 0, 0]");
        stage.at(0.5).shows([dvec3(4.0, 0.0, 0.0)]);
    }
}

fn swirl(p: DVec3) -> DVec3 {
    dvec3(-p.z, 0.5 * p.x * p.z - p.y, p.x + 0.25)
}

#[test]
fn a_vector_field_pushes_within_its_box_or_over_and_over() {
    let mut stage = Stage::new(8.0, 128);
    let mut check = |grid: Grid, size: f32, tile, force: &dyn Fn(DVec3) -> DVec3| {
        let start = [dvec3(1.0, 0.5, -0.5), dvec3(0.9, -0.3, 0.6)];
        let mut effect = stage.dots(&format!(
            "burst = 1; lifetime = 9; position = {}; velocity = {}",
            start[0], start[1]
        ));
        let (position, rotation, size) = (Vec3::X * 0.5, Vec3::Y * 90.0, Some(Vec3::splat(size)));
        let file = Some(grid.into());
        effect.emitters[0].forces =
            vec![Force::VectorField { file, position, rotation, size, strength: 2.0, tile }];
        let turn = DQuat::from_rotation_y(90f64.to_radians());
        let turned = |p| 2.0 * (turn * force(turn.inverse() * (p - DVec3::X * 0.5)));
        let place = integrate(start, 1.2, turned);
        stage.play_as(&effect, Spawn::default()).at(1.2).shows_within(0.02, [place]);
    };
    check(grid(FieldKind::Vector, 6, swirl), 8.0, false, &swirl);
    let within = |p: DVec3| DVec3::Y * f64::from(p.abs().max_element() < 1.0);
    check(grid(FieldKind::Vector, 1, |_| DVec3::Y), 2.0, false, &within);
    let wave = |p: DVec3| (p.zxy() * std::f64::consts::TAU).map(f64::sin);
    check(grid(FieldKind::Vector, 40, |p| wave(p / 8.0)), 1.0, true, &wave);
}

/// An image of `sample`, less a bias and halved, and the field that undoes that.
pub fn lend(kind: FieldKind, sample: impl Fn(DVec3) -> DVec3) -> (OwnImage, HostField) {
    let resolution @ UVec3 { x, y, z } = resolution(kind, 8);
    let (image, height) = match kind {
        FieldKind::Height => (OwnImage::new(&support::gpu(), UVec2::new(x, z), 1), 1.0),
        _ => (OwnImage::volume(&support::gpu(), resolution), 8.0),
    };
    image.paint(|_, at| {
        let value = sample(point(kind, resolution, uvec3(at.x, at.y % y, at.y / y)));
        Vec4::from((0.5 * value.as_vec3() - 0.5, 0.0))
    });
    let field = HostField::new(image.view, resolution, Vec3::new(8.0, height, 8.0));
    (image, HostField { scale: 2.0, bias: 1.0, ..field })
}

#[test]
fn the_hosts_fields_stand_still_in_the_world_for_every_instance() {
    let far = dvec3(3e7, 0.0, -2e7);
    let turn = DQuat::from_rotation_y(1.0);
    let fields = [
        (FieldKind::Distance, lend(FieldKind::Distance, |p| DVec3::X * (1.5 - p.x))),
        (FieldKind::Height, lend(FieldKind::Height, |_| DVec3::X * -1.0)),
        (FieldKind::Vector, lend(FieldKind::Vector, |p| dvec3(6.0, -10.0, -4.0 * p.z))),
    ];
    let mut stage = Stage::new(8.0, 128);
    stage.look_at(far);
    for (kind, (_, field)) in &fields {
        let transform = Transform { position: far, rotation: turn.as_quat() };
        // SAFETY: the images have been painted, and outlive the stage.
        unsafe { stage.motes().set_field(*kind, Some(HostField { transform, ..*field })) }.unwrap();
    }
    let keys = "burst = 1; lifetime = 99; drag = 3; forces = ['vector_field']
        colliders = [{ plane.position = [0, -99, 0] }, 'height_field', 'distance_field']";
    // The wind holds each in the corner between the wall and the ground, wherever its instance goes.
    let corner = far + turn * dvec3(1.5, -1.0, 0.0);
    for space in ["world", "local"] {
        let effect = stage.dots(&format!("{keys}; space = '{space}'"));
        let rotation = DQuat::from_rotation_x(0.7).as_quat();
        let transform = Transform { position: far + dvec3(-0.5, 1.0, 0.5), rotation };
        let instance = stage.play_as(&effect, Spawn { transform, ..Spawn::default() }).instance;
        stage.at(6.0).shows_within(0.01, [corner]);
        for step in 1..=12 {
            let position = transform.position + turn * dvec3(0.1, -0.1, 0.0) * f64::from(step);
            stage.motes().move_to(instance, Transform { position, rotation }).unwrap();
            stage.at(stage.now + STEP);
        }
        stage.shows_within(0.01, [corner]);
    }
    for (kind, (_, field)) in &fields {
        let flat = HostField { size: Vec3::ZERO, ..*field };
        // SAFETY: one is refused, and the other is no field.
        unsafe {
            assert!(stage.motes().set_field(*kind, Some(flat)).is_err());
            stage.motes().set_field(*kind, None).unwrap();
        }
    }
    let effect = stage.dots(keys);
    stage.play_as(&effect, Spawn { transform: far.into(), ..Spawn::default() });
    stage.at(1.0).shows([far]);
}
