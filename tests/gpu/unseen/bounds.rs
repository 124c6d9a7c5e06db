//! No particle that the shaders simulate is ever drawn outside its instance's bounds.

use std::cell::{Cell, RefCell};

use motes::{
    Camera, Effect, InstanceId, Motes, Raster, Spawn, Transform, ViewOptions,
    effect::{Blend, Collider, FieldKind, Force, Texture},
    glam::{DMat4, DVec3, DVec4, Mat4, Quat, Vec3, Vec4, uvec2},
    headless::Renderer,
};
use proptest::{
    prelude::*,
    test_runner::{Config, TestRunner},
};

use super::Level;
use crate::{
    motion::{
        fields::grid,
        generated::{one_of, some_of},
        stage::{effect, parse},
    },
    support,
};

/// Six views, each of all that lies beyond one face of a box.
struct Fence(Renderer);

impl Fence {
    const EDGE: u32 = 128;

    fn new() -> Self {
        let settings = support::settings(Self::EDGE, Self::EDGE, Raster::Quads);
        let mut renderer = support::renderer(&effect("burst = 0"), &settings);
        let options = ViewOptions { raster: Raster::Quads, ..ViewOptions::default() };
        (1..6).for_each(|_| _ = renderer.add_view(options, renderer.views[0].1).unwrap());
        renderer.motes.remove_effect(renderer.effect).unwrap();
        Self(renderer)
    }

    /// The particles that reach out of a box by over two pixels, and those alive.
    fn count(&mut self, [min, max]: [DVec3; 2]) -> (u64, u64) {
        let (centre, edges) = (min.midpoint(max), max - min);
        for (index, (_, camera)) in self.0.views.iter_mut().enumerate() {
            let (axis, sign) = (index / 2, [1.0, -1.0][index % 2]);
            let (right, up) = (DVec3::AXES[axis] * sign, DVec3::AXES[(axis + 1) % 3]);
            let (span, far) = (1.2 * edges[axis].max(edges[(axis + 1) % 3]), edges.max_element());
            let beyond = 0.5 * edges[axis] + span * (0.5 + 2.0 / f64::from(Self::EDGE));
            let eye = centre + right * beyond + right.cross(up) * far;
            let axes = [right, up, right.cross(up)].map(|it| it.extend(0.0));
            let view = DMat4::from_cols(axes[0], axes[1], axes[2], eye.extend(1.0)).inverse();
            let scale = DVec4::new(2.0 / span, 2.0 / span, 0.5 / far, 1.0);
            let projection = Mat4::from_translation(Vec3::Z) * Mat4::from_diagonal(scale.as_vec4());
            *camera = Camera::new(view, projection, uvec2(Self::EDGE, Self::EDGE));
        }
        self.0.frame(0.0).unwrap();
        let seen = self.0.views.iter().map(|it| self.0.motes.stats().view(it.0).unwrap());
        seen.fold((0, 0), |(outside, _), it| (outside + it.visible, it.alive))
    }

    /// Plays an effect for `seconds`, which `steer` may change six times. Returns how often it was
    /// seen alive within its bounds, and how often it also came within a quarter of their faces.
    fn check(
        &mut self,
        effect: &Effect,
        seconds: f64,
        mut steer: impl FnMut(&mut Motes, InstanceId, u32),
    ) -> Result<[u32; 2], TestCaseError> {
        let id = self.0.motes.add_effect(effect)?;
        let instance = self.0.motes.spawn(id, Spawn::default())?;
        self.0.motes.set_culling(instance, false)?;
        let (mut held, mut escapes) = ([0; 2], Vec::new());
        for moment in 0..6 {
            steer(&mut self.0.motes, instance, moment);
            self.0.advance(seconds / 6.0)?;
            let Some([min, max]) = self.0.motes.bounds(instance)? else { continue };
            let (outside, alive) = self.count([min, max]);
            escapes.extend((outside > 0).then_some((moment, outside, min, max)));
            held[0] += u32::from(alive > 0);
            if moment == 5 {
                held[1] += u32::from(self.count([min.lerp(max, 0.25), min.lerp(max, 0.75)]).0 > 0);
            }
        }
        self.0.motes.remove_effect(id)?;
        prop_assert!(escapes.is_empty(), "{escapes:?}");
        Ok(held)
    }
}

/// Keeps all that bears on where it is drawn, and has that show at every age.
fn plain(effect: &Effect) -> Effect {
    let mut effect = effect.clone();
    let unlit = motes::Emitter::default();
    for e in &mut effect.emitters {
        let shading = ["color", "color_over_life", "alpha_over_life", "intensity", "emission"];
        shading.into_iter().for_each(|key| e.unbind(key));
        (e.blend, e.texture, e.flipbook) = (Blend::Add, Texture::Square, unlit.flipbook);
        (e.color, e.intensity) = (Vec4::ONE.into(), 1.0.into());
        (e.color_over_life, e.alpha_over_life, e.emission_over_life) = Default::default();
        (e.lighting, e.erosion, e.second_texture, e.color_by_speed) = (None, None, None, None);
        (e.uv, e.soft, e.near_fade, e.gives_light) = (unlit.uv, 0.0, Some(0.0), false);
    }
    effect
}

/// An emitter takes one line of each paragraph, or none.
const KEYS: &str = r#"
position = [3, -2, 1]

shape = { sphere = { radius = 2 } }
shape = { box = { size = [4, 0, 1] } }
shape = { cone = { radius = 0.5, angle = 20 } }
shape = { cone = { angle = 140 } }
shape = { ring = { radius = 2, width = 1 } }
shape = { line = { from = [-1, 0, 4], to = [3, 1, 0] } }; shape_scale = 2
shape = { points = [[0, 5, 0], [-2, 0, 1]] }

direction = [1, -2, 0.5]
direction = [0, 0, 1]

velocity = { min = [-1, 4, 0], max = [0, 9, 2] }
speed = { min = 4, max = 5 }
outward_speed = { min = -6, max = 2 }
outward_speed = 7

inherit_velocity = { min = -2, max = 1 }
inherit_velocity = 1

gravity = [0, -9.8, 0]
gravity = [20, 0, -5]

drag = { min = 0, max = 6 }; wind = [0, 0, 8]
drag = 300; wind = [-4, 1, 0]
drag = 2

size = [0.2, 3]; pivot = [0, 2]; roll = { min = 0, max = 360 }
size = 0.5; size_over_life = [1, 6, 0]
stretch = 0.3; pivot = [0, -0.5]; billboard = "velocity"
size = [3, 0.3]; billboard = "cross"; cap = 0.5"#;

/// Each has every kind of force or of solid, so that few pipelines serve them all.
const PHYSICS: &str = r#"
bounce = 0
bounce = 0
forces = [{ curl_noise = { strength = 9, scale = 40 } }, { attractor = { strength = 0 } }, { vortex = { strength = 0 } }]
forces = [{ curl_noise = { strength = 0 } }, { attractor = { strength = -900, radius = 4, position = [0, 3, 0] } }, { vortex = { strength = 0 } }]
forces = [{ curl_noise = { strength = 0 } }, { attractor = { strength = 0 } }, { vortex = { strength = 90, pull = -200, radius = 5, position = [5, 0, 0] } }]
bounce = 1; colliders = [{ plane = { position = [0, 1, 0], normal = [1, 2, 0] } }, { sphere = { position = [0, 99, 0] } }, { box = { position = [99, 0, 0] } }]
bounce = 1; colliders = [{ plane = { position = [0, -9, 0] } }, { sphere = { radius = 3 } }, { box = { position = [99, 0, 0] } }]
bounce = 1; colliders = [{ plane = { position = [0, -9, 0] } }, { sphere = { position = [0, 99, 0] } }, { box = { size = [9, 2, 3] } }]"#;

const PLACES: &str = r#"
space = "local"

motion = { linear = { velocity = [9, 0, -3] } }; duration = 0.5; loop = true
motion = { linear = { velocity = [0, 9, 0] } }; duration = 0.9; delay = 0.1
motion = { orbit = { radius = 3, period = 0.7, axis = [1, 1, 0] } }
motion = { keyframes = { smooth = true, keys = [{}, { time = 0.5, position = [4, 0, 0], rotation = [0, 0, 200] }, { time = 0.9, position = [4, -5, 0] }] } }"#;

const CHILDREN: &str = r#"
burst = 0
burst = 3; spawn_on = { death = "a" }
rate = 20; spawn_on = { path = "a" }"#;

/// What a host does before one of six updates.
fn steer(way: u32) -> impl FnMut(&mut Motes, InstanceId, u32) {
    move |motes, instance, moment| {
        let (time, turn) = (f64::from(moment + 1), Quat::from_rotation_z(0.9 * moment as f32));
        let askew = Transform { position: DVec3::X * 7e4, rotation: Quat::from_rotation_x(2.0) };
        match (way, moment) {
            (1, 0) => motes.teleport(instance, askew).and(motes.set_scale(instance, 3.0)),
            (2, _) => motes.move_to(instance, DVec3::new(3.0 * time, time * time, 0.0)),
            (3, _) => motes.move_to(instance, Transform { rotation: turn, ..Transform::default() }),
            (4, 4) => motes.teleport(instance, DVec3::Z * 30.0),
            (5, 4) => motes.set_scale(instance, 0.1),
            (6, 4) => motes.burst(instance, 0, DVec3::new(-20.0, 9.0, 0.0), 50),
            _ => Ok(()),
        }
        .unwrap();
    }
}

#[test]
fn generated_effects_keep_within_their_bounds_however_they_are_steered() {
    let parts = (some_of(KEYS), one_of(PHYSICS), some_of(PLACES), one_of(CHILDREN), some_of(KEYS));
    let effects = parts.prop_map(|(keys, physics, place, child, own)| {
        let child = if child == "burst = 0" {
            String::new()
        } else {
            format!("| lifetime = 0.4; {child}; {own}")
        };
        format!("name = 'a'; rate = 300; lifetime = 0.6; {keys}; {physics}; {place} {child}")
    });
    let (fence, held) = (RefCell::new(Fence::new()), Cell::new([0; 2]));
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let config = Config { max_shrink_iters: 100, ..support::seeded(cases) };
    let outcome = TestRunner::new(config).run(&(effects, 0..7_u32), |(keys, way)| {
        let [within, near] = fence.borrow_mut().check(&plain(&parse(&keys)?), 1.3, steer(way))?;
        held.set([held.get()[0] + within, held.get()[1] + near]);
        Ok(())
    });
    outcome.unwrap();
    let [within, near] = held.get();
    assert!(within > 4 * cases && near > cases / 6, "the test saw too little: {within}, {near}");
}

#[test]
fn strips_meshes_and_shapes_of_data_keep_within_their_bounds() {
    let mut fence = Fence::new();
    for keys in [
        "trail = 0.4; size = 0.5; speed = 3; strip = { width = [1, 3] }",
        "ribbon = true; size = 1; velocity = [0, 2, 0]",
        "beam = { to = [9, 1, 0], spread = 2, noise = 2, forks = 4 }",
        "mesh = 'cube'; size = [0.2, 1, 4]; pivot = [0, 1]; tumble = 300",
        "shape = { mesh = 'cube' }; shape_scale = 5",
        "shape = { image = { file = 'square', size = [6, 2] } }; outward_speed = 2",
    ] {
        for way in [1, 2] {
            let effect = plain(&effect(&format!("rate = 60; {keys}")));
            let [within, _] = fence.check(&effect, 1.0, steer(way)).expect(keys);
            assert!(within == 6 || keys.contains("forks") && way == 2, "{keys}");
        }
    }
}

#[test]
fn an_effects_own_fields_keep_its_particles_within_its_bounds() {
    let mut fence = Fence::new();
    let (position, rotation, size) = (Vec3::X, Vec3::new(20.0, 30.0, 0.0), None);
    let file = |kind, sample: fn(DVec3) -> DVec3| Some(grid(kind, 8, sample).into());
    let gale = file(FieldKind::Vector, |_| DVec3::new(0.0, 30.0, 40.0));
    let ball = file(FieldKind::Distance, |place| DVec3::X * (place.length() - 3.0));
    let hill = file(FieldKind::Height, |place| DVec3::X * (2.0 + 0.5 * place.x));
    for (force, collider) in [
        (
            Some(Force::VectorField {
                file: gale,
                position,
                rotation,
                size,
                strength: 2.0,
                tile: true,
            }),
            None,
        ),
        (None, Some(Collider::DistanceField { file: ball, position, rotation, size })),
        (None, Some(Collider::HeightField { file: hill, position, rotation, size })),
    ] {
        let mut effect = plain(&effect("rate = 200; lifetime = 0.4; shape = 'ball'"));
        effect.emitters[0].forces.extend(force);
        effect.emitters[0].colliders.extend(collider);
        assert_eq!(fence.check(&effect, 0.6, steer(0)).unwrap()[0], 6);
    }
}

fn check_built_in<'a>(names: impl IntoIterator<Item = &'a str>) {
    let mut fence = Fence::new();
    for name in names {
        let effect = Effect::builtin(name).unwrap().without_scenery();
        let fewer = (500.0 / effect.live_count().max(1) as f64).min(1.0);
        let seconds = effect.settle_time().clamp(0.3, 3.0);
        let held = fence.check(&plain(&effect.scaled_by(fewer)), seconds, |_, _, _| ());
        assert!(held.expect(name)[0] > 0, "{name} has no bounds");
    }
}

#[test]
fn the_built_in_fire_keeps_within_its_bounds() {
    check_built_in(["fire"]);
}

#[test]
#[ignore = "slow"]
fn every_built_in_effect_keeps_within_its_bounds() {
    check_built_in(Effect::builtins().map(|(name, _)| name));
}

#[test]
fn bounds_are_tight_where_flight_is_simple_and_forget_where_an_instance_has_been() {
    let mut level = Level::new();
    let effect =
        level.load("rate = 9; lifetime = 2; size = 0; velocity = [3, 0, 0]; gravity = [0, -2, 0]");
    let instance = level.spawn(effect, DVec3::ZERO);
    assert_eq!(level.motes().bounds(instance).unwrap(), None);
    let is_about = |level: &mut Level, min: DVec3, max: DVec3| {
        let bounds = level.motes().bounds(instance).unwrap().unwrap();
        assert!(bounds[0].abs_diff_eq(min, 0.1) && bounds[1].abs_diff_eq(max, 0.1), "{bounds:?}");
    };
    is_about(level.frames(1), DVec3::Y * -4.0, DVec3::X * 6.0);
    level.motes().teleport(instance, DVec3::Z * 50.0).unwrap();
    is_about(level.frames(1), DVec3::Y * -4.0, DVec3::new(6.0, 0.0, 50.0));
    level.renderer.advance(4.5).unwrap();
    is_about(&mut level, DVec3::new(0.0, -4.0, 50.0), DVec3::new(6.0, 0.0, 50.0));
}

#[test]
fn what_has_no_bounds_is_never_culled_unless_it_states_them() {
    let mut level = Level::new();
    level.look_at(Level::ELSEWHERE);
    let stated = "bounds = { min = [-1, -2, -3], max = [1, 2, 3] }";
    for keys in [
        "motion = { linear = { velocity = [1, 0, 0] } }",
        "colliders = ['depth']",
        "forces = ['vector_field']",
    ] {
        for (bounds, drawn) in [("", 1), (stated, 0)] {
            let effect = level.load(&format!("rate = 60; {keys}; {bounds}"));
            let instance = level.spawn(effect, DVec3::X);
            level.motes().set_scale(instance, 2.0).unwrap();
            assert_eq!(level.frames(2).renderer.seen().instances, drawn, "{keys}");
            let corner = level.motes().bounds(instance).unwrap().map(|it| it[1].round());
            assert_eq!(corner, (drawn == 0).then_some(DVec3::new(3.0, 4.0, 6.0)));
            level.motes().remove_effect(effect).unwrap();
        }
    }
}
