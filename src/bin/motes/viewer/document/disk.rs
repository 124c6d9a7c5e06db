//! The document and its file. Neither loses anything to the other unless the user says so.

use std::{
    fs::File,
    io::{ErrorKind, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use motes::{Effect, effect::limits};

use super::{
    Document, State,
    merge::merge,
    parse,
    paths::Move,
    rewrite::rewrite,
    tree::{self, name_of},
};
use crate::{
    effects,
    output::{Output, remark},
};

/// An outside edit that cannot be joined with the unsaved ones.
#[derive(Debug)]
pub struct Clash {
    /// Those that both have changed. With none, one of the two is not TOML.
    pub keys: Vec<String>,
    theirs: Arc<str>,
    /// The unsaved edits, with the outside ones that are not in their way.
    ours: Arc<str>,
}

#[derive(Debug, PartialEq)]
pub enum Synced {
    Unchanged,
    Reloaded,
    Merged,
    Clashing,
}

/// `None` if there is no such file.
fn read(path: &Path) -> Result<Option<String>> {
    let read = || {
        let mut text = String::new();
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => ensure!(found?.is_file(), "it is no ordinary file"),
        }
        File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_string(&mut text)?;
        ensure!(text.len() <= limits::FILE_BYTES, "it is too large");
        Ok(Some(text))
    };
    read().with_context(|| format!("cannot edit {}", path.display()))
}

fn write(output: Result<Output>, text: &str) -> Result<()> {
    output?.finish(|file| Ok(file.write_all(text.as_bytes())?))
}

impl Document {
    /// A built-in effect, which is to be saved in `folder`, or a file, which need not exist.
    pub fn open(source: &str, folder: &Path) -> Self {
        if let Ok(text) = Effect::builtin_source(source) {
            let path = Self::free_path(&folder.join(source).with_extension("toml"));
            return Self { builtin: Some(source.into()), ..Self::new(path, text) };
        }
        match read(source.as_ref()) {
            Ok(text) => Self {
                is_on_disk: text.is_some(),
                ..Self::new(source.into(), &text.unwrap_or_default())
            },
            // The loader says what is wrong with it, unless it is a bake.
            Err(_) => Self { is_on_disk: true, ..Self::new(source.into(), "not TOML") },
        }
    }

    /// `path`, or the first of `fire-2.toml`, `fire-3.toml` and so on that is not there yet.
    pub fn free_path(path: &Path) -> PathBuf {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let others = (2_u64..).map(|number| path.with_file_name(format!("{stem}-{number}.toml")));
        let mut paths = [path.to_owned()].into_iter().chain(others);
        paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    /// Takes in what another program has done to the file, as one step.
    pub fn sync(&mut self) -> Result<Synced> {
        if self.builtin.is_some() {
            return Ok(Synced::Unchanged);
        }
        let found = read(&self.path)?;
        (self.is_on_disk, self.clash) = (found.is_some(), None);
        let Some(theirs) = found.map(Arc::<str>::from).filter(|text| *text != self.saved) else {
            return Ok(Synced::Unchanged);
        };
        if !self.is_unsaved() || theirs == *self.text() {
            self.adopt(theirs.clone(), theirs);
            return Ok(Synced::Reloaded);
        }
        let merged = || -> Result<_> {
            ensure!(self.tree.is_object());
            let (tree, keys) =
                merge(&parse(&self.saved).unwrap_or_default(), &self.tree, &parse(&theirs)?);
            Ok((rewrite(&theirs, &tree)?, keys))
        };
        let (ours, keys) = match merged() {
            Ok((text, keys)) if keys.is_empty() => {
                self.adopt(text.into(), theirs);
                return Ok(Synced::Merged);
            }
            Ok((text, keys)) => (text.into(), keys),
            Err(_) => (self.text().clone(), Vec::new()),
        };
        self.clash = Some(Clash { keys, theirs, ours });
        Ok(Synced::Clashing)
    }

    /// Ends a clash. The side that gives way is one undo away.
    pub fn settle(&mut self, keeps_ours: bool) {
        let Some(Clash { theirs, ours, .. }) = self.clash.take() else { return };
        self.adopt(theirs.clone(), theirs.clone());
        if keeps_ours {
            self.adopt(ours, theirs);
        }
    }

    fn adopt(&mut self, text: Arc<str>, saved: Arc<str>) {
        let was_touched = self.is_touched;
        self.end_step();
        self.begin_edit();
        let old = std::mem::replace(&mut self.tree, parse(&text).unwrap_or_default());
        let (old, new) = (tree::items(&old["emitter"]), self.items("emitter").to_vec());
        self.move_marks(|mark| match old.get(mark).and_then(name_of) {
            None => (old.len() == new.len()).then_some(mark),
            name => new.iter().position(|it| name_of(it) == name),
        });
        (self.state.text, self.saved, self.is_touched) = (text, saved, was_touched);
        self.end_step();
    }

    /// Writes the file whole, after taking in any outside edit. A clash must be settled first.
    pub fn save(&mut self) -> Result<()> {
        let path = self.path.clone();
        ensure!(
            self.sync()? != Synced::Clashing,
            "{} has changed, so it is not saved",
            path.display()
        );
        if !self.is_on_disk {
            return self.save_as(path);
        }
        if self.is_unsaved() {
            write(Output::create(&path), self.text())?;
            self.saved = self.text().clone();
        }
        Ok(())
    }

    /// What would write any unsaved work beside the file, when there is no window left to ask in.
    pub fn rescue(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let (path, text) = (self.path.with_extension("unsaved.toml"), self.text().clone());
        self.is_unsaved().then_some(Box::new(move || {
            let path = Self::free_path(&path);
            remark(match write(Output::create_new(&path), &text) {
                Ok(()) => format!("your unsaved work is in {}", path.display()),
                Err(error) => format!("error: {error:#}"),
            });
        }))
    }

    /// Writes a new file, which is its own from then on. In another folder, its paths lead to the same files.
    pub fn save_as(&mut self, path: PathBuf) -> Result<()> {
        ensure!(!path.exists(), "{} exists already: choose another name", path.display());
        let code = self.builtin.iter().flat_map(|name| Effect::builtin_files(name, "e".as_ref()));
        let moving = Move::between(&self.path, &path, code.flatten().map(|it| it.0).collect())?;
        let moved = |text: &Arc<str>| match &moving {
            Some(moving) => moving.apply(text).map(Arc::from),
            None => Ok(text.clone()),
        };
        let text = moved(self.text())?;
        match &self.builtin {
            Some(name) => effects::write_copy(name, &text, &path)?,
            None => write(Output::create_new(&path), &text)?,
        }
        for state in self.past.iter_mut().chain(&mut self.future) {
            state.text = moved(&state.text).unwrap_or_else(|_| state.text.clone());
        }
        self.restore(State { text: text.clone(), ..self.state.clone() });
        (self.path, self.builtin, self.clash) = (path, None, None);
        (self.saved, self.is_on_disk) = (text, true);
        Ok(())
    }
}
