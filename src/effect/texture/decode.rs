//! Image files to linear light with straight alpha.

use std::{fmt::Display, path::Path};

use glam::Vec4;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, metadata::Orientation,
};

use super::{
    Image,
    pixels::{check_size, clamped},
};
use crate::effect::error::Fault;

/// The width and height, the right way up, from the header alone.
pub fn size(path: &Path) -> Result<(u32, u32), Fault> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};

    let (decoder, orientation) = open(path)?;
    let (width, height) = decoder.dimensions();
    let sideways = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if sideways { (height, width) } else { (width, height) })
}

pub fn pixels(path: &Path) -> Result<Image, Fault> {
    let (decoder, orientation) = open(path)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(|error| broken(path, error))?;
    image.apply_orientation(orientation);
    let (width, height) = (image.width(), image.height());
    Ok(match image.color().bytes_per_pixel() / image.color().channel_count() {
        1 => Image::from_srgba(width, height, &image.into_rgba8(), u8::MAX),
        2 => Image::from_srgba(width, height, &image.into_rgba16(), u16::MAX),
        _ => {
            let floats = image.into_rgba32f();
            Image::from_fn(width, height, |x, y| unpremultiplied(clamped(floats[(x, y)].0.into())))
        }
    })
}

fn open(path: &Path) -> Result<(impl ImageDecoder, Orientation), Fault> {
    let missing = |error| unreadable(path, error).help("paths are relative to the effect file");
    let mut reader = ImageReader::open(path).map_err(missing)?;
    // Contents outrank the extension, and TGA is the one format without a signature.
    reader.set_format(ImageFormat::Tga);
    let reader = reader.with_guessed_format().map_err(|error| broken(path, error))?;
    let mut decoder = reader.into_decoder().map_err(|error| match error {
        ImageError::Unsupported(_) => broken(path, "its format is not supported"),
        error => broken(path, error),
    })?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().map_err(|error| broken(path, error))?;
    Ok((decoder, orientation))
}

fn unreadable(path: &Path, cause: impl Display) -> Fault {
    Fault::new(format!("cannot read {}: {cause}", path.display()))
}

fn broken(path: &Path, cause: impl Display) -> Fault {
    unreadable(path, cause).help("a texture must be a whole PNG, JPEG, TGA, HDR or EXR file")
}

/// EXR is premultiplied, and fire is often saved as light with no alpha at all. Straight alpha
/// cannot say that, so such a pixel gets too little alpha to see, with its light scaled to match.
fn unpremultiplied(pixel: Vec4) -> Vec4 {
    let light = pixel.truncate();
    let alpha = pixel.w.max(light.max_element().min(1.0) / 1024.0);
    if alpha > 0.0 { (light / alpha).extend(alpha) } else { Vec4::ZERO }
}
