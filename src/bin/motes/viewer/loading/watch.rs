//! Notices when files are saved.
//!
//! It watches their folders, since many editors save by renaming a new file over the old.

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEvent, DebouncedEventBatch, DebouncedEventKind,
    Debouncer, new_debouncer_opt,
    notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode},
};

/// A file counts as saved once it has kept still for this long, as a half-written one would not.
const STILLNESS: Duration = Duration::from_millis(60);

type Files = Arc<Mutex<BTreeSet<PathBuf>>>;

pub struct Watch {
    debouncer: Debouncer<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    files: Files,
}

fn lock(files: &Files) -> MutexGuard<'_, BTreeSet<PathBuf>> {
    files.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    /// `on_save` is called on another thread.
    pub fn new(on_save: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let files = Files::default();
        let watched = files.clone();
        let handle = move |events: DebounceEventResult| {
            let is_saved = |event: &DebouncedEvent| {
                // A folder that has just been made may hold a file already.
                let is_watched = lock(&watched).iter().any(|file| file.starts_with(&event.path));
                is_watched && event.kind == DebouncedEventKind::Any
            };
            match events {
                Ok(DebouncedEventBatch::Events(events)) if !events.iter().any(is_saved) => {}
                // Any that were lost may have been saves.
                _ => on_save(),
            }
        };
        // Loading opens each file, which must not count as a change.
        let changes = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(STILLNESS).with_notify_config(changes);
        Ok(Self { debouncer: new_debouncer_opt(config, handle)?, folders: BTreeSet::new(), files })
    }

    /// Watches `files` too. They need not exist yet.
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) -> notify::Result<()> {
        // A link may be replaced, or what it leads to may be saved.
        for file in files.into_iter().flat_map(|file| [file.canonicalize(), path::absolute(file)]) {
            let Some((folder, file)) = file.ok().as_deref().and_then(locate) else { continue };
            lock(&self.files).insert(file);
            // Even one that is known may have been made anew since.
            self.debouncer.watcher().watch(&folder, RecursiveMode::NonRecursive)?;
            self.folders.insert(folder);
        }
        Ok(())
    }

    /// Watches `files` alone.
    pub fn set(&mut self, files: impl IntoIterator<Item = PathBuf>) -> notify::Result<()> {
        let earlier = std::mem::take(&mut self.folders);
        lock(&self.files).clear();
        let added = self.add(files);
        // A folder that has gone is no longer watched anyway.
        earlier.difference(&self.folders).for_each(|it| _ = self.debouncer.watcher().unwatch(it));
        added
    }
}

/// The nearest folder of `file` that exists, and the file, both as events will name them.
fn locate(file: &Path) -> Option<(PathBuf, PathBuf)> {
    file.ancestors().skip(1).find_map(|folder| {
        let real = folder.canonicalize().ok()?;
        Some((real.clone(), real.join(file.strip_prefix(folder).ok()?)))
    })
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::mpsc};

    use super::*;

    /// Only a test that has failed waits this long.
    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn each_way_of_saving_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let notices = |name, save: &dyn Fn()| {
            let (saved, saves) = mpsc::channel();
            let mut watch = Watch::new(move || _ = saved.send(())).unwrap();
            watch.set([path(name)]).unwrap();
            save();
            saves.recv_timeout(PATIENCE).is_ok()
        };
        let write = |name| fs::write(path(name), name).unwrap();
        assert!(notices("a.toml", &|| write("a.toml")));
        write("draft");
        assert!(notices("a.toml", &|| fs::rename(path("draft"), path("a.toml")).unwrap()));
        assert!(notices("lib/b.glsl", &|| fs::create_dir(path("lib")).unwrap()));
        #[cfg(unix)]
        {
            write("lib/b.glsl");
            std::os::unix::fs::symlink("lib/b.glsl", path("link")).unwrap();
            assert!(notices("link", &|| write("lib/b.glsl")));
        }
    }
}
