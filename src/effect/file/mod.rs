//! Effect files: TOML in, and either a valid effect or a mistake at its line out.

mod keys;
mod literal;
mod quantity;
mod reader;
mod references;
mod reread;
#[cfg(feature = "schema")]
mod schema;
mod sizes;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::DVec3;
use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

#[cfg(test)]
pub(super) use self::keys::keys_of;
use self::reader::Node;
pub(super) use self::{
    keys::home_of,
    quantity::{Plain, color, pair, some_color},
};
use super::{
    Effect, EffectError, Warning,
    code::Supply,
    disk::{read_within, refuse_utf16, unreadable},
    error::{Fault, Source, Step},
    identify::identify,
    limits,
};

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
    /// Reads and validates an effect file or a [bake](Self::bake), and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        Ok(Self::load_with_warnings(path)?.0)
    }

    /// Like [`load`](Self::load), and also gives the [`warnings`](Self::warnings) at their lines.
    pub fn load_with_warnings(path: impl AsRef<Path>) -> Result<(Self, Vec<Warning>), EffectError> {
        Self::load_either(path.as_ref())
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
        Ok(read(text, base_dir.as_ref(), None, Supply::SOURCES)?.0)
    }
}

pub(super) fn text_of(path: &Path) -> Result<String, Fault> {
    let bytes = read_within(path, limits::FILE_BYTES).map_err(|error| unreadable(path, error))?;
    refuse_utf16(path, &bytes)?;
    // A signature can be the start of good text too.
    let is_toml = || str::from_utf8(&bytes).is_ok_and(|text| DeTable::parse(text).is_ok());
    if let Some((what, remedy)) = identify(&bytes).filter(|_| !is_toml()) {
        let remedy = remedy.unwrap_or("an effect is a TOML file");
        return Err(unreadable(path, format!("it is {what}")).help(remedy));
    }
    check_length(bytes.len()).map_err(|fault| unreadable(path, fault))?;
    String::from_utf8(bytes).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = good.split(|&byte| byte == b'\n').count();
        unreadable(path, format!("line {line} is not UTF-8")).help("save it as UTF-8 text")
    })
}

fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::FILE_BYTES {
        let message = format!("an effect file is at most {} MiB", limits::FILE_BYTES >> 20);
        return Err(Fault::new(message));
    }
    Ok(())
}

pub(super) fn read(
    text: &str,
    base_dir: &Path,
    file: Option<&Path>,
    supply: Supply,
) -> Result<(Effect, Vec<Warning>), EffectError> {
    let text = text.trim_start_matches('\u{feff}');
    let source = Source::new(text, file);
    let report = |fault: Fault| fault.into_error(Some(&source));
    let mut table = DeTable::parse(text).map_err(|error| report(syntax::fault(&error, text)))?;
    // The version comes first, since a newer file may well have keys that are unknown here.
    if let Some(version) = table.get_mut().remove("version") {
        check_version(Node(&version)).map_err(|fault| report(fault.at(version.span())))?;
    }
    sizes::split(table.get_mut()).map_err(report)?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let root = Node(&root);
    let locate = |fault: Fault| {
        if let Some(name) = fault.parameter().map(str::to_owned) {
            return root.at_parameter(&name, fault);
        }
        let span = root.locate(&fault.path);
        fault.at(span)
    };
    let mut effect =
        build(root, base_dir, supply.earlier()).map_err(|fault| report(locate(fault)))?;
    let stale_bake = supply.load(&mut effect, base_dir).map_err(|fault| report(locate(fault)))?;
    let unused = effect.unused_parameters().map(|(name, fault)| root.at_parameter(name, fault));
    let doubts =
        effect.doubts(|path| root.states(path)).into_iter().chain(unused).chain(stale_bake);
    let mut warnings: Vec<_> = doubts.map(|f| locate(f).into_warning(Some(&source))).collect();
    warnings.sort_by_key(|warning| warning.line);
    Ok((effect, warnings))
}

fn build(root: Node, base_dir: &Path, earlier: Option<&Effect>) -> Result<Effect, Fault> {
    let mut effect = Effect::deserialize(root)?;
    references::bind(&mut effect, root)?;
    let states_up = root.states(&[Step::Key("camera"), Step::Key("up")]);
    if !states_up && effect.camera.looks_along_up() {
        effect.camera.up = DVec3::NEG_Z;
    }
    effect.resolve_texture_files(base_dir);
    earlier.inspect(|earlier| effect.take_files_of(earlier, base_dir));
    effect.read_mesh_files(base_dir)?;
    effect.check()?;
    effect.decode_texture_files()?;
    effect.read_shapes(base_dir)?;
    effect.read_fields(base_dir, earlier)?;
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
