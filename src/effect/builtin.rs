//! The effects that come with the library.

use std::path::{Path, PathBuf};

use super::{Effect, UnknownName, code::Supply, file::read, names};

macro_rules! builtins {
    ($($name:literal),* $(,)?) => {
        const NAMES: &[&str] = &[$($name),*];
        const SOURCES: &[&str] = &[$(include_str!(concat!("../../effects/", $name, ".toml"))),*];
    };
}

// Each is a file in `effects/` whose first line is a comment that describes it.
builtins! {
    "dust",
    "embers",
    "haze",
    "fog",
    "churn",
    "swarm",
    "smoke",
    "fire",
    "explosion",
    "clouds",
    "fireworks",
    "rain",
    "forest",
    "dissolve",
    "galaxy",
    "night-vision",
    "attractor",
    "portal",
    "leaves",
    "slash",
    "lightning",
    "impact",
    "waterfall",
}

/// The code of a built-in effect.
struct Hooks {
    effect: &'static str,
    glsl: &'static str,
    /// `scripts/refresh-shaders` makes it.
    bake: &'static [u8],
}

const HOOKS: &[Hooks] = &[Hooks {
    effect: "attractor",
    glsl: include_str!("../../effects/attractor.glsl"),
    bake: include_bytes!("../../effects/attractor.bake"),
}];

fn hooks_of(name: &str) -> Result<Option<&'static Hooks>, UnknownName> {
    let name = NAMES[names::find("effect", name, NAMES)?];
    Ok(HOOKS.iter().find(|hooks| hooks.effect == name))
}

impl Effect {
    /// The name and a one-line description of each built-in effect.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        let first_lines = SOURCES.iter().map(|source| source.lines().next().unwrap_or_default());
        NAMES.iter().copied().zip(first_lines.map(|line| line.trim_start_matches(['#', ' '])))
    }

    /// The built-in effect called `name`.
    pub fn builtin(name: &str) -> Result<Self, UnknownName> {
        let supply = hooks_of(name)?.map_or(Supply::SOURCES, |h| Supply::memory(h.glsl, h.bake));
        let loaded = read(Self::builtin_source(name)?, Path::new(""), None, supply);
        Ok(loaded.expect("the tests load every built-in effect").0)
    }

    /// The commented file from which the built-in effect called `name` is made.
    pub fn builtin_source(name: &str) -> Result<&'static str, UnknownName> {
        Ok(SOURCES[names::find("effect", name, NAMES)?])
    }

    /// The other files that a copy of that file at `copy` needs, each with its contents: any code,
    /// and its bake if this build has no compiler.
    pub fn builtin_files(
        name: &str,
        copy: &Path,
    ) -> Result<Vec<(PathBuf, &'static [u8])>, UnknownName> {
        let Some(Hooks { effect, glsl, bake }) = hooks_of(name)? else { return Ok(Vec::new()) };
        let mut files = vec![(copy.with_file_name(format!("{effect}.glsl")), glsl.as_bytes())];
        if cfg!(not(feature = "user-code")) {
            files.push((copy.with_extension("bake"), bake));
        }
        Ok(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_builtin_is_described_and_needs_no_file() {
        for (name, description) in Effect::builtins() {
            let effect = Effect::builtin(name).unwrap();
            assert!(description.ends_with('.'), "{name}");
            assert!(effect.live_count() > 0 && effect.texture_files().is_empty(), "{name}");
        }
    }

    #[test]
    fn every_file_in_the_effects_folder_is_built_in_and_gets_no_warning() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("effects");
        let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.extension().unwrap() == "toml") {
            let name = file.file_stem().unwrap().to_str().unwrap();
            let (effect, warnings) = Effect::load_with_warnings(&file).unwrap();
            let mut builtin = Effect::builtin(name).unwrap();
            for (emitter, loaded) in builtin.emitters.iter_mut().zip(&effect.emitters) {
                // One has its code from a file, and the other from memory.
                emitter.code = emitter.code.take().and(loaded.code.clone());
            }
            assert!(effect == builtin, "{name}");
            assert_eq!(warnings, []);
        }
    }

    #[test]
    fn every_bake_is_fresh() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("effects");
        for Hooks { effect: name, .. } in HOOKS {
            let baked = Effect::load(folder.join(name).with_extension("bake"));
            let baked =
                baked.unwrap_or_else(|error| panic!("run scripts/refresh-shaders: {error}"));
            let spirv = |effect: Effect| {
                let compiled = effect.compiled_code().unwrap().into_iter().flatten();
                compiled.map(|compiled| compiled.spirv.clone()).collect::<Vec<_>>()
            };
            assert!(spirv(baked) == spirv(Effect::builtin(name).unwrap()), "{name}");
        }
    }

    #[test]
    fn the_benchmark_scenes_and_the_galaxy_are_full_from_the_start() {
        let million = ["dust", "embers", "haze", "churn", "galaxy"].map(|name| (name, 1_000_000));
        for (name, count) in million.into_iter().chain([("fog", 20_000), ("swarm", 100_000)]) {
            let effect = Effect::builtin(name).unwrap();
            assert_eq!((effect.live_count(), effect.settle_time()), (count, 0.0), "{name}");
        }
    }
}
