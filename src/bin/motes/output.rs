//! Files that are written whole or not at all.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// The temporary files that exist now, for Ctrl-C to remove.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C leave no unfinished file behind.
pub fn clean_up_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(std::fs::remove_file(draft)));
        std::process::exit(130)
    })?)
}

/// Prints a line. A reader that has gone away, as `head` does, is no error.
pub fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line on standard error, if that can be done.
pub fn remark(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// A file in the making. It takes the place of `path` only when it is complete.
pub struct Output {
    path: PathBuf,
    draft: NamedTempFile,
}

impl Output {
    /// Fails now, before any work is done, if `path` cannot be written.
    pub fn create(path: &Path) -> Result<Self> {
        ensure!(
            !path.is_dir(),
            "cannot write {}: it is a folder, so add a file name",
            path.display()
        );
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "cannot write {}: create the folder {} first",
            path.display(),
            folder.display()
        );
        let mut drafts = drafts();
        let draft = tempfile::Builder::new()
            .prefix(".motes-")
            .make_in(folder, |path| File::create_new(path));
        let draft = draft.with_context(|| format!("cannot write {}", path.display()))?;
        drafts.push(draft.path().to_owned());
        Ok(Self { path: path.to_owned(), draft })
    }

    /// Has `write` fill the file, and then puts it in place.
    pub fn finish(self, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
        let fill = || -> Result<()> {
            let mut writer = BufWriter::new(self.draft.as_file());
            write(&mut writer)?;
            Ok(writer.flush()?)
        };
        let complaint = || format!("cannot write {}", self.path.display());
        fill().with_context(complaint)?;
        drafts().retain(|draft| draft != self.draft.path());
        self.draft.persist(&self.path).map_err(|failure| failure.error).with_context(complaint)?;
        Ok(())
    }
}
