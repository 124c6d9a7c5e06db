//! Bouncing, sliding, resting and dying on solids and on the scene's depth.

use motes::{
    Spawn, Transform, ViewOptions,
    effect::Lens,
    glam::{DQuat, DVec3, dvec3},
};

use super::stage::{STEP, Stage, flight};

const GRAVITY: DVec3 = dvec3(0.0, -10.0, 0.0);

/// The velocity after a collision with `bounce = 0.5; friction = 0.25`.
pub fn rebound(velocity: DVec3, normal: DVec3) -> DVec3 {
    0.75 * velocity.reject_from(normal) - 0.5 * velocity.project_onto(normal)
}

#[test]
fn each_solid_turns_a_particle_about_its_normal_wherever_the_instance_is() {
    let slope = dvec3(0.6, 0.8, 0.0);
    let ball = "sphere = { position = [0, -1, 0], radius = 1.25 }";
    let block = "box = { position = [0, -1, 0], size = [2, 1, 3] }";
    // Each solid, with a point of its surface and the normal there.
    let cases = [
        ("plane = { position = [0, 0, 5], normal = [3, 4, 0] }", DVec3::ZERO, slope),
        (ball, dvec3(0.75, 0.0, 0.0), slope),
        (block, dvec3(0.3, -0.5, 1.0), DVec3::Y),
        (block, dvec3(1.0, -0.8, 1.0), DVec3::X),
        (block, dvec3(0.3, -0.8, -1.5), -DVec3::Z),
    ];
    let velocity = dvec3(-2.0, -4.0, 1.0);
    let turn = DQuat::from_rotation_x(0.7) * DQuat::from_rotation_y(2.0);
    let transform = Transform { position: dvec3(0.5, 0.25, 0.0), rotation: turn.as_quat() };
    let mut stage = Stage::new(8.0, 128);
    for (solid, contact, normal) in cases {
        for space in ["world", "local"] {
            println!("{solid} in {space} space");
            let effect = stage.dots(&format!(
                r#"burst = 1; position = {}; velocity = {velocity}; colliders = [{{ {solid} }}]
                   bounce = 0.5; friction = 0.25; space = "{space}""#,
                contact - 0.205 * velocity
            ));
            stage.play_as(&effect, Spawn { transform, ..Spawn::default() });
            for after in [0.005, 0.4] {
                let place =
                    transform.position + turn * (contact + after * rebound(velocity, normal));
                stage.at(0.205 + after).shows_within(1.5e-3, [place]);
            }
        }
    }
}

#[test]
fn a_dropped_particle_bounces_ever_lower_and_comes_to_rest() {
    let mut stage = Stage::new(8.0, 512);
    for solid in [
        r#""plane""#,
        "{ box = { position = [0, -0.0005, 0], size = [1, 0.001, 1] } }",
        "{ sphere = { position = [0, -2, 0], radius = 2 } }",
    ] {
        println!("{solid}");
        stage.play(&format!(
            "burst = 1; position = [0, 3.2, 0]; gravity = {GRAVITY}; bounce = 0.5; lifetime = 9
             colliders = [{solid}]"
        ));
        // It lands at 0.8 s, 1.6 s and 2 s, and stops at 2.4 s.
        for (time, height) in [(1.2, 0.8), (1.8, 0.2), (2.1, 0.05)] {
            stage.at(time).shows_within(3e-3, [DVec3::Y * height]);
        }
        for time in [3.0, 3.002, 3.01, 8.0] {
            stage.at(time).shows_within(2e-4, [DVec3::ZERO]);
        }
    }
}

#[test]
fn a_particle_slides_down_a_slope_unless_friction_holds_it() {
    let slope = format!(
        "burst = 1; gravity = {GRAVITY}; colliders = [{{ plane = {{ normal = [3, 4, 0] }} }}]
         lifetime = 2"
    );
    let downhill = GRAVITY.reject_from(dvec3(3.0, 4.0, 0.0));
    let mut stage = Stage::new(8.0, 128);
    stage.play(&slope).at(1.0).shows([flight(DVec3::ZERO, downhill, 0.0, 1.0)]);
    stage.play(&format!("{slope}; friction = 1")).at(1.0).shows([DVec3::ZERO]);
}

#[test]
fn a_sliding_particle_meets_walls_and_follows_a_gutter() {
    let mut stage = Stage::new(8.0, 128);
    let (floor, wall) = (r#""plane""#, "{ plane = { position = [1, 0, 0], normal = [-1, 0, 0] } }");
    for colliders in [[floor, wall], [wall, floor]] {
        stage.play(&format!(
            "burst = 1; velocity = [3, 0, 1]; gravity = {GRAVITY}; bounce = 0.5; lifetime = 2
             colliders = [{}]",
            colliders.join(", ")
        ));
        stage.at(1.0).shows_within(2e-3, [dvec3(0.0, 0.0, 1.0)]);
    }
    stage.play(&format!(
        "burst = 1; position = [0.3, 1, -3]; velocity = [0, 0, 2]; gravity = {GRAVITY}; lifetime = 9
         colliders = [{{ plane = {{ normal = [2, 1, 0] }} }}, {{ plane = {{ normal = [-3, 1, 0] }} }}]"
    ));
    stage.at(3.0).shows_within(5e-3, [dvec3(0.0, 0.0, 3.0)]);
}

#[test]
fn no_speed_takes_a_particle_out_of_a_room_with_thin_walls() {
    let walls = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|out| {
        let size = 9.0 - 8.999 * out.abs();
        format!("{{ box = {{ position = {}, size = {size} }} }}", 1.9 * out)
    });
    let walls = Vec::from_iter(walls).join(", ");
    let mut stage = Stage::new(4.0, 64);
    for (speed, bounce) in [(20, 1.0), (1000, 0.9), (50, 0.0)] {
        println!("{speed} m/s");
        stage.play(&format!(
            "burst = 500; speed = {speed}; bounce = {bounce}; gravity = {GRAVITY}; lifetime = 9
             colliders = [{walls}, {{ sphere = {{ position = [1, 1, 1], radius = 0.5 }} }}]"
        ));
        assert!((stage.at(2.0).total() - 500.0).abs() < 0.1, "{} are left", stage.total());
    }
}

#[test]
fn a_particle_born_in_a_solid_is_put_on_its_surface() {
    let mut stage = Stage::new(8.0, 128);
    for (solid, place) in [
        ("plane = { position = [0, 1, 0] }", dvec3(0.3, 1.0, 0.0)),
        ("sphere = { radius = 2 }", dvec3(1.2, 1.6, 0.0)),
        ("box = { size = [1, 4, 4] }", dvec3(0.5, 0.4, 0.0)),
    ] {
        let keys = format!("burst = 1; position = [0.3, 0.4, 0]; colliders = [{{ {solid} }}]");
        stage.play(&keys).at(STEP).shows([place]).at(0.5).shows([place]);
    }
}

#[test]
fn a_fragile_particle_flies_true_until_the_moment_that_it_hits() {
    let mut stage = Stage::new(8.0, 128);
    stage.play(
        r#"burst = 1; position = [0, 2.1, 0]; velocity = [5, -10, 0]; colliders = ["plane"]
           die_on_collision = true"#,
    );
    // A collision is timed to a 62nd of a step.
    stage.at(0.205).shows_within(11.2 * STEP / 62.0, [dvec3(1.025, 0.05, 0.0)]);
    for time in [0.211, 0.22, 0.5] {
        assert_eq!(stage.at(time).shows([]).alive(), 0);
    }
}

/// A black cut-out of 4 m square at y = −1, which a perspective camera in the third square sees.
pub fn on_a_table(keys: &str) -> Stage {
    let table = r#"burst = 1; position = [0, -1, 0]; lifetime = 99; blend = "cutout"; size = 4
                   billboard = "fixed"; normal = [0, 1, 0]; texture = "square"; color = [0, 0, 0]"#;
    let mut stage = Stage::with(&format!("{table} | {keys}"), 8.0, 128, |_| {});
    let lens = Lens { eye: dvec3(3.0, 6.0, 7.0), ..Lens::default() };
    let camera = stage.camera(&lens, 2);
    let options = ViewOptions { raster: motes::Raster::Quads, ..ViewOptions::default() };
    stage.renderer.add_view(options, camera).unwrap();
    // The first view lends its depth.
    stage.renderer.views.rotate_right(1);
    stage
}

#[test]
fn particles_bounce_and_rest_on_the_scenes_depth_and_fall_past_its_edge() {
    let mut stage = on_a_table(&format!(
        r#"burst = 1; position = [-1, 1, 0]; velocity = [2, -8, 1]; colliders = ["depth"]
           bounce = 0.5; friction = 0.25; lifetime = 0.6
         | burst = 1; position = [3, 1, 0]; velocity = [0, -8, 0]; colliders = ["depth"]
           lifetime = 0.6
         | burst = 1; gravity = {GRAVITY}; colliders = ["depth"]; friction = 1; lifetime = 2
           name = "resting"; color = [0, 0, 0]
         | spawn_on = {{ death = "resting" }}; burst = 1; position = [0, 1.5, 0]"#
    ));
    let bounced = dvec3(-0.5, -1.0, 0.25) + 0.25 * rebound(dvec3(2.0, -8.0, 1.0), DVec3::Y);
    stage.at(0.5).shows_within(5e-3, [bounced, dvec3(3.0, -3.0, 0.0)]);
    stage.at(2.5).shows_within(5e-3, [dvec3(0.0, 0.5, 0.0)]);
}
