//! Where an effect file's code comes from: its sources, or a bake.

use std::path::{Path, PathBuf};

use super::{Code, Home, bake::Bake};
use crate::effect::{
    Effect, EffectError, Warning,
    error::Fault,
    file::{read, text_of},
};

/// What [`Effect::bake`] makes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The contents of the bake's file.
    pub bytes: Vec<u8>,
    /// Where [`Effect::load`] looks for it: beside the effect file, with the extension `bake`.
    pub path: PathBuf,
    /// The effect that it holds.
    pub effect: Effect,
    /// Those of the effect file.
    pub warnings: Vec<Warning>,
}

impl Effect {
    /// Loads an effect file, and packs it with the SPIR-V of its code, as `motes compile` does.
    ///
    /// A build without the `user-code` feature can load the result. Textures are not in it.
    pub fn bake(path: impl AsRef<Path>) -> Result<Baked, EffectError> {
        let path = path.as_ref();
        if Bake::is_at(path) {
            let fault = Fault::new(format!("{} is a bake already", path.display()));
            return Err(fault.help("name the effect's TOML file").into());
        }
        let text = text_of(path)?;
        let (effect, warnings) = read(&text, folder_of(path), Some(path), Supply::SOURCES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = Bake::new(&name, &text, &effect).to_bytes()?;
        Ok(Baked { bytes, path: Bake::beside(path), effect, warnings })
    }

    /// Like [`load`](Self::load), from a bake's bytes. Texture paths are relative to `base_dir`.
    pub fn from_bake(bytes: &[u8], base_dir: impl AsRef<Path>) -> Result<Self, EffectError> {
        let label = "the bake";
        let bake = Bake::from_bytes(bytes, label)?;
        Ok(read(&bake.text, base_dir.as_ref(), None, Supply(Way::Bake(&bake, label)))?.0)
    }

    /// Loads an effect file or a bake.
    pub(in crate::effect) fn load_either(path: &Path) -> Result<(Self, Vec<Warning>), EffectError> {
        let folder = folder_of(path);
        if !Bake::is_at(path) {
            let text = text_of(path)?;
            return read(&text, folder, Some(path), Supply(Way::Either(path, &text)));
        }
        let (bake, label) = (Bake::read(path)?, path.to_string_lossy());
        let files = [path.with_extension("toml"), folder.join(&bake.name)];
        if let Some(file) = files.iter().find(|file| file.is_file() && !Bake::is_at(file)) {
            bake.check_text(&text_of(file)?, file, &label)?;
        }
        read(&bake.text, folder, Some(bake.name.as_ref()), Supply(Way::Bake(&bake, &label)))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// How the code of an effect that is being read gets its SPIR-V.
pub(in crate::effect) struct Supply<'a>(Way<'a>);

enum Way<'a> {
    Sources,
    /// The sources of this effect file and text, or else the bake beside it.
    Either(&'a Path, &'a str),
    /// The same, unless the effect that was read before this edit has the code.
    Edit(&'a Path, &'a str, &'a Effect),
    /// With what messages call it.
    Bake(&'a Bake, &'a str),
    Memory {
        glsl: &'a str,
        bake: &'a [u8],
    },
}

impl<'a> Supply<'a> {
    pub const SOURCES: Self = Self(Way::Sources);

    /// For a built-in effect, which has one file of code.
    pub fn memory(glsl: &'a str, bake: &'a [u8]) -> Self {
        Self(Way::Memory { glsl, bake })
    }

    /// For the `text` of a `file`, which is an edit of `earlier`.
    pub fn edit(file: &'a Path, text: &'a str, earlier: &'a Effect) -> Self {
        Self(Way::Edit(file, text, earlier))
    }

    pub fn earlier(&self) -> Option<&'a Effect> {
        if let Way::Edit(.., earlier) = self.0 { Some(earlier) } else { None }
    }

    /// Gives `effect` its code, and returns any warning.
    pub fn load(self, effect: &mut Effect, base_dir: &Path) -> Result<Option<Fault>, Fault> {
        for code in effect.emitters.iter_mut().flat_map(|emitter| &mut emitter.code) {
            code.origin.home = match self.0 {
                Way::Memory { glsl, .. } => Home::Text(glsl.into()),
                _ => Home::Folder(base_dir.into()),
            };
            let mut known = self.earlier().into_iter().flat_map(Effect::codes);
            if let Some(known) = known.find(|known| known.origin.name == code.origin.name) {
                code.clone_from(known);
            }
        }
        match self.0 {
            Way::Edit(file, text, _) if effect.codes().any(|code| code.compiled.is_none()) => {
                return from_either(effect, file, text);
            }
            Way::Either(file, text) if effect.codes().next().is_some() => {
                return from_either(effect, file, text);
            }
            Way::Sources | Way::Either(..) | Way::Edit(..) => effect.compile_all()?,
            Way::Bake(bake, label) => bake.apply(effect, label)?,
            // While Motes itself is being changed, the bake can be stale. Adding then compiles.
            Way::Memory { bake, .. } => {
                _ = Bake::from_bytes(bake, "").and_then(|bake| bake.apply(effect, ""));
            }
        }
        Ok(None)
    }
}

/// Whoever has a compiler and the sources sees each edit at once, and is told if the bake that they
/// would ship has fallen behind.
fn from_either(effect: &mut Effect, file: &Path, text: &str) -> Result<Option<Fault>, Fault> {
    let path = Bake::beside(file);
    if !path.is_file() {
        return effect.compile_all().map(|()| None);
    }
    let label = path.to_string_lossy();
    let is_present = |code: &Code| code.origin.path().is_some_and(|path| path.exists());
    if !(cfg!(feature = "user-code") && effect.codes().all(is_present)) {
        return Bake::read(&path)?.apply(effect, &label).map(|()| None);
    }
    effect.compile_all()?;
    let fits = Bake::read(&path).and_then(|bake| {
        bake.apply(&mut effect.clone(), &label)?;
        bake.check_text(text, file, &label)
    });
    let first = effect.emitters.iter().position(|emitter| emitter.code.is_some());
    Ok(fits.err().zip(first).map(|(fault, emitter)| super::blame(fault, emitter)))
}
