//! Generated effects, with values up to the limits, through the whole pipeline.

use std::cell::{Cell, RefCell};

use motes::{Camera, Effect, Spawn, ViewOptions, effect::Lens, glam::uvec2};
use proptest::{
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, TestRunner},
};

use super::stage::{RASTERS, effect, parse};
use crate::support;

/// An emitter takes one line of each paragraph, or none.
const KEYS: &str = r#"
position = [1e9, -1e9, 0]
position = [0, 0, 25]
position = [0, 0, 24.95]
position = [1, 2, 3]

shape = "ball"
shape = { sphere = { radius = 1e6 } }
shape = { box = { size = [0, 9, 0] } }
shape = { cone = { angle = 180 } }
shape = { ring = { radius = 0 } }
shape = { points = [[0, 0, 0]] }

direction = [0, -1, 0]
direction = [2e-6, 0, 0]
direction = [1e9, 1e9, 1e9]

velocity = [0, 0, 1e6]
velocity = [0, 0, 50]
speed = { min = 0, max = 1e6 }
outward_speed = -5
speed = 1e-30

inherit_velocity = { min = -10, max = 10 }

gravity = [0, -9.8, 0]
gravity = [1e6, -1e6, 1e6]

drag = 1e6; wind = [1e6, 0, 0]
drag = { min = 0, max = 300 }
drag = 1e-30

forces = [{ curl_noise = { strength = 1e6, scale = 0.001, frequency = 1e6 } }]
forces = [{ attractor = { strength = 1e9, radius = 0.001 } }]
forces = ["attractor", { vortex = { strength = -1e9, pull = 1e9, radius = 0.001 } }]

bounce = 1
friction = 1
die_on_collision = true
bounce = { min = 0, max = 1 }

size = 0
size = 1e4
size = [1e4, 1e-20]
size = { min = 0.01, max = 5 }
size = 2; size_over_life = [0, 5000, 0]

color = [0, 0, 0, 0]
color = [60000, 0, 1e-30]
intensity = 60000
alpha_over_life = [0, 1, 0]

blend = "add"
blend = "cutout"; cutoff = 0
blend = "add"; soft = 1e6
soft = 1e-30

near_fade = 0
near_fade = 1e-30
near_fade = 1e6

texture = "square"
flipbook = { columns = 64, rows = 2, fps = 1e6, blend = true }
flipbook = { columns = 4, rows = 3, impostor = true }

billboard = "spherical"
billboard = "axial"
billboard = "cross"; cap = 0.5
billboard = "velocity"
billboard = "fixed"
billboard = "world-aligned"

axis = [0, 0, 1]; normal = [0, 1, 0]
axis = [2e-6, 0, 0]; normal = [1, 0, 0]

roll = 1e6
spin = { min = -1e6, max = 1e6 }

pivot = [100, -100]
pivot = [0, -0.5]
stretch = 100
stretch = 0.05"#;

const COLLIDERS: &str = r#"
["plane"]
["sphere", "box", "depth"]
[{ plane = { normal = [0, -1, 0] } }, { plane = { position = [0, 1, 0] } }]
[{ sphere = { radius = 1e6 } }, { box = { position = [1e9, 0, 0], size = [0.001, 1e6, 1] } }]
[{ depth = { thickness = 1e6 } }]"#;

const BIRTHS: &str = "
burst = 9; lifetime = 1e9
rate = 40
burst = 5; lifetime = 0.05
rate = 1e10; capacity = 12; lifetime = 0.1
burst = 1; duration = 0.001; loop = true; lifetime = 0.001
rate = 30; prewarm = 0.3; lifetime = { min = 0.001, max = 0.2 }";

const PLACES: &str = r#"
space = "local"

motion = { linear = { velocity = [1e6, 0, 0] } }
motion = { orbit = { radius = 1e6, period = 0.001 } }
motion = "orbit""#;

const TRIGGERS: &str = r#"
burst = 2; spawn_on = { death = "@" }
burst = 1; spawn_on = { collision = "@" }
rate = 25; spawn_on = { path = "@" }"#;

pub fn one_of(lines: &'static str) -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(lines.trim().lines()))
}

pub fn some_of(paragraphs: &'static str) -> impl Strategy<Value = String> {
    let keys =
        Vec::from_iter(paragraphs.split("\n\n").map(|lines| option::weighted(0.35, one_of(lines))));
    keys.prop_map(|keys| Vec::from_iter(keys.into_iter().flatten()).join(";"))
}

/// An ordinary emitter, and up to two generations below it.
fn families() -> impl Strategy<Value = String> {
    let keys = || {
        (some_of(KEYS), one_of(COLLIDERS))
            .prop_map(|(keys, colliders)| format!("{keys}; colliders = {colliders}"))
    };
    let children = prop::collection::vec((one_of(TRIGGERS), keys()), 0..3);
    (one_of(BIRTHS), some_of(PLACES), keys(), children).prop_map(
        |(births, place, keys, children)| {
            let children = children.iter().enumerate().map(|(parent, (trigger, keys))| {
                let trigger = trigger.replace('@', &parent.to_string());
                format!(r#"| name = "{}"; lifetime = 0.1; {trigger}; {keys}"#, parent + 1)
            });
            format!(r#"name = "0"; {births}; {place}; {keys} {}"#, String::from_iter(children))
        },
    )
}

/// A scene with every feature, so that all the cases share its pipelines.
fn scene() -> Effect {
    let all = KEYS.lines().filter(|keys| !keys.is_empty());
    let all = all.flat_map(|keys| [keys.to_owned(), format!(r#"{keys}; blend = "cutout""#)]);
    let all = all.filter(|keys| keys.matches("blend = \"").count() < 2);
    effect(&format!(
        r#"burst = 1; lifetime = 1e6; size = 4; blend = "cutout"; position = [1, 0, -1]
           colliders = ["plane", "sphere", "box", "depth"]
         | {}"#,
        Vec::from_iter(all).join("|")
    ))
}

#[test]
fn any_valid_effect_gives_finite_pixels_and_no_validation_message() {
    play_generated(8);
}

#[test]
#[ignore = "slow"]
fn so_do_many_more() {
    play_generated(100);
}

fn play_generated(cases: u32) {
    let mut renderer = support::renderer(&scene(), &support::settings(96, 32, RASTERS[0]));
    renderer.views.clear();
    for (index, raster) in RASTERS.into_iter().enumerate() {
        let mut camera = Camera::from_lens(&Lens::default(), uvec2(32, 32));
        camera.viewport.x = 32.0 * index as f32;
        renderer.add_view(ViewOptions { raster, ..ViewOptions::default() }, camera).unwrap();
    }
    let (renderer, seen) = (RefCell::new(renderer), Cell::new(0));
    let config = Config { max_shrink_iters: 200, ..support::seeded(cases) };
    // A few need more room than an effect may have.
    let valid = families().prop_filter("too large", |keys| parse(keys).is_ok());
    let outcome = TestRunner::new(config).run(&valid, |keys| {
        let renderer = &mut *renderer.borrow_mut();
        let effect = renderer.motes.add_effect(&effect(&keys))?;
        renderer.motes.spawn(effect, Spawn::default())?;
        let mut finite = true;
        for seconds in [0.0, 0.004, 0.11] {
            renderer.frame(seconds)?;
            finite &= renderer.picture()?.pixels.iter().all(|pixel| pixel.is_finite());
            seen.set(seen.get() + u32::from(renderer.seen().visible > 1));
        }
        renderer.motes.remove_effect(effect)?;
        prop_assert!(finite);
        Ok(())
    });
    outcome.unwrap();
    assert!(seen.get() > cases / 4, "only {} frames showed anything", seen.get());
}
