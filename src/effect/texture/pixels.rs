//! Pixels in memory.

use std::sync::OnceLock;

use glam::{UVec2, Vec3, Vec4, uvec2};

use super::{Channels, Compressed, alpha::AlphaRule};
use crate::effect::{EffectError, error::Fault, limits, srgb};

/// Pixels in linear light with straight alpha, row by row from the top left.
///
/// Light is from 0 to [`limits::LIGHT`], and alpha from 0 to 1. An image that is made from 8-bit
/// pixels keeps them as they are, here and on the GPU.
#[derive(Clone, Debug)]
pub struct Image {
    width: u32,
    height: u32,
    bytes: Option<Box<Bytes>>,
    /// Beside `bytes`, only once they have been asked for.
    floats: OnceLock<Vec<Vec4>>,
    pub(crate) compressed: Option<Box<Compressed>>,
    pub(crate) channels: Channels,
    is_opaque: OnceLock<bool>,
    is_white: OnceLock<bool>,
}

/// Four bytes a pixel, and what they stand for.
#[derive(Clone, Debug)]
pub(super) struct Bytes {
    pub codes: Vec<u8>,
    /// The light of each code of red, green or blue.
    pub light: [f32; 256],
    pub alpha: AlphaRule,
}

impl Bytes {
    #[inline]
    fn pixel(&self, codes: [u8; 4]) -> Vec4 {
        if !self.alpha.is_straight() {
            return self.straightened(codes);
        }
        let ([r, g, b, a], light) = (codes, &self.light);
        Vec4::new(light[r as usize], light[g as usize], light[b as usize], a as f32 / 255.0)
    }

    fn straightened(&self, codes: [u8; 4]) -> Vec4 {
        let stored = Vec4::from(codes.map(f32::from)) / 255.0;
        let light = |value: f32| self.light[usize::from((value * 255.0 + 0.5) as u8)];
        clamped(self.alpha.straight(stored, light))
    }

    fn all(&self) -> &[[u8; 4]] {
        self.codes.as_chunks().0
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        // Emitters often share one large image.
        std::ptr::eq(self, other)
            || (self.channels == other.channels
                && self.size() == other.size()
                && self.iter().eq(other.iter()))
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
        Self::new(width, height, None, pixels.into())
    }

    /// An image from four bytes a pixel: red, green and blue in sRGB, then straight alpha.
    pub fn from_srgba8(width: u32, height: u32, bytes: &[u8]) -> Result<Self, EffectError> {
        check_size(width, height)?;
        let (needed, given) = (width as usize * height as usize * 4, bytes.len());
        if given != needed {
            let message = format!("{width}×{height} RGBA pixels are {needed} bytes, not {given}");
            return Err(Fault::new(message).into());
        }
        let light = std::array::from_fn(|code| srgb::decode(code as f32 / 255.0));
        let bytes = Bytes { codes: bytes.into(), light, alpha: AlphaRule::default() };
        Ok(Self::from_bytes(width, height, bytes))
    }

    pub(super) fn from_bytes(width: u32, height: u32, mut bytes: Bytes) -> Self {
        bytes.light = bytes.light.map(|light| clamped(Vec4::splat(light)).x);
        Self::new(width, height, Some(Box::new(bytes)), OnceLock::new())
    }

    fn new(
        width: u32,
        height: u32,
        bytes: Option<Box<Bytes>>,
        floats: OnceLock<Vec<Vec4>>,
    ) -> Self {
        let (compressed, channels, is_opaque, is_white) = Default::default();
        Self { width, height, bytes, floats, compressed, channels, is_opaque, is_white }
    }

    /// A copy whose channels stand for something else. Bytes that are data have no curve.
    pub(crate) fn read_as(&self, channels: Channels) -> Self {
        let mut copy =
            Self { channels, compressed: None, is_white: OnceLock::new(), ..self.clone() };
        if let (Some(bytes), Channels::Data | Channels::Scalar) = (&mut copy.bytes, channels) {
            bytes.light = std::array::from_fn(|code| code as f32 / 255.0);
            copy.floats.take();
        }
        copy
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixel at column `x` and row `y`.
    ///
    /// # Panics
    ///
    /// If that lies outside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Vec4 {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the image");
        self.at(y as usize * self.width as usize + x as usize)
    }

    /// All the pixels. An 8-bit image keeps them as floats too from then on, which
    /// [`pixel`](Self::pixel) spares it.
    pub fn pixels(&self) -> &[Vec4] {
        self.floats.get_or_init(|| self.iter().collect())
    }

    pub(crate) fn size(&self) -> UVec2 {
        uvec2(self.width, self.height)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Vec4> {
        (0..self.width as usize * self.height as usize).map(|index| self.at(index))
    }

    /// Fills `row` with what `take` makes of each pixel from `start` on.
    pub(crate) fn read_row(&self, start: UVec2, row: &mut [Vec4], take: impl Fn(Vec4) -> Vec4) {
        let first = start.y as usize * self.width as usize + start.x as usize;
        let row = row.iter_mut();
        match &self.bytes {
            Some(it) => {
                row.zip(&it.all()[first..]).for_each(|(to, &from)| *to = take(it.pixel(from)))
            }
            None => row.zip(&self.pixels()[first..]).for_each(|(to, &from)| *to = take(from)),
        }
    }

    /// Whether it may be stored in bytes, whose red, green and blue are sRGB.
    pub(crate) fn is_8_bit(&self) -> bool {
        self.bytes.is_some() && self.channels != Channels::Data
    }

    pub(crate) fn is_opaque(&self) -> bool {
        *self.is_opaque.get_or_init(|| self.iter().all(|pixel| pixel.w == 1.0))
    }

    /// Whether its picture is all in its alpha. Paint programs leave any colour where that is 0.
    pub(crate) fn is_white(&self) -> bool {
        let is_white = |pixel: Vec4| pixel.w == 0.0 || pixel.truncate().min_element() > 0.999;
        *self.is_white.get_or_init(|| self.iter().all(is_white))
    }

    #[inline]
    fn at(&self, index: usize) -> Vec4 {
        self.bytes.as_ref().map_or_else(|| self.pixels()[index], |it| it.pixel(it.all()[index]))
    }
}

#[inline]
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
