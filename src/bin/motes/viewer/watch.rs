//! Notices when files are saved.
//!
//! It asks after a handful of paths, and so follows whatever an editor does to save: writing in
//! place, renaming over the file, or going through a link or a network mount.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let about = path.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

#[derive(Default)]
pub struct Watch {
    files: BTreeMap<PathBuf, Stamp>,
    is_changing: bool,
}

impl Watch {
    /// Call it before reading the file, so that no save falls between the two.
    pub fn add(&mut self, path: &Path) {
        self.files.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// Whether a file has changed and then kept still since the last call, as a half-written one
    /// would not.
    pub fn was_saved(&mut self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.files {
            has_changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        std::mem::replace(&mut self.is_changing, has_changed) && !has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_in_several_writes_counts_once_when_it_is_over() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut watch) = (folder.path().join("effect.toml"), Watch::default());
        watch.add(&path);
        for text in ["", "[[emit", "[[emitter]]"] {
            std::fs::write(&path, text).unwrap();
            assert!(!watch.was_saved());
        }
        assert_eq!([watch.was_saved(), watch.was_saved()], [true, false]);
    }
}
