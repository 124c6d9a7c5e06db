//! Printing, and files that are written whole or not at all.

mod claims;
mod kind;
mod place;

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

use self::place::{Place, Stream};
pub use self::{claims::Claims, kind::Kind};

/// Prints a line.
pub fn say(line: impl Display) -> Result<()> {
    despite_closed_pipe(writeln!(io::stdout(), "{line}")).context("cannot write to standard output")
}

/// A reader that has gone away, as `head` does, is no error.
fn despite_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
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

type Rescue = Box<dyn FnOnce() + Send>;

/// What saves the work that Ctrl-C would lose.
pub fn rescue() -> MutexGuard<'static, Option<Rescue>> {
    static RESCUE: Mutex<Option<Rescue>> = Mutex::new(None);
    RESCUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C leave no unfinished file behind.
pub fn clean_up_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        rescue().take().into_iter().for_each(|rescue| rescue());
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

/// A file that is going to be written. Nothing is at its path until it is complete.
#[derive(Clone)]
pub struct Output {
    /// As the user gave it.
    name: PathBuf,
    place: Place,
    replaces: bool,
}

impl Output {
    /// Fails now, before any work is done, if `path` cannot be written. What it may replace is for
    /// [`Claims`] to say.
    pub fn create(path: &Path) -> Result<Self> {
        let output = Self::locate(path)?;
        output.start_draft().map_err(|error| explain(error.into(), path))?;
        Ok(output)
    }

    /// The same, but it never replaces a file.
    pub fn create_new(path: &Path) -> Result<Self> {
        let is_stream = Place::of(path).is_ok_and(|place| place.stream.is_some());
        let is_free = is_stream || !path.exists();
        ensure!(is_free, "{} exists already: name another file with --out", path.display());
        Ok(Self { replaces: false, ..Self::create(path)? })
    }

    fn locate(name: &Path) -> Result<Self> {
        let check = || {
            let is_folder =
                name.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator);
            ensure!(!is_folder, "it is a folder, so add a file name");
            let folder = name.parent().context("give a file name")?;
            let has_folder = Path::new(".").join(folder).is_dir();
            ensure!(has_folder, "create the folder {} first", folder.display());
            let place = Place::of(name)?;
            let is_locked = fs::metadata(name).is_ok_and(|old| old.permissions().readonly());
            ensure!(place.stream.is_some() || !is_locked, "it is read-only, so name another file");
            Ok(Self { name: name.to_owned(), place, replaces: true })
        };
        check().map_err(|error| explain(error, name))
    }

    fn start_draft(&self) -> io::Result<Drafts> {
        match self.place.path.parent() {
            // A rename is atomic only within one file system.
            Some(folder) if self.place.stream.is_none() => Drafts::new(folder),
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
        let path = &self.place.path;
        if let Some(stream) = self.place.stream {
            // Opened anew, a standard stream would get an offset of its own and overwrite itself.
            let mut sink: Box<dyn Write> = match stream {
                Stream::Stdout => Box::new(io::stdout()),
                Stream::Stderr => Box::new(io::stderr()),
                Stream::Open | Stream::Pipe => Box::new(File::options().append(true).open(path)?),
            };
            let copied = io::copy(&mut File::open(draft)?, &mut sink);
            return despite_closed_pipe(copied.and_then(|_| sink.flush()));
        }
        let _uninterrupted = drafts();
        if !self.replaces {
            return Ok(TempPath::try_from_path(draft)?.persist_noclobber(path)?);
        }
        if let Ok(old) = fs::metadata(path) {
            // Not every file system has permissions to keep.
            _ = fs::set_permissions(&draft, old.permissions());
        }
        fs::rename(draft, path)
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
