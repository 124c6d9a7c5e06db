//! Where a path leads, however it is spelt.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// What is written to where it stands, and never replaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
    /// A device, or another descriptor that the shell has opened.
    Open,
    /// A named pipe, whose reader leaves when the first writer does.
    Pipe,
}

#[derive(Clone)]
pub struct Place {
    /// Absolute, with links followed, even those to a file that is not there yet.
    pub path: PathBuf,
    pub stream: Option<Stream>,
}

impl Place {
    pub fn of(name: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(name)?;
        for _ in 0..MAX_LINKS {
            let (Some(folder), Some(file)) = (path.parent(), path.file_name()) else { break };
            let folder = fs::canonicalize(folder)?;
            let stream = holds_descriptors(&folder).then_some(match file.to_str() {
                Some("1") => Stream::Stdout,
                Some("2") => Stream::Stderr,
                _ => Stream::Open,
            });
            path = folder.join(file);
            match fs::read_link(&path) {
                _ if stream.is_some() => return fs::metadata(&path).map(|_| Self { path, stream }),
                Ok(target) => path = folder.join(target),
                Err(_) => break,
            }
        }
        let stream = match fs::metadata(&path) {
            Ok(old) if old.is_file() => redirected_to(&path),
            Ok(old) => Some(if is_pipe(&old) { Stream::Pipe } else { Stream::Open }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(Self { path, stream })
    }

    /// Equal for two spellings of a file that is not there yet.
    pub fn key(&self) -> PathBuf {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        if ignores_case {
            self.path.to_string_lossy().to_lowercase().into()
        } else {
            self.path.clone()
        }
    }

    /// Whether it takes one output after another, and loses none.
    pub fn can_be_shared(&self) -> bool {
        self.stream.is_some_and(|stream| stream != Stream::Pipe)
    }
}

/// Whether two paths lead to one existing file. A pipe is never opened, since that would block.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn holds_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// The standard stream that the shell has pointed at this file, if any.
fn redirected_to(file: &Path) -> Option<Stream> {
    let file = Handle::from_path(file).ok()?;
    let streams = [(Handle::stdout(), Stream::Stdout), (Handle::stderr(), Stream::Stderr)];
    streams.into_iter().find_map(|(handle, stream)| (handle.ok()? == file).then_some(stream))
}

#[cfg(unix)]
fn is_pipe(file: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}
