//! Effect files as they were released in format 1. Never edit them: they must keep opening whole.

use std::path::Path;

use motes::{
    Effect,
    effect::{Generated, Texture},
    glam::uvec2,
};

fn open(name: &str) -> (Effect, toml::Table) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format1/{name}.toml"));
    let written = std::fs::read_to_string(&path).unwrap().parse().unwrap();
    (Effect::load(&path).unwrap_or_else(|error| panic!("{error}")), written)
}

#[test]
fn every_emitter_opens_with_the_values_that_its_file_gives() {
    let number = |value: &toml::Value| value.clone().try_into::<f64>().unwrap();
    let count = |list: &toml::Value| list.as_array().unwrap().len();
    for name in ["explosion", "fireworks", "forest", "night-vision"] {
        let (effect, file) = open(name);
        assert_eq!(effect.emitters.len(), count(&file["emitter"]), "{name}");
        assert_eq!(effect.foreground.is_some(), file.contains_key("foreground"), "{name}");
        for (emitter, keys) in effect.emitters.iter().zip(file["emitter"].as_array().unwrap()) {
            let text = |key| keys.get(key).and_then(toml::Value::as_str);
            assert_eq!(emitter.name.as_deref(), text("name"));
            assert_eq!(emitter.blend.name(), text("blend").unwrap_or("alpha"));
            assert_eq!(emitter.billboard.name(), text("billboard").unwrap_or("view-plane"));
            assert_eq!(emitter.rate, keys.get("rate").map_or(0.0, number));
            assert_eq!(f64::from(emitter.burst), keys.get("burst").map_or(0.0, number));
            assert_eq!(emitter.forces.len(), keys.get("forces").map_or(0, count));
            assert_eq!(emitter.colliders.len(), keys.get("colliders").map_or(0, count));
            assert_eq!(emitter.spawn_on.is_some(), keys.get("spawn_on").is_some());
        }
    }
}

#[test]
fn a_flipbook_opens_with_its_texture_and_grid() {
    let oak = &open("forest").0.emitters[2];
    assert_eq!(oak.texture, Texture::Generated(Generated::Oak));
    assert_eq!((oak.grid(), oak.flipbook.impostor), (uvec2(8, 3), true));
}
