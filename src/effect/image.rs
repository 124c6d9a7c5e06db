//! Textures and their pixels.

use std::{path::PathBuf, sync::Arc};

use glam::{Vec2, Vec4};

use super::EffectError;

/// Pixels in linear light with straight alpha, row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Vec4>,
}

impl Image {
    /// An image whose pixel at column `x` and row `y` is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Vec4) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: places.map(|(x, y)| pixel(x, y)).collect() }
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
}

/// Where a texture's pixels come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Texture {
    /// 64×64 and white, with an alpha of `(1 − r²)²`.
    #[default]
    SoftDisc,
    /// Plain white.
    Square,
    /// A PNG, JPEG, TGA, HDR or EXR file.
    File(PathBuf),
    /// The host's own pixels.
    Pixels(Arc<Image>),
}

impl Texture {
    /// Reads or generates the pixels.
    pub fn load(&self) -> Result<Arc<Image>, EffectError> {
        Ok(match self {
            Self::SoftDisc => Arc::new(Image::from_fn(64, 64, |x, y| {
                let p = (Vec2::new(x as f32, y as f32) + 0.5) / 32.0 - 1.0;
                Vec4::ONE.with_w((1.0 - p.length_squared()).max(0.0).powi(2))
            })),
            Self::Square => Arc::new(Image::from_fn(1, 1, |_, _| Vec4::ONE)),
            Self::File(path) => return Err(EffectError(path.display().to_string())),
            Self::Pixels(image) => image.clone(),
        })
    }
}
