//! Pictures as image files.

use std::{
    fs::File,
    io::{self, BufWriter, Cursor, Write},
    path::Path,
};

use image::{
    ExtendedColorType as Color, ImageEncoder, ImageError,
    codecs::{jpeg::JpegEncoder, openexr::OpenExrEncoder, png::PngEncoder},
};

use super::Picture;

const JPEG_QUALITY: u8 = 92;

/// A kind of file that holds one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// [8-bit sRGB](Picture::to_srgb8), with straight alpha unless the picture is opaque.
    Png,
    /// The pixels as they are: linear, premultiplied, in 32-bit floats.
    Exr,
    /// 8-bit sRGB, over black.
    Jpeg,
}

impl Format {
    /// The format that the extension of `path` names, in either case.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            _ => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("cannot write {}: end its name with .png, .exr or .jpg", path.display()),
            )),
        }
    }
}

impl Picture {
    /// Writes a file, whole or not at all, in the [`Format`] that its extension names.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let format = Format::of(path)?;
        let folder = path.parent().unwrap_or(path);
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        self.write(BufWriter::new(&mut draft), format)?;
        draft.persist(path)?;
        Ok(())
    }

    /// Encodes the picture into `writer`, and flushes it.
    pub fn write(&self, mut writer: impl Write, format: Format) -> io::Result<()> {
        let [width, height] = self.size.into();
        let written = match format {
            Format::Png => {
                let texels = self.to_srgb8();
                let encoder = PngEncoder::new(&mut writer);
                if texels.iter().all(|texel| texel[3] == u8::MAX) {
                    encoder.write_image(&without_alpha(&texels), width, height, Color::Rgb8)
                } else {
                    encoder.write_image(texels.as_flattened(), width, height, Color::Rgba8)
                }
            }
            Format::Exr => {
                // This encoder seeks, and would pass a failed write off as a fault in the format.
                let (bytes, mut file) = (bytemuck::cast_slice(&self.pixels), Vec::new());
                let encoder = OpenExrEncoder::new(Cursor::new(&mut file));
                let encoded = encoder.write_image(bytes, width, height, Color::Rgba32F);
                encoded.and_then(|()| Ok(writer.write_all(&file)?))
            }
            Format::Jpeg => {
                let bytes = without_alpha(&self.to_srgb8_over_black());
                let encoder = JpegEncoder::new_with_quality(&mut writer, JPEG_QUALITY);
                encoder.write_image(&bytes, width, height, Color::Rgb8)
            }
        };
        written.map_err(|error| match error {
            ImageError::IoError(error) => error,
            other => io::Error::other(other),
        })?;
        writer.flush()
    }
}

fn without_alpha(texels: &[[u8; 4]]) -> Vec<u8> {
    texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened()
}
