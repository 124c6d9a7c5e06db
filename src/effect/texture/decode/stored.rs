//! Pixels as a file holds them, and the way from there to linear light with straight alpha.

use glam::Vec4;
use image::{DynamicImage, Rgba};
use moxcms::ToneCurveEvaluator;

use crate::effect::{
    Alpha, BlockFormat, Channels, Codec, Encoding, Image, srgb,
    texture::{
        Compressed,
        alpha::AlphaRule,
        pixels::{Bytes, clamped},
    },
};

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
    /// See [`AlphaRule`].
    pub multiplies_light: bool,
}

pub struct Stored {
    pub pixels: DynamicImage,
    pub stated: Stated,
    /// Those of `pixels`, where a GPU could sample them as they are.
    pub blocks: Option<Blocks>,
}

/// A block-compressed picture.
pub struct Blocks {
    pub codec: Codec,
    pub largest: Vec<u8>,
    /// Each smaller level's pixels and blocks.
    pub mips: Vec<(DynamicImage, Vec<u8>)>,
}

impl Stored {
    pub fn plain(pixels: DynamicImage, stated: Stated) -> Self {
        Self { pixels, stated, blocks: None }
    }

    pub fn reds(&self) -> Vec<f32> {
        fn first<T: Copy + Into<f32>>(all: &[T], channels: usize, white: f32) -> Vec<f32> {
            all.iter().step_by(channels).map(|&value| value.into() / white).collect()
        }
        let (bytes, channels) =
            (self.pixels.as_bytes(), self.pixels.color().channel_count().into());
        match bits(&self.pixels) {
            8 => first(bytes, channels, 255.0),
            16 => first::<u16>(bytemuck::cast_slice(bytes), channels, 65535.0),
            _ => first::<f32>(bytemuck::cast_slice(bytes), channels, 1.0),
        }
    }

    /// The image, with `encoding` and `alpha` in place of what the file states.
    pub fn develop(
        self,
        encoding: Option<Encoding>,
        alpha: Option<Alpha>,
        channels: Channels,
    ) -> Image {
        let Self { pixels, mut stated, mut blocks } = self;
        if channels != Channels::Color {
            // Paint programs label whatever they save as a picture.
            stated = Stated { transfer: Some(Transfer::Linear), ..Stated::default() };
            blocks = blocks
                .filter(|_| channels == Channels::Data && alpha != Some(Alpha::Premultiplied));
        }
        let usual = if bits(&pixels) > 16 { Transfer::Linear } else { Transfer::Srgb };
        let transfer = encoding.map(Transfer::from).or(stated.transfer).unwrap_or(usual);
        let premultiplied = match alpha {
            Some(Alpha::Straight) => false,
            Some(Alpha::Premultiplied) => true,
            _ => stated.premultiplied,
        };
        let rule =
            AlphaRule { asked: alpha, premultiplied, multiplies_light: stated.multiplies_light };

        let develop = |pixels| {
            let mut image = developed(pixels, &transfer, rule);
            image.channels = channels;
            image
        };
        let image = develop(pixels);
        let Some(Blocks { codec, largest, mips }) = blocks else { return image };
        let Some(format) = block_format(codec, &transfer, alpha) else { return image };
        let with_blocks = |mut image: Image, blocks, mips| {
            image.compressed = Some(Box::new(Compressed { format, premultiplied, blocks, mips }));
            image
        };
        let mip = |(pixels, blocks)| with_blocks(develop(pixels), blocks, Vec::new());
        with_blocks(image, largest, mips.into_iter().map(mip).collect())
    }
}

/// The format in which a sampler gives what the blocks are meant to, if there is one.
fn block_format(codec: Codec, transfer: &Transfer, alpha: Option<Alpha>) -> Option<BlockFormat> {
    let is_srgb = match transfer {
        Transfer::Linear => false,
        Transfer::Srgb if !matches!(codec, Codec::Bc4 | Codec::Bc5 | Codec::Bc6) => true,
        _ => return None,
    };
    let keeps_alpha = !matches!(alpha, Some(Alpha::Brightness | Alpha::Opaque));
    keeps_alpha.then_some(BlockFormat { codec, is_srgb })
}

/// In each channel.
fn bits(pixels: &DynamicImage) -> u16 {
    pixels.color().bits_per_pixel() / u16::from(pixels.color().channel_count())
}

/// `to` is generic, and so is optimised with this crate. `into_rgba8` and its like are built with
/// `image`, which is left unoptimised.
fn developed(pixels: DynamicImage, transfer: &Transfer, alpha: AlphaRule) -> Image {
    let (width, height) = (pixels.width(), pixels.height());
    match bits(&pixels) {
        8 => {
            let light = std::array::from_fn(|code| transfer.light(code as f32 / 255.0));
            let codes = match pixels {
                DynamicImage::ImageRgba8(same) => same.into_raw(),
                other => other.to::<Rgba<u8>>().into_raw(),
            };
            Image::from_bytes(width, height, Bytes { codes, light, alpha })
        }
        16 => {
            let table =
                Vec::from_iter((0..=u16::MAX).map(|c| transfer.light(f32::from(c) / 65535.0)));
            let light = |value: f32| table[usize::from((value * 65535.0 + 0.5) as u16)];
            let codes = match pixels {
                DynamicImage::ImageRgba16(same) => same,
                other => other.to::<Rgba<u16>>(),
            };
            Image::from_fn(width, height, |x, y| {
                alpha.straight(Vec4::from(codes[(x, y)].0.map(f32::from)) / 65535.0, light)
            })
        }
        _ => {
            let floats = match pixels {
                DynamicImage::ImageRgba32F(same) => same,
                other => other.to::<Rgba<f32>>(),
            };
            Image::from_fn(width, height, |x, y| {
                alpha.straight(clamped(floats[(x, y)].0.into()), |value| transfer.light(value))
            })
        }
    }
}
