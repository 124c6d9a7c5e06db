//! Files of code: which of them may be read, and their text however it was saved.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{Home, Origin, limits};
use crate::effect::{
    disk::{read_within, refuse_utf16, unreadable},
    error::Fault,
    identify::identify,
};

/// The text of one file.
#[cfg_attr(not(feature = "user-code"), expect(dead_code, reason = "only its hash is needed"))]
pub(super) struct Source {
    /// Within the effect's folder, with `/` between its parts.
    pub name: String,
    /// As messages show it.
    pub path: PathBuf,
    /// With no byte order mark, and `\n` for the end of a line.
    pub text: String,
}

impl Source {
    /// The code's own file.
    pub fn of(origin: &Origin) -> Result<Self, Fault> {
        let name = origin.source_name()?;
        match &origin.home {
            Home::Folder(folder) => Self::read(folder, &name),
            Home::Text(text) => Self::new(&name, origin.name.clone(), text.as_bytes()),
        }
    }

    /// The file in `folder` whose name has come from [`confine`].
    pub fn read(folder: &Path, name: &str) -> Result<Self, Fault> {
        let path = folder.join(name);
        let failed = |error: io::Error| unreadable(&path, error);
        let real = path.canonicalize().map_err(failed)?;
        if !real.starts_with(Path::new(".").join(folder).canonicalize().map_err(failed)?) {
            let fault = unreadable(&path, "a symbolic link leads out of the effect's folder");
            return Err(fault.help(STAY_INSIDE));
        }
        // Opening a pipe would wait for ever.
        if !real.is_file() {
            return Err(unreadable(&path, "it is not a file"));
        }
        let bytes = read_within(&real, limits::CODE_BYTES).map_err(failed)?;
        Self::new(name, path, &bytes)
    }

    fn new(name: &str, path: PathBuf, bytes: &[u8]) -> Result<Self, Fault> {
        refuse_utf16(&path, bytes)?;
        // Code can start as some binary formats do.
        let is_binary = bytes.contains(&0);
        let known = identify(bytes).filter(|_| is_binary || bytes.starts_with(b"version "));
        if is_binary || known.is_some() {
            let (what, remedy) = known.unwrap_or(("not text".into(), None));
            let fault = unreadable(&path, format!("it is {what}"));
            return Err(fault.help(remedy.unwrap_or("code is GLSL source text")));
        }
        check_length(bytes.len()).map_err(|fault| unreadable(&path, fault))?;
        // Comments may be in any 8-bit encoding.
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name: name.into(), path, text })
    }

    /// It is the same for a checkout with other line ends.
    pub fn hash(&self) -> u64 {
        xxh3_64(self.text.as_bytes())
    }
}

const STAY_INSIDE: &str = "keep code in the effect's folder or below it, and name it from there";

pub(super) fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::CODE_BYTES {
        let most = limits::CODE_BYTES >> 10;
        return Err(Fault::new(format!("code is at most {most} KiB, with all that it includes")));
    }
    Ok(())
}

/// The plain name of a path from the effect's folder, unless it leaves that.
pub(super) fn confine(path: &Path) -> Result<String, Fault> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::Normal(part) => parts.push(part.to_string_lossy()),
            Component::ParentDir if !parts.is_empty() => _ = parts.pop(),
            Component::ParentDir => {
                return Err(unreadable(path, "it is outside the effect's folder").help(STAY_INSIDE));
            }
            _ => return Err(unreadable(path, "it is an absolute path").help(STAY_INSIDE)),
        }
    }
    Ok(parts.join("/"))
}
