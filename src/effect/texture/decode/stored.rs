//! Pixels as a file holds them, and the way from there to linear light with straight alpha.

use glam::{Vec3, Vec4};
use image::DynamicImage;
use moxcms::ToneCurveEvaluator;

use crate::effect::{Alpha, Encoding, Image, srgb, texture::pixels::clamped};

/// The light for which a stored value stands.
pub enum Transfer {
    Srgb,
    Linear,
    /// The value to this power.
    Power(f32),
    Curve(Box<dyn ToneCurveEvaluator + Send + Sync>),
}

impl Transfer {
    /// A power near 2.2 is how a format with only a gamma says sRGB.
    pub fn gamma(power: f32) -> Option<Self> {
        match power {
            2.15..2.25 => Some(Self::Srgb),
            0.1..10.0 => Some(Self::Power(power)),
            _ => None,
        }
    }

    fn light(&self, value: f32) -> f32 {
        match self {
            Self::Srgb => srgb::decode(value),
            Self::Linear => value,
            Self::Power(power) => value.powf(*power),
            Self::Curve(curve) => curve.evaluate_value(value),
        }
    }
}

impl From<Encoding> for Transfer {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Srgb => Self::Srgb,
            Encoding::Linear => Self::Linear,
        }
    }
}

/// What a file says of its values.
#[derive(Default)]
pub struct Stated {
    /// Without one, whole numbers are sRGB and floats are linear.
    pub transfer: Option<Transfer>,
    pub premultiplied: bool,
    /// Whether premultiplying is done to the light, as for a GPU, or else to the encoded values,
    /// as in a paint program.
    pub multiplies_light: bool,
}

pub struct Stored {
    pub pixels: DynamicImage,
    pub stated: Stated,
}

impl Stored {
    /// The image, with `encoding` and `alpha` in place of what the file states.
    pub fn develop(self, encoding: Option<Encoding>, alpha: Option<Alpha>) -> Image {
        let Self { pixels, mut stated } = self;
        let transfer = encoding.map(Transfer::from).or(stated.transfer.take());
        match alpha {
            Some(Alpha::Straight) => stated.premultiplied = false,
            Some(Alpha::Premultiplied) => stated.premultiplied = true,
            _ => {}
        }
        let (width, height, color) = (pixels.width(), pixels.height(), pixels.color());
        let bits = color.bits_per_pixel() / u16::from(color.channel_count());
        if bits > 16 {
            let (floats, transfer) = (pixels.into_rgba32f(), transfer.unwrap_or(Transfer::Linear));
            return Image::from_fn(width, height, |x, y| {
                stated.straight(clamped(floats[(x, y)].0.into()), alpha, |v| transfer.light(v))
            });
        }
        let (white, transfer) = ((1 << bits) - 1, transfer.unwrap_or(Transfer::Srgb));
        let table: Vec<_> = (0..=white).map(|c| transfer.light(c as f32 / white as f32)).collect();
        let light = |value: f32| table[((value * white as f32 + 0.5) as usize).min(white)];
        let codes = pixels.into_rgba16();
        Image::from_fn(width, height, |x, y| {
            stated.straight(Vec4::from(codes[(x, y)].0.map(f32::from)) / 65535.0, alpha, light)
        })
    }
}

impl Stated {
    fn straight(&self, stored: Vec4, alpha: Option<Alpha>, decode: impl Fn(f32) -> f32) -> Vec4 {
        let (values, cover) = (stored.truncate(), stored.w);
        let pixel = if !self.premultiplied || alpha == Some(Alpha::Opaque) {
            values.map(decode).extend(cover)
        } else if self.multiplies_light || values.max_element() > cover || cover == 0.0 {
            unpremultiplied(values.map(decode), cover)
        } else {
            (values / cover).map(decode).extend(cover)
        };
        match alpha {
            Some(Alpha::Opaque) => pixel.with_w(1.0),
            Some(Alpha::Brightness) => {
                let light = pixel.truncate() * pixel.w;
                unpremultiplied(light, light.max_element().min(1.0))
            }
            _ => pixel,
        }
    }
}

/// Fire is often saved premultiplied, as light with no alpha at all. Straight alpha cannot say
/// that, so such a pixel gets too little alpha to see, with its light scaled to match.
fn unpremultiplied(light: Vec3, alpha: f32) -> Vec4 {
    let alpha = alpha.max(light.max_element().min(1.0) / 1024.0);
    if alpha > 0.0 { (light / alpha).extend(alpha) } else { Vec4::ZERO }
}
