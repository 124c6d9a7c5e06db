use glam::{Vec2, Vec3, Vec4};
use proptest::prelude::*;

use super::*;
use crate::effect::{billboard::Billboard, *};

/// The pages whose examples are whole effects, and name no file.
const MANUAL: [&str; 3] = [
    include_str!("../../../docs/effects.md"),
    include_str!("../../../docs/meshes.md"),
    include_str!("../../../docs/strips.md"),
];

fn parse(text: &str) -> Effect {
    Effect::from_toml(text, "").unwrap_or_else(|error| panic!("{error}"))
}

fn emitter(keys: &str) -> Emitter {
    parse(&format!("[[emitter]]\n{keys}")).emitters.remove(0)
}

fn examples() -> impl Iterator<Item = &'static str> {
    let blocks = MANUAL.into_iter().flat_map(|page| page.split("```toml").skip(1));
    blocks.filter_map(|rest| rest.split("```").next())
}

#[test]
fn every_key_is_optional() {
    assert_eq!(parse(""), Effect::default());
    assert_eq!(emitter(""), Emitter::default());
    assert_eq!(parse("version = 1\n[camera]\n[background]\n[post]"), Effect::default());
}

#[test]
fn keys_reach_their_fields() {
    let read = emitter(
        r#"
        position = [1e8, 0.125, -3]
        shape = { ring = { radius = 10 } }
        burst = 1e6
        bursts = [{ time = 1, count = 0x10, every = 0.5 }]
        duration = 3
        loop = true
        lifetime = { min = 1, max = 2.5 }
        velocity = { min = [0, 1, 0], max = [1, 2, 0] }
        forces = [{ vortex = { pull = 2 } }]
        colliders = ["plane"]
        size = { min = 0.5, max = [1, 2] }
        color = [1, 0.5, 0.25]
        size_over_life = [1, [2, 3], 0]
        alpha_over_life = [{ at = 0.25, value = 1 }, { at = 1, value = 0 }]
        texture = "square"
        billboard = "axial"
        "#,
    );
    let (position, axis) = (Vec3::ZERO, Vec3::Y);
    let expected = Emitter {
        position: DVec3::new(1e8, 0.125, -3.0),
        shape: Shape::Ring { radius: 10.0, width: 0.0 },
        burst: 1_000_000,
        bursts: vec![Burst { time: 1.0, count: 16, every: Some(0.5), times: None }],
        duration: Some(3.0),
        looping: true,
        lifetime: (1.0..2.5).into(),
        velocity: (Vec3::Y..Vec3::new(1.0, 2.0, 0.0)).into(),
        forces: vec![Force::Vortex { position, axis, strength: 1.0, pull: 2.0, radius: 1.0 }],
        colliders: vec![Collider::Plane { position, normal: Vec3::Y }],
        size: (Vec2::splat(0.5)..Vec2::new(1.0, 2.0)).into(),
        color: Vec4::new(1.0, 0.5, 0.25, 1.0).into(),
        size_over_life: Curve::through(&[Vec2::ONE, Vec2::new(2.0, 3.0), Vec2::ZERO]),
        alpha_over_life: Curve { keys: vec![(0.25, 1.0), (1.0, 0.0)] },
        texture: Texture::Square,
        billboard: Billboard::Axial,
        ..Emitter::default()
    };
    assert_eq!(read, expected);
}

#[test]
fn hex_colours_are_srgb_with_linear_alpha() {
    let read = emitter("color = '#FF800080'").color.min;
    assert!(read.abs_diff_eq(Vec4::new(1.0, 0.215_86, 0.0, 128.0 / 255.0), 1e-5));
    assert_eq!(parse("background.color = '#00ff00'").background.color, Vec4::Y + Vec4::W);
}

#[test]
fn other_ways_of_typing_a_file_mean_the_same() {
    let clean = "[[emitter]]\nbillboard = 'view-space'\nforces = [{ curl_noise = {} }]\n";
    for typed in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("view-space", "ViewSpace").replace("curl_noise", "Curl-Noise"),
        clean.replace("[[emitter]]", "[emitter]"),
        clean.replace("{ curl_noise = {} }", "'curl-noise'"),
        clean.replace("forces = [{ curl_noise = {} }]", "[[emitter.forces]]\ncurl_noise.scale = 1"),
    ] {
        assert_eq!(parse(&typed), parse(clean), "{typed}");
    }
}

#[test]
fn a_camera_that_looks_straight_down_gets_an_up() {
    assert_eq!(parse("camera.eye = [0, 9, 0]").camera.up, DVec3::NEG_Z);
}

#[test]
fn a_mistake_is_shown_with_its_line_and_remedy() {
    let error = Effect::from_toml("[[emitter]]\nrate = 5\nlifetme = 2\n", "").unwrap_err();
    let expected = "unknown key `lifetme`
  |
3 | lifetme = 2
  | ^^^^^^^
  |
  = help: did you mean `lifetime`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn malformed_values_are_refused_at_their_line() {
    for (line, cause) in [
        ("rate = = 1", "="),
        ("rate = '5'", "expected a number, not text"),
        ("burst = '1M'", "write `1000000`"),
        ("rate = '1.1k'", "write `1100`"),
        ("rate = 'flow'", "\"$name\""),
        ("alpha_over_life = [1, 2]", "`alpha_over_life` must be from 0 to 1"),
        ("drag = '0.3'", "not a number in quotes"),
        ("burst = 1.5", "whole number"),
        ("burst = -1", "whole number"),
        ("burst = 1e10", "whole number"),
        ("loop = 1", "`true` or `false`"),
        ("gravity = [0, 1]", "a list of 3 numbers, not a list of 2"),
        ("gravity = [0, 1, 2, 3]", "not a list of 4"),
        ("lifetime = [1, 2]", "or a range `{ min"),
        ("lifetime = { min = 1 }", "`max` is missing"),
        ("lifetime = { min = 1, mx = 2 }", "did you mean `max`"),
        ("color = '#12345'", "#rrggbb"),
        ("color = '#+12345'", "#rrggbb"),
        ("alpha_over_life = [1, { at = 1, value = 0 }]", "for every key"),
        ("shape = { bal = {} }", "did you mean `ball`"),
        ("shape = { ball = { raduis = 1 } }", "did you mean `radius`"),
        ("shape = { ball = 5 }", "{ radius = "),
        ("shape = { type = 'ball', radius = 1 }", "just one of: point, ball"),
        ("shape = { points = { file = 'a.ply' } }", "write the path alone"),
        ("shape = { mesh = { file = 'a.glb' } }", "write the path alone"),
        ("mesh = { file = 'a.glb' }", "write the path alone"),
        ("shape = { image = 'a.jpg' }", "put the path in one, as `{ file = "),
        ("lighting = true", "such as \"round\""),
        ("spawn_on = 1", "such as `{ death = "),
        ("size = [1, 2, 3, 4]\nmesh = 'cube'", "`[x, y, z]`, not a list of 4"),
        ("size_over_life = [1, [2]]\nmesh = 'cube'", "`[x, y, z]`, not a list of 1"),
        ("erosion.map = 'nosie'", "its extension); did you mean `noise`?\n"),
        ("mesh = 'cub'", "its extension); did you mean `cube`?"),
        ("spawn_on = 'death'", "{ death = "),
        ("flipbook = [8, 8]", "{ columns = "),
        ("billboard = 'sperical'", "did you mean `spherical`"),
        ("texture = 'soft-disk'", "did you mean `soft-disc`"),
        (r#"texture = "art\smoke.png""#, "single quotes"),
        (r#"texture = "art\fire.png""#, "single quotes"),
    ] {
        let error = Effect::from_toml(&format!("\n[[emitter]]\n{line}\nroll = 1"), "").unwrap_err();
        assert!(error.line() == Some(3) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_newer_version_is_reported_before_its_unknown_keys() {
    let error = Effect::from_toml("added_later = 1\nversion = 2", "").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("update Motes"), "{error}");
}

#[test]
fn unusable_files_are_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.toml");
    let refusal = || Effect::load(&path).unwrap_err().to_string();
    assert!(refusal().contains("effect.toml"));
    for (bytes, cause) in [
        (b"\xff\xfe#\0".to_vec(), "UTF-8"),
        (b"\n# caf\xe9".to_vec(), "line 2 is not UTF-8"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "a Git LFS pointer"),
        (vec![b'#'; limits::FILE_BYTES + 1], "3 MiB"),
        (b"\ninstances = 0".to_vec(), "effect.toml:2:13"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert!(refusal().contains(cause), "{}", refusal());
    }
}

#[test]
fn the_manuals_examples_have_particles() {
    assert!(examples().map(|text| parse(text).live_count()).min() > Some(0));
}

#[cfg(feature = "schema")]
#[test]
fn the_manual_has_every_key_and_name_in_the_schema() {
    use crate::effect::Generated;

    let schema = Effect::schema();
    let mut pending = vec![schema.as_value()];
    let mut words = Vec::new();
    while let Some(node) = pending.pop() {
        words.extend(
            node["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()),
        );
        let names = node["enum"].as_array().into_iter().flatten().chain([&node["const"]]);
        words.extend(names.filter_map(|name| name.as_str().map(String::from)));
        pending.extend(node.as_array().into_iter().flatten());
        pending.extend(node.as_object().into_iter().flat_map(|table| table.values()));
    }
    for word in ["version", "loop", "curl_noise", "thickness", "at", "view-space", "point"] {
        assert!(words.contains(&word.into()), "the schema lacks {word}");
    }
    // The gallery's page lists the generated textures, and has its own test.
    words.retain(|word| Generated::ALL.iter().all(|texture| texture.name() != word));
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let manual: String =
        pages.filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok()).collect();
    words.retain(|word| !manual.contains(&format!("`{word}`")));
    words.retain(|word| !manual.contains(&format!(" {word} = ")));
    assert_eq!(words, [""; 0]);
}

#[cfg(feature = "schema")]
#[test]
fn the_schema_lets_keys_name_parameters_but_not_their_defaults() {
    let schema = Effect::schema();
    let allows = |pointer: &str| schema.pointer(pointer).unwrap().to_string().contains(r"^\\$");
    for key in ["burst", "duration", "gravity"] {
        assert!(allows(&format!("/definitions/Emitter/properties/{key}")), "{key}");
    }
    assert!(allows("/definitions/Color") && allows("/properties/instances"));
    assert!(!allows("/properties/parameters") && !allows("/properties/version"));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_file_loads_or_is_refused_at_a_line(
        example in prop::sample::select(examples().collect::<Vec<_>>()),
        place: prop::sample::Index,
        removed in 0..6usize,
        inserted in r#"[\[\]{}"'=,.#\\\r\n é🔥0-9e-]{0,3}|nan|inf"#,
    ) {
        let start = place.index(example.len());
        let mut text = example.to_owned();
        text.replace_range(start..(start + removed).min(text.len()), &inserted);
        match Effect::from_toml(&text, "") {
            Ok(effect) => prop_assert!(effect.settle_time().is_finite()),
            Err(error) => prop_assert!(error.line() <= Some(text.split('\n').count()) && error.line() > None),
        }
    }
}
