//! A texture's file, and what its user may know better than the file does.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de::Error};

pub(in crate::effect) const BACKSLASH_ADVICE: &str =
    r"`\` starts an escape between double quotes, so write a path with `/` or in single quotes";

/// An image file, and how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ImageFile {
    /// Where it is. In an effect file, relative to that.
    #[serde(rename = "file", deserialize_with = "path")]
    pub path: PathBuf,
    /// Overrides what the file states.
    pub encoding: Option<Encoding>,
    /// Overrides what the file states.
    pub alpha: Option<Alpha>,
}

impl ImageFile {
    /// The file at `path`, read as it states.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), encoding: None, alpha: None }
    }
}

/// How a file's red, green and blue stand for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// By the sRGB curve.
    Srgb,
    /// In proportion.
    Linear,
}

/// Where a file's alpha comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Its alpha channel, of which the colours are independent.
    Straight,
    /// Its alpha channel, by which the colours have been multiplied.
    Premultiplied,
    /// The brightest channel of a sprite on black. Over black, it looks as the file does.
    Brightness,
    /// Nowhere: every pixel is opaque.
    Opaque,
}

/// A path as an effect file writes it, with either kind of slash.
pub(in crate::effect) fn parse_path<E: Error>(text: &str) -> Result<PathBuf, E> {
    if text.contains(char::is_control) {
        return Err(E::custom(BACKSLASH_ADVICE));
    }
    Ok(text.replace('\\', "/").into())
}

fn path<'de, D: Deserializer<'de>>(input: D) -> Result<PathBuf, D::Error> {
    parse_path(&String::deserialize(input)?)
}
