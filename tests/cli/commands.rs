//! The small commands.

use motes::Effect;

use crate::{
    bench::squares,
    support::{Folder, assert_mentions},
};

#[test]
fn check_shows_each_mistake_at_its_line() {
    let folder = Folder::with_effect("\u{feff}[[emitter]]\r\nrate = 500\r\nlifetime = 2\r\n");
    assert_mentions(&folder.ok("check e.toml"), &["e.toml: ok", "live particles: 1000"]);
    folder.write("typo.toml", "[[emitter]]\n\nlifetme = 2");
    let error = folder.fails(1, "check typo.toml e.toml gone.toml");
    assert_mentions(&error, &["typo.toml:3", "`lifetime`", "cannot read gone.toml", "2 of 3"]);
    folder.fails(2, "check");
}

#[test]
fn new_writes_a_built_in_effect_and_never_overwrites() {
    let folder = Folder::new();
    folder.ok("new fog");
    assert_eq!(Effect::load(folder.path("fog.toml")).unwrap(), Effect::builtin("fog").unwrap());
    let written = folder.read("fog.toml");
    assert_mentions(&folder.fails(1, "new dust --out fog.toml"), &["exists already"]);
    assert_mentions(&folder.fails(1, "new dusk"), &["did you mean `dust`"]);
    assert_eq!((folder.read("fog.toml"), folder.names().len()), (written, 1));
}

#[test]
fn list_names_every_built_in_effect() {
    let list = Folder::new().ok("list");
    let names = list.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(Effect::builtins().map(|(name, _)| name)), "{list}");
}

#[test]
fn schema_is_json_that_knows_the_keys() {
    let schema: serde_json::Value = serde_json::from_str(&Folder::new().ok("schema")).unwrap();
    assert!(schema["definitions"]["Emitter"]["properties"]["lifetime"].is_object());
}

#[test]
fn completions_know_the_commands_and_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_mentions(&folder.ok(&format!("completions {shell}")), &["capture", "transparent"]);
    }
    folder.fails(2, "completions dos");
}

#[test]
fn devices_names_what_the_device_flag_takes() {
    let folder = Folder::with_effect("");
    let devices = folder.ok("devices");
    let first = devices.lines().next().unwrap();
    assert!(first.starts_with("0: "), "{devices}");
    folder.render("--device 0 --out a.png");
    assert_mentions(&folder.fails(1, "render e.toml --device abacus --out a.png"), &[first]);
}

#[test]
fn each_command_that_runs_an_effect_takes_a_tuning_which_leaves_the_light_alone() {
    let folder = squares();
    let viewer = cfg!(feature = "viewer").then_some("view");
    for command in ["bench", "compare", "render", "capture"].into_iter().chain(viewer) {
        assert_mentions(&folder.ok(&format!("{command} --help")), &["--tuning"]);
    }
    for tuning in ["cpu", "GPU"] {
        folder.render(&format!("--raster compute --tuning {tuning} --out a.exr"));
        let red: f32 = folder.exr("a.exr").pixels().map(|pixel| pixel[0]).sum();
        assert!((red / 6.25 - 1.0).abs() < 0.05, "{red} with {tuning}");
    }
}
