//! Turns a film into each kind of product.

use std::io::Write;

use anyhow::Result;
use motes::headless::{Exr, Format};

use super::{Args, Film, Product, film::Shot};
use crate::output::Output;

/// Each GIF frame's palette is fitted to about this many of its pixels.
const PALETTE_SAMPLES: usize = 50_000;

/// Of any product but a sheet.
pub fn write(film: &mut Film, product: &Product, args: &Args, output: Output) -> Result<()> {
    let fps = film.reel.fps;
    let save = |shot: &Shot, format, fps, output: Output| {
        let (depths, velocities) =
            (args.depth.then(|| shot.depths()), args.velocity.then(|| shot.velocities()));
        let mut channels = Vec::from_iter(depths.iter().map(|depths| ("Z", &depths[..])));
        channels
            .extend(velocities.iter().flat_map(|[u, v]| [("forward.u", &u[..]), ("forward.v", v)]));
        let exr = Exr { half: args.half_float, fps, channels: &channels };
        output.finish(|file| match format {
            Format::Exr => Ok(shot.picture.write_exr(file, &exr)?),
            _ => Ok(shot.picture.write(file, format)?),
        })
    };
    match *product {
        Product::Sequence(ref pattern, format) => film.develop(
            |shot| {
                save(
                    &shot,
                    format,
                    Some(fps),
                    Output::create(&pattern.path(args.number(shot.frame)))?,
                )
            },
            Ok,
        ),
        Product::Still(format) | Product::Sheet(_, format) => {
            let (mut output, fps) = (Some(output), args.fps.or(args.velocity.then_some(fps)));
            film.develop(Ok, |shot| output.take().map_or(Ok(()), |to| save(&shot, format, fps, to)))
        }
        Product::Apng => output.finish(|file| apng(film, file)),
        Product::Gif => output.finish(|file| gif(film, file)),
    }
}

fn apng(film: &mut Film, file: impl Write) -> Result<()> {
    let size = film.renderer().size();
    let mut encoder = png::Encoder::new(file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(film.reel.frames.len() as u32, 0)?;
    // A delay is a ratio of two 16-bit numbers.
    let scale = (f64::from(u16::MAX) / film.reel.fps).min(1000.0).floor();
    encoder.set_frame_delay(scale as u16, (scale * film.reel.fps).round() as u16)?;
    let mut writer = encoder.write_header().map_err(png_cause)?;
    film.develop(
        |shot| Ok(shot.picture.to_srgb8()),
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
    let ([width, height], fps) = (film.renderer().size().as_u16vec2().into(), film.reel.fps);
    let mut encoder = gif::Encoder::new(file, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second. Rounding the clock, and not each one, keeps the pace.
    let clock = |frame: u32| (f64::from(frame) * 100.0 / fps).round();
    film.develop(
        |Shot { frame: number, picture, .. }| {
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
