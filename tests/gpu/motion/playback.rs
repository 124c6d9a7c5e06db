//! An instance's scale, its speed of time, its end, and another effect in the place of its own.

use motes::{
    Error, Spawn,
    glam::{DVec3, dvec3},
};

use super::stage::Stage;

impl Stage {
    fn replace(&mut self, keys: &str) -> &mut Self {
        let (effect, id) = (self.dots(keys), self.renderer.effect);
        let ready = self.motes().loader().load(&effect).unwrap();
        self.motes().replace_effect(id, ready).unwrap();
        self
    }
}

#[test]
fn a_scaled_instance_looks_the_same_from_as_many_times_farther() {
    let keys = r#"name = "a"; rate = 200; shape = { points = [[1, 1, 0], [0, 2, 1]] }; position = [0, 0.5, 0]
        motion = { orbit = { radius = 0.5 } }; speed = 1; gravity = [0, -5, 0]; drag = 0.5; wind = [1, 0, 0]
        forces = ["curl_noise", "attractor", "vortex"]; colliders = [{ plane = { position = [0, -1, 0] } }]
        bounce = 0.5; lifetime = 1.5
        | spawn_on = { death = "a" }; burst = 2; shape = "ball"; position = [0, 1, 0]"#;
    let mut small = Stage::new(8.0, 32);
    let expected = small.play(keys).at(2.0).picture();
    let mut large = Stage::new(32.0, 32);
    let instance = large.play_as(&small.dots(keys), Spawn::default()).instance;
    large.motes().set_scale(instance, 4.0).unwrap();
    let found = large.at(2.0).picture();
    let pairs = found.pixels.iter().zip(&expected.pixels);
    let worst = pairs.map(|(a, b)| (a.x - b.x).abs()).fold(0.0, f32::max);
    assert!(worst < 0.1 && large.total() > 400.0, "{worst}");
}

#[test]
fn an_instance_keeps_its_own_time() {
    let mut stage = Stage::new(8.0, 64);
    let instance = stage.play("burst = 1; lifetime = 9; velocity = [1, 0, 0]").instance;
    let effect = stage.renderer.effect;
    stage.motes().spawn(effect, Spawn { transform: DVec3::Y.into(), ..Spawn::default() }).unwrap();
    let both = |own, other| [dvec3(own, 0.0, 0.0), dvec3(other, 1.0, 0.0)];
    stage.motes().set_speed(instance, 0.25).unwrap();
    stage.at(1.0).shows(both(0.25, 1.0)).motes().set_paused(instance, true).unwrap();
    stage.at(2.0).shows(both(0.25, 2.0)).motes().set_speed(instance, 3.0).unwrap();
    stage.at(2.5).shows(both(0.25, 2.5)).motes().set_paused(instance, false).unwrap();
    stage.at(3.0).shows(both(1.75, 3.0));
    for wrong in [-1.0, 1e4, f32::NAN] {
        assert!(stage.motes().set_speed(instance, wrong.into()).is_err());
        assert!(stage.motes().set_scale(instance, wrong).is_err());
    }
}

#[test]
fn an_instance_can_remove_itself_once_its_last_particle_is_gone() {
    let mut stage = Stage::new(8.0, 16);
    let keys = r#"name = "a"; burst = 3; lifetime = 0.2 | spawn_on = { death = "a" }; burst = 2; lifetime = 0.2"#;
    let instance = stage.play(keys).instance;
    stage.motes().remove_when_finished(instance).unwrap();
    assert_eq!(stage.at(0.39).alive(), 6);
    assert!(matches!(stage.at(0.5).at(0.51).motes().is_finished(instance), Err(Error::Stale(_))));
}

#[test]
fn a_replaced_effect_keeps_its_instances_their_values_and_their_particles() {
    let keys = |more: &str| {
        format!(r#"rate = 2; lifetime = 9; velocity = ["$v", 0, 0]; {more}; [parameters]; v = 0"#)
    };
    let mut stage = Stage::new(8.0, 64);
    let instance = stage.play(&keys("")).instance;
    stage.motes().set_parameter(instance, "v", 1.0).unwrap();
    stage.at(0.75).replace(&keys("gravity = [0, -2, 0]"));
    stage.at(1.25).shows([dvec3(0.75, -0.25, 0.0), dvec3(0.25, -0.0625, 0.0)]);

    // Its slots cannot hold those of a parent and a child, so it starts again, where it is.
    stage.motes().teleport(instance, DVec3::Z).unwrap();
    stage.replace(&keys(r#"name = "a" | spawn_on = { death = "a" }; burst = 1"#));
    stage.at(2.0).shows([dvec3(0.25, 0.0, 1.0)]);
    // One with no such parameter.
    stage.replace("burst = 1; lifetime = 9").at(2.1).shows([DVec3::Z]);
    assert!(stage.motes().set_parameter(instance, "v", 1.0).is_err());
}
