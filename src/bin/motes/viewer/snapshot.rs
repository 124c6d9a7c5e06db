//! Screenshots, and the names of the files that the viewer saves.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ash::vk;
use motes::glam::UVec2;

use crate::output::Output;

/// The first of `fire-1.png`, `fire-2.png` and so on that is not there yet.
pub fn free_path(folder: &Path, source: &str, extension: &str) -> PathBuf {
    let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    let mut paths = (1_u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Saves a window's pixels, which are sRGB already.
pub fn save(path: &Path, pixels: &[[u8; 4]], size: UVec2, format: vk::Format) -> Result<()> {
    let order = if format == vk::Format::B8G8R8A8_SRGB { [2, 1, 0] } else { [0, 1, 2] };
    let rgb: Vec<_> = pixels.iter().map(|pixel| order.map(|channel| pixel[channel])).collect();
    Output::create_new(path)?.finish(|file| {
        let mut encoder = png::Encoder::new(file, size.x, size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgb.as_flattened())?;
        Ok(writer.finish()?)
    })
}
