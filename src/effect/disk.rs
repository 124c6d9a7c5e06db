//! What the readers of an effect's files share: their paths, and the words for one that is refused.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, de::Error};

use super::error::Fault;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
pub const BACKSLASH_ADVICE: &str =
    r"`\` starts an escape between double quotes, so write a path with `/` or in single quotes";

/// The error completes "cannot read this file: …".
#[cfg(any(feature = "images", feature = "ply"))]
pub type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

/// A path as an effect file writes it, with either kind of slash.
pub fn parse_path<E: Error>(text: &str) -> Result<PathBuf, E> {
    if text.contains(char::is_control) {
        return Err(E::custom(BACKSLASH_ADVICE));
    }
    Ok(text.replace('\\', "/").into())
}

pub fn deserialize_path<'de, D: Deserializer<'de>>(input: D) -> Result<PathBuf, D::Error> {
    parse_path(&String::deserialize(input)?)
}

/// Without any `.` or doubled slash, so that two spellings of it are equal.
pub fn resolve(base_dir: &Path, path: impl AsRef<Path>) -> PathBuf {
    base_dir.join(path).components().collect()
}

pub fn each_once<'a>(files: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut files = Vec::from_iter(files);
    files.sort();
    files.dedup();
    files
}

/// All of a file of up to `most` bytes. Of a longer one, just enough to tell that it is.
pub fn read_within(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn refuse_utf16(path: &Path, text: &[u8]) -> Result<(), Fault> {
    match text {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'\t'..=b'~', 0, _, 0, ..] => {
            Err(unreadable(path, "it is UTF-16").help("save it as UTF-8 text"))
        }
        _ => Ok(()),
    }
}

pub fn unreadable(path: &Path, cause: impl Display) -> Fault {
    Fault::new(format!("cannot read {}: {cause}", path.display()))
}

/// For a file that an effect names, and that cannot be opened.
pub fn missing(path: &Path, cause: impl Display) -> Fault {
    unreadable(path, cause).help("paths are relative to the effect file")
}
