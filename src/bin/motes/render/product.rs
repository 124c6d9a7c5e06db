//! What a file name and the flags ask for, and whether it can be made.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use motes::{
    effect::limits,
    glam::UVec2,
    headless::{Format, Renderer},
};

use super::{Args, DEFAULT_FRAMES};
use crate::{Misuse, output::Kind};

/// Players take a delay of under 2 hundredths of a second for a mistake, and slow the GIF down.
const MAX_GIF_FPS: f64 = 50.0;

pub enum Product {
    Still(Format),
    Sequence(Pattern, Format),
    /// With its columns and rows.
    Sheet(UVec2, Format),
    Apng,
    Gif,
}

impl Product {
    pub fn of(path: &Path, has_frames: bool, sheet: Option<UVec2>) -> Result<Self, Misuse> {
        let refuse = |why| Err(Misuse(format!("cannot write {}: {why}", path.display())));
        let ends_with = |name| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
        match (Format::of(path).ok(), Pattern::of(path), sheet) {
            (Some(format), None, Some(grid)) => Ok(Self::Sheet(grid, format)),
            (_, _, Some(_)) => refuse("a sheet is one .png, .tga or .exr file"),
            (Some(format), Some(pattern), _) => Ok(Self::Sequence(pattern, format)),
            (None, Some(_), _) => refuse("numbered files end with .png, .exr, .tga or .jpg"),
            (Some(format), ..) if !has_frames => Ok(Self::Still(format)),
            (Some(Format::Png), ..) => Ok(Self::Apng),
            (Some(_), ..) => refuse("it holds one frame, so put #### in its name to number them"),
            _ if ends_with("apng") => Ok(Self::Apng),
            _ if ends_with("gif") => Ok(Self::Gif),
            _ => refuse("end its name with .png, .exr, .tga, .jpg, .gif or .apng"),
        }
    }

    /// The format of its files, if each holds one picture.
    pub fn format(&self) -> Option<Format> {
        match *self {
            Self::Still(format) | Self::Sequence(_, format) | Self::Sheet(_, format) => {
                Some(format)
            }
            Self::Apng | Self::Gif => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match *self {
            Self::Still(format) | Self::Sequence(_, format) | Self::Sheet(_, format) => {
                format.into()
            }
            Self::Apng => Kind::PNG,
            Self::Gif => Kind::GIF,
        }
    }

    pub fn default_frames(&self) -> Range<u32> {
        match self {
            Self::Still(_) => 0..1,
            Self::Sheet(grid, _) => 0..grid.element_product(),
            _ => DEFAULT_FRAMES,
        }
    }

    /// Refuses what its format cannot hold, and what is past a limit.
    pub fn check(&self, args: &Args, frames: &Range<u32>, fps: f64) -> Result<(), Misuse> {
        let count = frames.end - frames.start;
        let is_opaque = matches!(self, Self::Gif) || self.format() == Some(Format::Jpeg);
        let (seconds, edge) = (Renderer::MAX_SECONDS, limits::TEXTURE_EDGE);
        Err(Misuse(match *self {
            _ if args.transparent && is_opaque => {
                "GIF and JPEG have no alpha channel: use .png, .apng or .exr with --transparent"
                    .into()
            }
            Self::Sheet(..) if is_opaque => {
                "JPEG has no alpha channel, which a sheet needs: use .png, .tga or .exr".into()
            }
            _ if args.half_float && self.format() != Some(Format::Exr) => {
                "--half-float is for .exr files".into()
            }
            _ if (args.depth || args.velocity) && self.format() != Some(Format::Exr) => {
                "only .exr files have channels for --depth and --velocity".into()
            }
            _ if args.first_frame.is_some() && !matches!(self, Self::Sequence(..)) => {
                "--first-frame numbers files, so put #### in the name".into()
            }
            Self::Sheet(..)
                if 2 * args.flipbook.padding() >= args.scene.resolution.min_element() =>
            {
                "the padding leaves nothing of a cell: lower --padding, or raise --resolution"
                    .into()
            }
            _ if f64::from(count - 1) / fps > seconds => {
                format!("one run covers at most {seconds} s: split it with --frames FIRST-LAST")
            }
            Self::Gif if fps > MAX_GIF_FPS => {
                format!(
                    "a GIF plays at most {MAX_GIF_FPS} frames a second: lower --fps, or use .apng"
                )
            }
            Self::Sheet(grid, _) if count > grid.element_product() => {
                format!("{count} frames do not fit in {}x{} cells: enlarge --sheet", grid.x, grid.y)
            }
            Self::Sheet(grid, _) if (grid * args.scene.resolution).max_element() > edge => {
                format!("a sheet is at most {edge} pixels each way: lower the cells' --resolution")
            }
            _ => return Ok(()),
        }))
    }
}

/// A path with a place for a number in its file name: `####`, or `%04d`.
pub struct Pattern {
    path: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices(['#', '%']).find_map(|(start, _)| {
            let (before, rest) = name.split_at(start);
            let (digits, after) = match rest.strip_prefix('%') {
                Some(rest) => {
                    let (width, after) = rest.split_once('d')?;
                    (if width.is_empty() { 1 } else { width.parse::<u8>().ok()?.into() }, after)
                }
                None => {
                    let after = rest.trim_start_matches('#');
                    (rest.len() - after.len(), after)
                }
            };
            // In `take#2.png` and `50%done.png` the marks are just part of the name.
            (!after.starts_with(char::is_alphanumeric)).then(|| Self {
                path: path.to_owned(),
                before: before.to_owned(),
                digits,
                after: after.to_owned(),
            })
        })
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        let Self { path, before, digits, after } = self;
        path.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_goes_where_the_file_name_has_a_place_for_it() {
        let seventh = |name| Pattern::of(Path::new(name)).map(|pattern| pattern.path(7));
        for (name, numbered) in [
            ("#/a_###.png", "#/a_007.png"),
            ("a.%04d.exr", "a.0007.exr"),
            ("take#2-%d.png", "take#2-7.png"),
        ] {
            assert_eq!(seventh(name), Some(numbered.into()));
        }
        for name in ["a.png", "take#2.png", "50%done.png", "100%.png", "##/a.png"] {
            assert_eq!(seventh(name), None);
        }
    }
}
