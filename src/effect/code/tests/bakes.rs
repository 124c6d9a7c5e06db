use proptest::prelude::*;

use super::*;
use crate::effect::seeded;

const ATTRIBUTES: &str = "attributes = { mass = 2, warmth = '$heat' }\n";

/// One whose code is in `b.glsl`, which `a.glsl` includes, with `e.bake` up to date.
fn baked() -> Folder {
    let folder = Folder::new("#include \"b.glsl\"");
    folder.write("b.glsl", HOOK).write("e.toml", [EFFECT, ATTRIBUTES].concat());
    let baked = Effect::bake(folder.path("e.toml")).unwrap();
    fs::write(baked.path, baked.bytes).unwrap();
    folder
}

fn remove(folder: &Folder, names: &[&str]) {
    names.iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
}

#[test]
fn a_bake_is_all_that_a_game_needs_and_holds_no_source_or_path() {
    let folder = baked();
    let (original, bytes) = (folder.load("e.toml"), fs::read(folder.path("e.bake")).unwrap());
    assert!(bytes == Effect::bake(folder.path("e.toml")).unwrap().bytes);
    let text = String::from_utf8_lossy(&bytes);
    assert!(!text.contains("p.velocity") && !text.contains(folder.0.path().to_str().unwrap()));

    remove(&folder, &["a.glsl", "b.glsl"]);
    let with_its_file = folder.load("e.toml");
    remove(&folder, &["e.toml"]);
    let from_memory = Effect::from_bake(&bytes, folder.path("")).unwrap();
    let renamed = folder.write("asset.bin", &bytes).load("asset.bin");
    for mut effect in [with_its_file, folder.load("e.bake"), from_memory, renamed] {
        assert!(effect == original);
        effect.set_parameter("heat", 5.0).unwrap();
        assert!(effect.compiled_code().unwrap()[0].is_some());
    }
}

#[test]
fn an_edit_is_played_with_a_warning_and_its_stale_bake_is_refused() {
    for name in ["a.glsl", "b.glsl", "e.toml"] {
        let folder = baked();
        let warnings = || Effect::load_with_warnings(folder.path("e.toml")).unwrap().1;
        let text = fs::read_to_string(folder.path(name)).unwrap();
        folder.write(name, text.replace('\n', "\r\n")).load("e.bake");
        assert_eq!(warnings(), []);

        folder.write(name, format!("\n{text}"));
        folder.refuses("e.bake", &[&format!("{name} has changed"), "`motes compile`"]);
        assert!(warnings()[0].message.contains("e.bake is out of date"));
    }
}

#[test]
fn beside_a_bake_an_effect_file_can_change_in_all_that_its_code_does_not_see() {
    let folder = baked();
    remove(&folder, &["a.glsl", "b.glsl"]);
    let edit = |old, new| folder.write("e.toml", [EFFECT, ATTRIBUTES].concat().replace(old, new));
    assert_eq!(edit("rate = 1", "rate = 9").load("e.toml").emitters[0].rate, 9.0);
    edit("heat = 1", "heat = 3").load("e.toml");
    for (old, new, phrase) in [
        ("heat = 1", "heat = 1\ncold = 1", "parameters' names or types"),
        ("heat = 1", "heat = [1, 1]", "parameters' names or types"),
        ("mass = 2", "mass = 3", "attributes"),
        ("mass", "weight", "attributes"),
        ("a.glsl", "c.glsl", "does not hold c.glsl"),
    ] {
        edit(old, new).refuses("e.toml", &["e.bake is out of date", phrase, "`motes compile`"]);
    }
}

#[test]
fn what_is_named_as_a_bake_and_is_none_is_refused() {
    let folder = Folder::new(HOOK);
    for (text, phrase) in
        [("", "is empty"), (EFFECT, "not a bake"), ("version https://git-lfs", "git lfs pull")]
    {
        folder.write("e.bake", text).refuses("e.bake", &[phrase]);
    }
}

#[test]
fn any_damage_is_refused() {
    let bytes = fs::read(baked().path("e.bake")).unwrap();
    proptest!(seeded(512), |(at in 0..bytes.len(), flips in 1..=u8::MAX)| {
        let mut flipped = bytes.clone();
        flipped[at] ^= flips;
        for damaged in [&flipped, &bytes[..at], &[&bytes[..], &[flips]].concat()] {
            prop_assert!(Effect::from_bake(damaged, "").is_err());
        }
    });
}
