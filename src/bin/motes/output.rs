//! Printing, and files that are written whole or not at all.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

/// Prints a line. A reader that has gone away, as `head` does, is no error.
pub fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line on standard error, if that can be done.
pub fn remark(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// The folders of drafts that exist now, for Ctrl-C to remove.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C leave no unfinished file behind.
pub fn clean_up_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        // The lock is held to the end, so that no other thread starts a draft or puts one in place.
        let drafts = drafts();
        for folder in drafts.iter() {
            // One file may yet appear in a folder while it is being emptied.
            _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
        }
        std::process::exit(130)
    })?)
}

/// A hidden folder for one draft, which goes when this does.
struct Drafts(PathBuf);

impl Drafts {
    fn new(parent: &Path) -> io::Result<Self> {
        let mut drafts = drafts();
        let folder = tempfile::Builder::new().prefix(".motes-").tempdir_in(parent)?.keep();
        drafts.push(folder.clone());
        Ok(Self(folder))
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        let mut drafts = drafts();
        _ = fs::remove_dir_all(&self.0);
        drafts.retain(|folder| *folder != self.0);
    }
}

/// How a finished draft gets to its place.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Replace,
    KeepExisting,
    /// Into a pipe or a device, which must not be replaced.
    Copy,
}

/// A file that is going to be written. Nothing is at its path until it is complete.
pub struct Output {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed.
    path: PathBuf,
    delivery: Delivery,
}

impl Output {
    /// Fails now, before any work is done, if `path` cannot be written.
    pub fn create(path: &Path) -> Result<Self> {
        Self::check(path).map_err(|error| explain(error, path))
    }

    /// The same, but it never replaces a file.
    pub fn create_new(path: &Path) -> Result<Self> {
        ensure!(!path.exists(), "{} exists already: name another file with --out", path.display());
        Ok(Self { delivery: Delivery::KeepExisting, ..Self::create(path)? })
    }

    fn check(name: &Path) -> Result<Self> {
        let is_folder = name.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!is_folder, "it is a folder, so add a file name");
        let folder = name.parent().context("give a file name")?;
        ensure!(
            Path::new(".").join(folder).is_dir(),
            "create the folder {} first",
            folder.display()
        );
        let (path, delivery) = match fs::metadata(name) {
            Ok(old) if old.is_file() => {
                ensure!(!old.permissions().readonly(), "it is read-only, so name another file");
                (fs::canonicalize(name)?, Delivery::Replace)
            }
            Ok(_) => (name.to_owned(), Delivery::Copy),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (std::path::absolute(name)?, Delivery::Replace)
            }
            Err(error) => return Err(error.into()),
        };
        let output = Self { name: name.to_owned(), path, delivery };
        output.start_draft()?;
        Ok(output)
    }

    fn start_draft(&self) -> io::Result<Drafts> {
        match self.path.parent() {
            // A rename is atomic only within one file system.
            Some(folder) if self.delivery != Delivery::Copy => Drafts::new(folder),
            _ => Drafts::new(&std::env::temp_dir()),
        }
    }

    /// Has `write` fill the file, and then puts it in place.
    pub fn finish(self, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
        self.finish_in(|folder| {
            let path = folder.join("draft");
            let file = File::create_new(&path)?;
            let mut writer = BufWriter::with_capacity(1 << 16, &file);
            write(&mut writer)?;
            writer.flush()?;
            // Some file systems tell of a full disk only now.
            file.sync_data()?;
            Ok(path)
        })
    }

    /// Has `make` leave the file in an empty folder and return its path, and then puts it in place.
    pub fn finish_in(self, make: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<()> {
        let finish = || {
            let folder = self.start_draft()?;
            Ok(self.deliver(make(&folder.0)?)?)
        };
        finish().map_err(|error| explain(error, &self.name))
    }

    fn deliver(&self, draft: PathBuf) -> io::Result<()> {
        if self.delivery == Delivery::Copy {
            return io::copy(&mut File::open(draft)?, &mut File::create(&self.path)?).map(drop);
        }
        let _uninterrupted = drafts();
        if self.delivery == Delivery::KeepExisting {
            return Ok(TempPath::try_from_path(draft)?.persist_noclobber(&self.path)?);
        }
        if let Ok(old) = fs::metadata(&self.path) {
            // Not every file system has permissions to keep.
            _ = fs::set_permissions(&draft, old.permissions());
        }
        fs::rename(draft, &self.path)
    }
}

/// Names the file and the remedy, unless it was the drawing that failed.
fn explain(error: anyhow::Error, path: &Path) -> anyhow::Error {
    if error.is::<motes::Error>() {
        return error;
    }
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>());
    let remedy = match cause.map(io::Error::kind) {
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
            "; free some space, or write to another disk"
        }
        Some(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
            "; choose a folder that you can write to"
        }
        _ => "",
    };
    anyhow!("cannot write {}: {error}{remedy}", path.display())
}
