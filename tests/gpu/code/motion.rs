//! `on_birth` and `on_step`.

use motes::{
    Raster, Spawn,
    effect::Code,
    glam::{DVec3, dvec3},
};

use crate::motion::stage::{STEP, Stage};

const RASTERS: [Raster; 2] = [Raster::Quads, Raster::Compute];

/// Plays `keys`, with `glsl` as the code of the first emitter.
fn play<'a>(stage: &'a mut Stage, keys: &str, glsl: &str) -> &'a mut Stage {
    let mut effect = stage.dots(keys);
    effect.emitters[0].code = Some(Code::glsl("test.glsl", glsl));
    stage.play_as(&effect, Spawn::default())
}

const THREE: &str = "burst = 3; shape.points = [[1, 0, 0], [-2, 1, 0], [3, 2, -1]]";
const PLACES: [DVec3; 3] = [dvec3(1.0, 0.0, 0.0), dvec3(-2.0, 1.0, 0.0), dvec3(3.0, 2.0, -1.0)];

/// Bends paths about the Y axis.
const SWIRL: &str = "void on_step(inout Particle p, float dt) {
    p.velocity += vec3(-p.position.z, 0.0, p.position.x) * dt;
}";

/// Where `SWIRL` takes a particle from rest: a kick before each step, and straight lines between.
fn swirled(mut position: DVec3, time: f64) -> DVec3 {
    let mut velocity = DVec3::ZERO;
    for step in 0..(time / STEP - 1e-6).ceil() as u32 {
        velocity += dvec3(-position.z, 0.0, position.x) * STEP;
        position += velocity * STEP.min(time - f64::from(step) * STEP);
    }
    position
}

#[test]
fn on_birth_sees_the_newborn_and_the_parameters_and_can_refuse_it() {
    let keys = format!(
        "{THREE}; lifetime = 4; velocity = [0, 1, 0]; \
         [parameters]; gain = 2; pair = [1, -1]; push = [0, 0, 1]; a_tint = [0, 0, 0, 0.5]"
    );
    let glsl = "void on_birth(inout Particle p) {
        p.dies = p.position.x < 0.0;
        p.position.xy += pair * a_tint.a * p.lifetime + p.age;
        p.velocity = gain * p.velocity + push;
    }";
    let mut stage = Stage::new(16.0, 64);
    for raster in RASTERS {
        play(stage.draw_with(raster), &keys, glsl);
        for time in [0.25, 1.51] {
            let moved = dvec3(2.0, -2.0, 0.0) + dvec3(0.0, 2.0, 1.0) * time;
            assert_eq!(stage.at(time).shows([PLACES[0] + moved, PLACES[2] + moved]).alive(), 2);
        }
    }
}

#[test]
fn on_step_runs_once_a_step_whatever_the_frame_rate() {
    let mut stage = Stage::new(16.0, 64);
    for (raster, frames) in [(Raster::Quads, 1), (Raster::Compute, 7), (Raster::Quads, 100)] {
        play(stage.draw_with(raster), &format!("{THREE}; lifetime = 9"), SWIRL);
        for time in (1..=frames).map(|frame| 1.21 * f64::from(frame) / f64::from(frames)) {
            stage.at(time).shows(PLACES.map(|place| swirled(place, time)));
        }
    }
}

#[test]
fn the_dts_of_a_life_add_up_to_its_age() {
    // Births fall between steps. A particle whose clock is off leaves the X axis.
    let keys = "rate = 7; lifetime = 9; velocity = [4, 0, 0]; attributes.clock = 0";
    let glsl = "void on_step(inout Particle p, float dt) {
        p.position.y = 100.0 * (p.clock - p.age);
        p.clock += dt;
    }";
    let mut stage = Stage::new(16.0, 64);
    let ages = (1..=10).map(|birth| 1.5 - f64::from(birth) / 7.0);
    play(&mut stage, keys, glsl).at(1.5).shows_within(0.02, ages.map(|age| DVec3::X * 4.0 * age));
}

#[test]
fn hooks_work_in_the_effects_own_space() {
    let mut stage = Stage::new(16.0, 64);
    let far = dvec3(1e5, -2e4, 300.0);
    for space in ["world", "local"] {
        let mut effect = stage.dots(&format!("{THREE}; lifetime = 9; space = '{space}'"));
        effect.emitters[0].code = Some(Code::glsl("test.glsl", SWIRL));
        let turn = motes::glam::Quat::from_rotation_x(1.0);
        let transform = motes::Transform { rotation: turn, ..far.into() };
        stage.play_as(&effect, Spawn { transform, ..Spawn::default() }).look_at(far);
        stage.at(1.0).shows(PLACES.map(|place| far + turn.as_dquat() * swirled(place, 1.0)));
    }
}

#[test]
fn attributes_start_at_their_defaults_and_survive_the_growth_of_their_ring() {
    let keys = "burst = 1; lifetime = 9; attributes = { home = [0, 0, 0], lift = '$up', rates = [0.5, '$on'] }; \
                [parameters]; on = 2; up = 1";
    // Only the attributes remember where it was born.
    let glsl = "void on_birth(inout Particle p) { p.home = p.position; }
    void on_step(inout Particle p, float dt) {
        p.home.xz += p.rates * dt;
        p.position = p.home + vec3(0.0, p.lift, 0.0);
    }";
    let mut stage = Stage::new(16.0, 64);
    let mut born = vec![(DVec3::ZERO, 0.0)];
    play(&mut stage, keys, glsl).at(0.25);
    for (round, count) in [(1, 3), (2, 70), (3, 300)] {
        let (instance, home, time) = (stage.instance, DVec3::X * -f64::from(round), stage.now);
        stage.motes().burst(instance, 0, home, count).unwrap();
        born.extend((0..count).map(|_| (home, time)));
        let now = time + 0.25;
        let place =
            |&(home, time): &(DVec3, f64)| home + DVec3::Y + dvec3(0.5, 0.0, 2.0) * (now - time);
        stage.at(now).shows(born.iter().map(place));
    }
}

#[test]
fn children_are_born_where_code_has_taken_their_parents() {
    // The parent runs its hook through an attribute, so a replayed step must not store that again.
    let parent = format!("name = 'p'; {THREE}; color = [0, 0, 0]; attributes.steps = 0");
    let glsl = "void on_step(inout Particle p, float dt) {
        p.steps += 1.0;
        p.velocity = vec3(0.0, 0.0, p.steps / 10.0);
        p.dies = p.steps > 40.5;
    }";
    // After n steps.
    let risen = |n: f64| DVec3::Z * n * (n + 1.0) / 20.0 * STEP;
    let mut stage = Stage::new(16.0, 64);
    let on_death = "spawn_on.death = 'p'; burst = 1; lifetime = 9";
    for (lifetime, steps) in [(0.5, 30.0), (9.0, 40.0)] {
        play(&mut stage, &format!("{parent}; lifetime = {lifetime} | {on_death}"), glsl);
        assert_eq!(stage.at(1.0).shows(PLACES.map(|place| place + risen(steps))).alive(), 3);
    }
    let on_path = "spawn_on.path = 'p'; rate = 4; lifetime = 9";
    play(&mut stage, &format!("{parent}; lifetime = 9 | {on_path}"), glsl);
    let drops = PLACES.iter().flat_map(|place| [15.0, 30.0].map(|steps| place + risen(steps)));
    stage.at(1.2).shows(drops);
}

#[test]
fn a_sub_emitter_runs_its_own_code() {
    let mut stage = Stage::new(16.0, 64);
    let child = "spawn_on.death = 'p'; burst = 1; lifetime = 9; attributes.gain = -2";
    let keys = format!("{child} | name = 'p'; {THREE}; lifetime = 0.5");
    let glsl = "void on_birth(inout Particle p) { p.velocity = p.gain * p.position; }";
    play(&mut stage, &keys, glsl).at(1.5).shows(PLACES.map(|place| -place));
}

#[test]
fn under_a_capacity_a_particle_that_code_ends_makes_room() {
    let keys = "rate = 10; capacity = 3; lifetime = 99; attributes.speed = 1";
    let glsl = "void on_birth(inout Particle p) { p.speed *= 4.0; }
    void on_step(inout Particle p, float dt) {
        p.velocity.x = p.speed;
        p.dies = p.age > 0.54;
    }";
    let mut stage = Stage::new(16.0, 64);
    // Three are born from 0.1 s, the next three find no room, and three more are born from 0.7 s.
    play(&mut stage, keys, glsl).at(1.05).shows([0.35, 0.25, 0.15].map(|age| DVec3::X * 4.0 * age));
}

#[test]
fn the_random_helpers_are_uniform_and_independent() {
    let mut stage = Stage::new(8.0, 32);
    let birth = |place| format!("void on_birth(inout Particle p) {{ p.position = {place}; }}");
    let cube = birth("6.0 * vec3(random(p.seed, 0), random(p.seed, 1), random(p.seed, 2)) - 3.0");
    play(&mut stage, "burst = 20000", &cube).at(0.5);
    stage.spreads_like(20_000, |dice| 3.0 * dice.point(|_| true));
    let ball = birth("3.0 * random(p.seed, 0) * random_direction(p.seed, 0)");
    play(&mut stage, "burst = 20000", &ball).at(0.5);
    stage.spreads_like(20_000, |dice| dice.between(0.0, 3.0) * dice.direction());
}

#[test]
fn each_instance_gives_code_its_own_parameters_and_a_change_shows_at_once() {
    let keys = "burst = 1; lifetime = 9; attributes.first = '$push'; [parameters]; push = 1";
    let glsl = "void on_step(inout Particle p, float dt) { p.velocity.xy = vec2(push, p.first); }";
    let mut stage = Stage::new(16.0, 64);
    let (first, effect) = (play(&mut stage, keys, glsl).instance, stage.renderer.effect);
    let second = stage.motes().spawn(effect, Spawn::default()).unwrap();
    stage.motes().set_parameter(second, "push", -2.0).unwrap();
    stage.at(1.0).shows([dvec3(1.0, 1.0, 0.0), dvec3(-2.0, -2.0, 0.0)]);
    stage.motes().set_parameter(first, "push", 4.0).unwrap();
    stage.at(2.0).shows([dvec3(5.0, 2.0, 0.0), dvec3(-4.0, -4.0, 0.0)]);
}

#[test]
fn a_scaled_instance_runs_the_same_code_at_its_own_size() {
    let mut stage = Stage::new(16.0, 64);
    // The stage needs dots of one size. Any that seemed to be at its scaled height would be hidden.
    let glsl = format!(
        "void on_birth(inout Particle p) {{ p.position.y -= 1.0; }} {SWIRL}
        void on_draw(Particle p, inout Sprite s) {{ s.size *= step(abs(p.position.y), 1.1) / 1.5; }}"
    );
    let instance = play(&mut stage, &format!("{THREE}; lifetime = 9"), &glsl).instance;
    stage.motes().set_scale(instance, 1.5).unwrap();
    stage.at(1.0).shows(PLACES.map(|place| 1.5 * swirled(place - DVec3::Y, 1.0)));
}

#[test]
fn hooks_add_to_gravity_and_colliders() {
    let keys = "burst = 1; lifetime = 9; position = [0, 4, 0]; gravity = [0, -8, 0]; \
                colliders = ['plane']; bounce = 0.5";
    let glsl = "void on_step(inout Particle p, float dt) { p.velocity.x = 2.0; }";
    let mut stage = Stage::new(16.0, 64);
    play(&mut stage, keys, glsl).at(0.5).shows([dvec3(1.0, 3.0, 0.0)]);
    stage.at(1.5).shows_within(0.02, [dvec3(3.0, 1.0, 0.0)]);
}

#[test]
fn a_live_edit_keeps_the_particles_unless_their_attributes_change() {
    let mut stage = Stage::new(16.0, 64);
    let keys = |attributes| format!("burst = 1; lifetime = 9; attributes = {{ {attributes} }}");
    let glsl = |v| format!("void on_step(inout Particle p, float dt) {{ p.velocity = {v}; }}");
    play(&mut stage, &keys("b = 2"), &glsl("vec3(p.b, 0, 0)")).at(1.0);
    for (attributes, velocity, place) in [
        ("b = 2", "vec3(0, p.b, 0)", dvec3(2.0, 2.0, 0.0)),
        // As many floats, so the old one could pass for the new.
        ("a = 3", "vec3(0, 0, p.a)", dvec3(0.0, 0.0, 3.0)),
    ] {
        let mut edited = stage.dots(&keys(attributes));
        edited.emitters[0].code = Some(Code::glsl("test.glsl", &glsl(velocity)));
        let (playing, next) = (stage.renderer.effect, stage.now + 1.0);
        let ready = stage.motes().loader().load(&edited).unwrap();
        stage.motes().replace_effect(playing, ready).unwrap();
        stage.at(next).shows([place]);
    }
}

#[test]
fn a_particle_that_code_sends_to_no_number_spoils_no_other() {
    let mut stage = Stage::new(16.0, 64);
    for (raster, bits) in RASTERS.into_iter().flat_map(|r| [(r, 0x7fc0_0000), (r, 0x7f80_0000)]) {
        let glsl = format!(
            "void on_step(inout Particle p, float dt) {{
                if (p.position.x < 0.0) p.velocity = vec3(uintBitsToFloat({bits}u));
            }}
            void on_draw(Particle p, inout Sprite s) {{
                if (p.position.x > 2.0) s.roll = s.size.x = uintBitsToFloat({bits}u);
            }}"
        );
        play(stage.draw_with(raster), THREE, &glsl).at(0.5).shows([PLACES[0]]);
    }
}

#[test]
fn the_host_hears_once_of_a_life_that_code_ends() {
    let glsl = "void on_step(inout Particle p, float dt) { p.dies = p.position.x > 0.99; }";
    let mut stage = Stage::new(8.0, 16);
    play(&mut stage, "burst = 1; velocity = [2, 0, 0]; events = ['death']", glsl);
    stage.renderer.advance(2.0).unwrap();
    let death = stage.motes().poll_event().unwrap();
    assert!(
        (death.time - 0.5).abs() < 1e-3 && death.position.distance(DVec3::X) < 1e-3,
        "{death:?}"
    );
    assert_eq!(stage.motes().poll_event(), None);
}
