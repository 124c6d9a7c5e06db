//! Pictures as image files.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use glam::UVec2;
use image::{
    ExtendedColorType as Color, ImageEncoder, ImageError,
    codecs::{jpeg::JpegEncoder, png::PngEncoder, tga::TgaEncoder},
};

use super::{Exr, Picture};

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
    /// As for a PNG, but always with alpha, and not compressed.
    Tga,
}

impl Format {
    /// The format that the extension of `path` names, in either case.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            Some("tga") => Ok(Self::Tga),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            _ => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!(
                    "cannot write {}: end its name with .png, .exr, .tga or .jpg",
                    path.display()
                ),
            )),
        }
    }

    /// Encodes four bytes a pixel as they are, row by row from the top left, and flushes `writer`.
    /// A JPEG drops their alpha, and an EXR cannot hold them.
    pub fn write_bytes(
        self,
        mut writer: impl Write,
        size: UVec2,
        texels: &[[u8; 4]],
    ) -> io::Result<()> {
        if texels.len() != size.as_usizevec2().element_product() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the texels do not fill the size",
            ));
        }
        let ([width, height], bytes) = (size.into(), texels.as_flattened());
        let written = match self {
            Self::Png if texels.iter().all(|texel| texel[3] == u8::MAX) => PngEncoder::new(
                &mut writer,
            )
            .write_image(&without_alpha(texels), width, height, Color::Rgb8),
            Self::Png => {
                PngEncoder::new(&mut writer).write_image(bytes, width, height, Color::Rgba8)
            }
            Self::Tga => TgaEncoder::new(&mut writer).disable_rle().write_image(
                bytes,
                width,
                height,
                Color::Rgba8,
            ),
            Self::Jpeg => JpegEncoder::new_with_quality(&mut writer, JPEG_QUALITY).write_image(
                &without_alpha(texels),
                width,
                height,
                Color::Rgb8,
            ),
            Self::Exr => {
                return Err(io::Error::new(io::ErrorKind::InvalidInput, "an EXR holds floats"));
            }
        };
        written.map_err(|error| match error {
            ImageError::IoError(error) => error,
            other => io::Error::other(other),
        })?;
        writer.flush()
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
    pub fn write(&self, writer: impl Write, format: Format) -> io::Result<()> {
        match format {
            Format::Exr => self.write_exr(writer, &Exr::default()),
            Format::Jpeg => format.write_bytes(writer, self.size, &self.to_srgb8_over_black()),
            Format::Png | Format::Tga => format.write_bytes(writer, self.size, &self.to_srgb8()),
        }
    }
}

fn without_alpha(texels: &[[u8; 4]]) -> Vec<u8> {
    texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened()
}
