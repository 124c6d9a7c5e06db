#[cfg(feature = "user-code")]
mod bakes;
#[cfg(feature = "user-code")]
mod files;
#[cfg(feature = "user-code")]
mod mistakes;

use std::{fs, path::PathBuf};

use crate::effect::{Effect, EffectError};

const EFFECT: &str = "[parameters]\nheat = 1\n[[emitter]]\nrate = 1\ncode = 'a.glsl'\n";
const HOOK: &str = "void on_birth(inout Particle p) { p.velocity.x = heat; }\n";

/// The folder `fx` within a temporary one, with the effect `e.toml` and its code `a.glsl`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new(glsl: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("e.toml", EFFECT).write("a.glsl", glsl);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("fx").join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    fn load(&self, name: &str) -> Effect {
        Effect::load(self.path(name)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Loads a file that must be refused in words that hold each of `phrases`.
    #[track_caller]
    fn refuses(&self, name: &str, phrases: &[&str]) -> EffectError {
        let Err(error) = Effect::load(self.path(name)) else { panic!("{phrases:?}: it loads") };
        let report = error.to_string();
        for phrase in phrases {
            assert!(report.contains(phrase), "no `{phrase}` in:\n{report}");
        }
        error
    }
}

#[test]
fn attributes_without_code_get_a_warning_at_their_line() {
    let folder = Folder::new(HOOK);
    folder.write("e.toml", "[[emitter]]\nrate = 1\nattributes = { heat = 1 }");
    let (_, warnings) = Effect::load_with_warnings(folder.path("e.toml")).unwrap();
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!((warning.key.as_str(), warning.line), ("emitter[0].attributes", Some(3)));
}

#[test]
fn a_copy_of_a_builtin_loads_and_can_be_edited_in_any_build() {
    let folder = Folder::new(HOOK);
    let source = Effect::builtin_source("attractor").unwrap();
    for (path, bytes) in Effect::builtin_files("attractor", &folder.path("mine.toml")).unwrap() {
        fs::write(path, bytes).unwrap();
    }
    folder.write("mine.toml", source.replace("1_000_000", "5"));
    assert_eq!(folder.load("mine.toml").live_count(), 5);

    folder.write("attractor.glsl", "on_step");
    let complaint = if cfg!(feature = "user-code") { "attractor.glsl:1" } else { "out of date" };
    folder.refuses("mine.toml", &[complaint]);
}

#[cfg(not(feature = "user-code"))]
#[test]
fn a_build_with_no_compiler_says_what_to_do() {
    let error = Folder::new(HOOK).refuses("e.toml", &["`motes compile`", "--features user-code"]);
    assert_eq!(error.line(), Some(5));
}
