//! Effect files: TOML in, and either a valid effect or a mistake at its line out.

mod quantity;
mod reader;
#[cfg(feature = "schema")]
mod schema;
#[cfg(test)]
mod tests;

use std::{fs::File, io::Read, path::Path};

use glam::DVec3;
use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

#[cfg(feature = "schema")]
pub(super) use self::quantity::Plain;
pub(super) use self::quantity::color;
use self::reader::Node;
use super::{Effect, EffectError, error::Fault, limits};

/// The newest `version` of the format that this release reads. A file without one is version 1.
const VERSION: u32 = 1;

/// What a file means by leaving out a key of a shape, force, collider or motion.
pub(super) mod defaults {
    use glam::Vec3;

    pub fn one() -> f32 {
        1.0
    }

    pub fn up() -> Vec3 {
        Vec3::Y
    }

    pub fn cube() -> Vec3 {
        Vec3::ONE
    }

    pub fn cone_angle() -> f32 {
        30.0
    }
}

impl Effect {
    /// Reads and validates an effect file, and the textures that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let path = path.as_ref();
        let unreadable = |cause| Fault::new(format!("cannot read {}: {cause}", path.display()));
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(error.to_string()))?;
        check_length(bytes.len())
            .map_err(|fault| unreadable(EffectError::from(fault).to_string()))?;
        let text = String::from_utf8(bytes)
            .map_err(|error| unreadable(error.to_string()).help("save it as UTF-8 text"))?;
        read(&text, path.parent().unwrap_or(path), Some(path))
    }

    /// Like [`load`](Self::load), from a file's text. Texture paths are relative to `base_dir`.
    ///
    /// ```
    /// let effect = motes::Effect::from_toml("[[emitter]]\nrate = 500\nlifetime = 2", ".")?;
    /// assert_eq!(effect.live_count(), 1000);
    /// # Ok::<(), motes::effect::EffectError>(())
    /// ```
    pub fn from_toml(text: &str, base_dir: impl AsRef<Path>) -> Result<Self, EffectError> {
        check_length(text.len())?;
        read(text, base_dir.as_ref(), None)
    }
}

fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::FILE_BYTES {
        let message = format!("an effect file is at most {} MiB", limits::FILE_BYTES >> 20);
        return Err(Fault::new(message));
    }
    Ok(())
}

fn read(text: &str, base_dir: &Path, file: Option<&Path>) -> Result<Effect, EffectError> {
    let text = text.trim_start_matches('\u{feff}');
    let report = |fault: Fault| fault.with_excerpt(text, file);
    let mut table = DeTable::parse(text).map_err(|error| report(syntax_fault(&error, text)))?;
    // The version comes first, since a newer file may well have keys that are unknown here.
    if let Some(version) = table.get_mut().remove("version") {
        check_version(Node(&version)).map_err(|fault| report(fault.at(version.span())))?;
    }
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    build(Node(&root), base_dir).map_err(|fault| {
        let span = Node(&root).locate(&fault.path);
        report(fault.at(span))
    })
}

fn build(root: Node, base_dir: &Path) -> Result<Effect, Fault> {
    let mut effect = Effect::deserialize(root)?;
    let states_up = root.get("camera").and_then(|camera| camera.get("up")).is_some();
    if !states_up && effect.camera.looks_along_up() {
        effect.camera.up = DVec3::NEG_Z;
    }
    effect.resolve_texture_files(base_dir);
    effect.check()?;
    effect.decode_texture_files()?;
    Ok(effect)
}

fn check_version(version: Node) -> Result<(), Fault> {
    match u32::deserialize(version)? {
        0 => Err(Fault::new("versions start at 1")),
        1..=VERSION => Ok(()),
        newer => Err(Fault::new(format!("this file is version {newer} of the effect format"))
            .help(format!("this release reads up to version {VERSION}, so update Motes"))),
    }
}

fn syntax_fault(error: &toml::de::Error, text: &str) -> Fault {
    let span = error.span().unwrap_or_default();
    let line = text[..text.floor_char_boundary(span.start)].rsplit('\n').next().unwrap_or_default();
    let fault = Fault::new(error.message()).at(span);
    if line.contains('\\') { fault.help(super::texture::BACKSLASH_ADVICE) } else { fault }
}
