//! Pixels in memory.

use std::sync::OnceLock;

use glam::{Vec3, Vec4};

use crate::effect::{EffectError, error::Fault, limits, srgb};

/// Pixels in linear light with straight alpha, row by row from the top left.
///
/// Light is from 0 to [`limits::LIGHT`], and alpha from 0 to 1.
#[derive(Clone, Debug)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Vec4>,
    is_opaque: OnceLock<bool>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        // Emitters often share one large image.
        std::ptr::eq(self, other) || (self.width == other.width && self.pixels == other.pixels)
    }
}

impl Image {
    /// An image whose pixel at column `x` and row `y` is `pixel(x, y)`.
    ///
    /// A channel beyond its range is clamped, and a NaN becomes 0.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Vec4) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| clamped(pixel(x, y))));
        }
        Self { width, height, pixels, is_opaque: OnceLock::new() }
    }

    /// An image from four bytes a pixel: red, green and blue in sRGB, then straight alpha.
    pub fn from_srgba8(width: u32, height: u32, bytes: &[u8]) -> Result<Self, EffectError> {
        check_size(width, height)?;
        let (needed, given) = (width as usize * height as usize * 4, bytes.len());
        if given != needed {
            let message = format!("{width}×{height} RGBA pixels are {needed} bytes, not {given}");
            return Err(Fault::new(message).into());
        }
        let share = |code: u8| f32::from(code) / 255.0;
        let light: [f32; 256] = std::array::from_fn(|code| srgb::decode(share(code as u8)));
        let pixels = bytes.as_chunks().0.iter().map(|&[r, g, b, a]| {
            Vec3::from([r, g, b].map(|code| light[usize::from(code)])).extend(share(a))
        });
        Ok(Self { width, height, pixels: pixels.collect(), is_opaque: OnceLock::new() })
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All the pixels.
    pub fn pixels(&self) -> &[Vec4] {
        &self.pixels
    }

    pub(in crate::effect) fn is_opaque(&self) -> bool {
        *self.is_opaque.get_or_init(|| self.pixels.iter().all(|pixel| pixel.w == 1.0))
    }
}

pub(super) fn clamped(pixel: Vec4) -> Vec4 {
    let most = Vec3::splat(limits::LIGHT as f32).extend(1.0);
    Vec4::select(pixel.cmpgt(Vec4::ZERO), pixel.min(most), Vec4::ZERO)
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(u32, u32), Fault> {
    let most = limits::TEXTURE_EDGE;
    if width.min(height) == 0 || width.max(height) > most {
        return Err(Fault::new(format!("the texture is {width}×{height} pixels"))
            .help(format!("resize it so that each edge is from 1 to {most}")));
    }
    Ok((width, height))
}
