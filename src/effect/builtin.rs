//! The effects that come with the library.

use std::path::Path;

use super::{Effect, UnknownName, names};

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
    "galaxy",
    "night-vision",
}

impl Effect {
    /// The name and a one-line description of each built-in effect.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        let first_lines = SOURCES.iter().map(|source| source.lines().next().unwrap_or_default());
        NAMES.iter().copied().zip(first_lines.map(|line| line.trim_start_matches(['#', ' '])))
    }

    /// The built-in effect called `name`.
    pub fn builtin(name: &str) -> Result<Self, UnknownName> {
        let source = Self::builtin_source(name)?;
        Ok(Self::from_toml(source, Path::new("")).expect("the tests load every built-in effect"))
    }

    /// The commented file from which the built-in effect called `name` is made.
    pub fn builtin_source(name: &str) -> Result<&'static str, UnknownName> {
        Ok(SOURCES[names::find("effect", name, NAMES)?])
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
        for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = file.file_stem().unwrap().to_str().unwrap();
            let (effect, warnings) = Effect::load_with_warnings(&file).unwrap();
            assert!(effect == Effect::builtin(name).unwrap(), "{name}");
            assert_eq!(warnings, []);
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
