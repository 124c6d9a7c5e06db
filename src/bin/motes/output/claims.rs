//! All the files of one command, so that none is written over another.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use motes::Effect;

use super::{Kind, Output, place::is_same_file};
use crate::Misuse;

/// Tell it of every input first, and then get each output from it.
#[derive(Default)]
pub struct Claims {
    /// Each with what it is to the command.
    inputs: Vec<(PathBuf, String)>,
    outputs: Vec<Output>,
    /// Of those, and of numbered frames.
    keys: HashSet<PathBuf>,
}

impl Claims {
    pub fn read(&mut self, path: &Path, role: &str) {
        self.inputs.push((path.to_owned(), format!("{role} {}", path.display())));
    }

    /// Notes the file that `source` names, unless it is built in, and the effect's other files.
    pub fn read_effect(&mut self, source: &str, effect: &Effect) {
        if Effect::builtin_source(source).is_err() {
            self.read(Path::new(source), "the effect");
        }
        effect.mesh_files().into_iter().for_each(|file| self.read(file, "the mesh"));
        effect.texture_files().into_iter().for_each(|file| self.read(file, "the texture"));
        effect.shape_files().into_iter().for_each(|file| self.read(file, "the shape"));
        effect.field_files().into_iter().for_each(|file| self.read(file, "the field"));
        effect.code_files().iter().for_each(|file| self.read(file, "the code"));
    }

    /// Fails now, before any work is done, if `path` cannot be written or must not be.
    pub fn write(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        let output = Output::create(path)?;
        self.admit(&output, kind)?;
        self.outputs.push(output.clone());
        Ok(output)
    }

    /// The same for numbered files, which may be a million. They come after every other output.
    pub fn write_frames(mut self, paths: impl Iterator<Item = PathBuf>, kind: Kind) -> Result<()> {
        for (index, path) in paths.enumerate() {
            // They share a folder, so one trial of it does for all.
            let output = if index == 0 { Output::create(&path) } else { Output::locate(&path) };
            self.admit(&output?, kind)?;
        }
        Ok(())
    }

    fn admit(&mut self, output: &Output, kind: Kind) -> Result<()> {
        let (place, name) = (&output.place, output.name.display());
        let refusal = |why| Misuse(format!("cannot write {name}: {why}"));
        if let Some((_, role)) = self.inputs.iter().find(|(input, _)| output.is(input)) {
            bail!(refusal(format!("it is {role}, so name another file")));
        }
        let is_taken = !place.can_be_shared() && !self.keys.insert(place.key());
        let collides = |other: &Output| {
            !(place.can_be_shared() && other.place.can_be_shared()) && output.is(&other.place.path)
        };
        ensure!(
            !is_taken && !self.outputs.iter().any(collides),
            refusal("another output goes there too, so give each a file of its own".into())
        );
        if place.stream.is_none() && place.path.exists() {
            ensure!(
                kind.fits(&place.path).with_context(|| format!("cannot replace {name}"))?,
                refusal(format!("it exists and is not {}, so name another file", kind.name))
            );
        }
        Ok(())
    }
}

impl Output {
    /// Whether it goes to the existing file at `path`.
    pub fn is(&self, path: &Path) -> bool {
        is_same_file(&self.place.path, path)
    }
}
