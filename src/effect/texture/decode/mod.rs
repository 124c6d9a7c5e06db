//! Image files to linear light with straight alpha. The contents tell the format.

mod dds;
mod ending;
mod exr;
mod ktx2;
mod picture;
mod stated;
mod stored;
#[cfg(test)]
mod tests;
mod texels;
mod tiff;

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek},
    path::Path,
};

use image::{ImageFormat, metadata::Orientation};

use self::stored::Stored;
use super::{Channels, Image, ImageFile, pixels::check_size};
use crate::effect::{disk, disk::Decoded, error::Fault, identify::identify};

const FORMATS: &str = "PNG, JPEG, TGA, BMP, TIFF, WebP, GIF, DDS, KTX2, HDR or EXR";

/// A file, or its contents in memory.
trait Bytes: Read + Seek {}

impl<T: Read + Seek> Bytes for T {}

type Input = BufReader<Box<dyn Bytes>>;

/// A file of which only the header has been read.
struct Opened {
    /// The width and height, the right way up.
    size: (u32, u32),
    read: Box<dyn FnOnce() -> Decoded<Stored>>,
}

impl Opened {
    /// For pixels that are stored `width` by `height`, and are then to be turned.
    fn turned(
        (width, height): (u32, u32),
        turn: Orientation,
        read: impl FnOnce() -> Decoded<Stored> + 'static,
    ) -> Self {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};

        let sideways = matches!(turn, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let read = move || {
            let mut stored = read()?;
            stored.pixels.apply_orientation(turn);
            Ok(stored)
        };
        Self {
            size: if sideways { (height, width) } else { (width, height) },
            read: Box::new(read),
        }
    }
}

#[derive(Clone, Copy)]
enum Format {
    Picture(ImageFormat),
    Dds,
    Ktx2,
    Exr,
}

/// The width and height, the right way up, from the header alone.
pub fn size(path: &Path) -> Result<(u32, u32), Fault> {
    Ok(open(path)?.1.size)
}

pub fn pixels(file: &ImageFile, channels: Channels) -> Result<Image, Fault> {
    develop(file, channels, open(&file.path)?)
}

/// Each pixel's red as it is stored, with no curve: whole numbers from 0 to 1, and floats of any sign.
pub fn numbers(path: &Path) -> Result<Vec<f32>, Fault> {
    let (format, opened) = open(path)?;
    Ok((opened.read)().map_err(|cause| format.refusal(path, cause))?.reds())
}

/// Of a colour image that lies within another file. Its path only names it.
#[cfg(feature = "gltf")]
pub fn embedded(file: &ImageFile, bytes: Vec<u8>) -> Result<Image, Fault> {
    develop(file, Channels::Color, open_bytes(&file.path, Ok(std::io::Cursor::new(bytes)))?)
}

fn develop(
    file: &ImageFile,
    channels: Channels,
    (format, opened): (Format, Opened),
) -> Result<Image, Fault> {
    let stored = (opened.read)().map_err(|cause| format.refusal(&file.path, cause))?;
    Ok(stored.develop(file.encoding, file.alpha, channels))
}

fn open(path: &Path) -> Result<(Format, Opened), Fault> {
    open_bytes(path, File::open(path))
}

fn open_bytes(
    path: &Path,
    bytes: std::io::Result<impl Bytes + 'static>,
) -> Result<(Format, Opened), Fault> {
    let missing = |error| disk::missing(path, error);
    let mut input = Input::new(Box::new(bytes.map_err(missing)?));
    let head = input.fill_buf().map_err(missing)?;
    let format = Format::of(head).ok_or_else(|| foreign(path, head))?;
    let opened = match format {
        Format::Picture(ImageFormat::Tiff) => tiff::open(input),
        Format::Picture(format) => picture::open(input, format),
        Format::Dds => dds::open(input),
        Format::Ktx2 => ktx2::open(input),
        Format::Exr => exr::open(input),
    };
    let opened = opened.map_err(|cause| format.refusal(path, cause))?;
    check_size(opened.size.0, opened.size.1)?;
    Ok((format, opened))
}

impl Format {
    fn of(head: &[u8]) -> Option<Self> {
        match (image::guess_format(head), head) {
            (Ok(ImageFormat::Dds), _) => Some(Self::Dds),
            (Ok(ImageFormat::OpenExr), _) => Some(Self::Exr),
            (Ok(format), _) if format.reading_enabled() => Some(Self::Picture(format)),
            _ if head.starts_with(&::ktx2::MAGIC) => Some(Self::Ktx2),
            // BigTIFF.
            (_, [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..]) => {
                Some(Self::Picture(ImageFormat::Tiff))
            }
            // TGA has no signature, but only these kinds of palette and image.
            (_, [_, 1, 1 | 9, ..] | [_, 0 | 1, 2 | 3 | 10 | 11, ..]) => {
                Some(Self::Picture(ImageFormat::Tga))
            }
            _ => None,
        }
    }

    fn refusal(self, path: &Path, cause: Box<dyn std::error::Error>) -> Fault {
        let cause = if ending::was_passed(&*cause) { "it is cut short".into() } else { cause };
        let name = match self {
            Self::Picture(format) => format!("{format:?}").to_uppercase(),
            Self::Dds => "DDS".into(),
            Self::Ktx2 => "KTX2".into(),
            Self::Exr => "EXR".into(),
        };
        Fault::new(format!("cannot read the {name} file {}: {cause}", path.display()))
            .help("if it is damaged, fetch it again; otherwise export it as PNG or EXR")
    }
}

/// The refusal of a file in none of the formats.
fn foreign(path: &Path, head: &[u8]) -> Fault {
    let is_text = head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    let unknown = if is_text { "text, and not an image" } else { "in no known image format" };
    let (what, remedy) = identify(head).unwrap_or((unknown.into(), None));
    disk::unreadable(path, format!("it is {what}"))
        .help(remedy.map_or(format!("export the picture as {FORMATS}"), String::from))
}

/// Refuses a DDS or KTX2 file that holds more than one picture and its smaller sizes.
fn require_flat(is_cube: bool, depth: u32, layers: u32) -> Decoded<()> {
    let what = match (is_cube, depth, layers) {
        (true, ..) => "a cube map",
        (_, 2.., _) => "a volume",
        (.., 2..) => "an array of textures",
        _ => return Ok(()),
    };
    Err(format!("it is {what}, and a texture is one flat picture").into())
}
