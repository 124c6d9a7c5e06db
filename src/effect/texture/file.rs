//! A texture's file, and what its user may know better than the file does.

use std::path::PathBuf;

use serde::Deserialize;

use crate::effect::names::named;

/// An image file, and how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ImageFile {
    /// Where it is. In an effect file, relative to that.
    #[serde(rename = "file", deserialize_with = "crate::effect::disk::deserialize_path")]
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

named!(Encoding, "encoding", { Srgb => "srgb", Linear => "linear" });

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

named!(Alpha, "kind of alpha", {
    Straight => "straight",
    Premultiplied => "premultiplied",
    Brightness => "brightness",
    Opaque => "opaque",
});
