//! Turns a film into each kind of product.

use std::io::Write;

use anyhow::Result;
use motes::{
    glam::{UVec2, Vec4, uvec2},
    headless::{Format, Picture},
};

use super::{Film, Product};
use crate::output::Output;

/// Each GIF frame's palette is fitted to about this many of its pixels.
const PALETTE_SAMPLES: usize = 50_000;

pub fn write(film: &mut Film, product: &Product, output: Output) -> Result<()> {
    match *product {
        Product::Still(format) => {
            let mut output = Some(output);
            let take = |picture| output.take().map_or(Ok(()), |to| save(&picture, format, to));
            film.develop(|_, picture| Ok(picture), take)
        }
        Product::Sequence(ref pattern, format) => film.develop(
            |frame, picture| save(&picture, format, Output::create(&pattern.path(frame))?),
            Ok,
        ),
        Product::Sheet(grid, format) => save(&sheet(film, grid)?, format, output),
        Product::Apng => output.finish(|file| apng(film, file)),
        Product::Gif => output.finish(|file| gif(film, file)),
    }
}

fn save(picture: &Picture, format: Format, output: Output) -> Result<()> {
    output.finish(|file| Ok(picture.write(file, format)?))
}

/// The frames row by row from the top left, as a flipbook reads them.
fn sheet(film: &mut Film, grid: UVec2) -> Result<Picture> {
    let cell = film.renderer().size();
    let size = grid * cell;
    let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
    let first = film.frames.start;
    film.develop(
        |frame, picture| Ok((frame - first, picture)),
        |(index, picture)| {
            let corner = uvec2(index % grid.x, index / grid.x) * cell;
            for (y, row) in (corner.y..).zip(picture.pixels.chunks(cell.x as usize)) {
                pixels[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
            Ok(())
        },
    )?;
    Ok(Picture { size, pixels })
}

fn apng(film: &mut Film, file: impl Write) -> Result<()> {
    let size = film.renderer().size();
    let mut encoder = png::Encoder::new(file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(film.frames.len() as u32, 0)?;
    // A delay is a ratio of two 16-bit numbers.
    let scale = (f64::from(u16::MAX) / film.fps).min(1000.0).floor();
    encoder.set_frame_delay(scale as u16, (scale * film.fps).round() as u16)?;
    let mut writer = encoder.write_header().map_err(png_cause)?;
    film.develop(
        |_, picture| Ok(picture.to_srgb8()),
        |texels| writer.write_image_data(texels.as_flattened()).map_err(png_cause),
    )?;
    writer.finish().map_err(png_cause)
}

/// This error does not give a failed write as its source, and the remedy depends on that.
fn png_cause(error: png::EncodingError) -> anyhow::Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => other.into(),
    }
}

fn gif(film: &mut Film, file: impl Write) -> Result<()> {
    let ([width, height], fps) = (film.renderer().size().as_u16vec2().into(), film.fps);
    let mut encoder = gif::Encoder::new(file, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second. Rounding the clock, and not each one, keeps the pace.
    let clock = |frame: u32| (f64::from(frame) * 100.0 / fps).round();
    film.develop(
        |number, picture| {
            let mut texels = picture.to_srgb8_over_black();
            let stride = (texels.len() / PALETTE_SAMPLES).clamp(1, 30) as i32;
            let mut frame =
                gif::Frame::from_rgba_speed(width, height, texels.as_flattened_mut(), stride);
            frame.delay = (clock(number + 1) - clock(number)) as u16;
            frame.make_lzw_pre_encoded();
            Ok(frame)
        },
        |frame| Ok(encoder.write_lzw_pre_encoded_frame(&frame)?),
    )?;
    encoder.into_inner()?;
    Ok(())
}
