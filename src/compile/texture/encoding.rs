//! A level's texels, as `shaders/include/texture.glsl` decodes them.
//!
//! An 8-bit image's level takes 8 bits a channel wherever that keeps its light. Where it does not,
//! as when shrinking leaves alphas below the first step, that level alone takes 16.

use std::sync::LazyLock;

use glam::{DVec4, Vec4};
use half::{bf16, f16};

use super::plane::{Plane, keeps_light};
use crate::effect::srgb;

/// The share by which 8 bits may change a frame's total, which is as much as a bfloat16 may.
const LIGHT_ERROR: f64 = 1.0 / 256.0;
/// The noise that they may add, as a share of the level's root mean square.
const NOISE: f64 = 0.02;

/// The light of each sRGB code.
static SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| srgb::decode(code as f32 / 255.0)));

/// What a texel holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// The alphas of four neighbouring pixels, which wrap around, so that one fetch filters it.
    Mask,
    /// A premultiplied colour, which in 8 bits is sRGB.
    Color,
}

/// One level of every frame, one frame after another.
pub struct Texels {
    pub bytes: Vec<u8>,
    pub is_8_bit: bool,
    /// The most that rounding to 8 bits has left in each channel.
    pub rounded_peak: Vec4,
}

/// Takes a level frame by frame.
pub struct Encoder {
    content: Content,
    /// Whether 16 bits hold a half float, or else a bfloat16.
    half_floats: bool,
    wide: Vec<u8>,
    narrow: Option<Narrow>,
}

/// The level in 8 bits, and how far that is from the truth.
#[derive(Default)]
struct Narrow {
    bytes: Vec<u8>,
    peak: Vec4,
    /// Each frame's total.
    found: Vec<DVec4>,
    exact: Vec<DVec4>,
    /// Sums of squares.
    noise: DVec4,
    signal: DVec4,
}

impl Encoder {
    pub fn new(content: Content, half_floats: bool, tries_8_bits: bool) -> Self {
        Self { content, half_floats, wide: Vec::new(), narrow: tries_8_bits.then(Narrow::default) }
    }

    pub fn add_frame(&mut self, plane: &Plane) {
        let content = self.content;
        let texels = || {
            let row = move |y| (0..plane.size.x).map(move |x| content.texel(plane, x, y));
            (0..plane.size.y).flat_map(row)
        };
        let half_floats = self.half_floats;
        let bits =
            |v| if half_floats { f16::from_f32(v).to_bits() } else { bf16::from_f32(v).to_bits() };
        self.wide.reserve(8 * plane.pixels.len());
        texels()
            .for_each(|texel| self.wide.extend(bytemuck::bytes_of(&texel.to_array().map(bits))));

        let Some(narrow) = &mut self.narrow else { return };
        let (mut found, mut exact) = (DVec4::ZERO, DVec4::ZERO);
        narrow.bytes.reserve(4 * plane.pixels.len());
        texels().for_each(|texel| {
            let (codes, rounded) = content.round(texel);
            narrow.bytes.extend(codes);
            narrow.peak = narrow.peak.max(rounded);
            let (rounded, texel) = (rounded.as_dvec4(), texel.as_dvec4());
            (found, exact) = (found + rounded, exact + texel);
            narrow.noise += (rounded - texel) * (rounded - texel);
            narrow.signal += texel * texel;
        });
        narrow.found.push(found);
        narrow.exact.push(exact);
    }

    pub fn finish(self) -> Texels {
        match self.narrow.filter(Narrow::is_faithful) {
            Some(Narrow { bytes, peak, .. }) => {
                Texels { bytes, is_8_bit: true, rounded_peak: peak }
            }
            None => Texels { bytes: self.wide, is_8_bit: false, rounded_peak: Vec4::ZERO },
        }
    }
}

impl Narrow {
    fn is_faithful(&self) -> bool {
        keeps_light(&self.found, &self.exact, LIGHT_ERROR)
            && keeps_light(&[self.signal + self.noise], &[self.signal], NOISE * NOISE)
    }
}

impl Content {
    fn texel(self, plane: &Plane, x: u32, y: u32) -> Vec4 {
        match self {
            Self::Color => plane.pixel(x, y),
            Self::Mask => [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
                .map(|(x, y)| plane.pixel(x % plane.size.x, y % plane.size.y).w)
                .into(),
        }
    }

    /// The nearest codes, and what they stand for.
    fn round(self, texel: Vec4) -> ([u8; 4], Vec4) {
        let mut codes = texel.to_array().map(|value| (value * 255.0 + 0.5) as u8);
        let mut rounded = Vec4::from(codes.map(f32::from)) / 255.0;
        if self == Self::Color {
            let table = &*SRGB;
            for channel in 0..3 {
                let light = texel[channel];
                let above = 1 + table[1..255].partition_point(|&step| step < light);
                let code = above - usize::from(light - table[above - 1] < table[above] - light);
                (codes[channel], rounded[channel]) = (code as u8, table[code]);
            }
        }
        (codes, rounded)
    }
}

/// Whether half floats would show no worse than bfloat16s, for a texture with this `mean` whose
/// light is multiplied by `gain`.
///
/// They reach beyond `limits::LIGHT`, and are the finer down to 2⁻¹⁷. Below that they are out by up
/// to 2⁻²⁵, which must be within 0.4% of each channel's mean, and far too dark to see.
pub fn suits_half_floats(mean: Vec4, gain: f32) -> bool {
    const FAINT: f32 = 1.0 / (1 << 17) as f32;
    /// The error is then a tenth of the darkest step of 8-bit sRGB.
    const MOST_GAIN: f32 = 1024.0;
    gain <= MOST_GAIN && (mean.cmpeq(Vec4::ZERO) | mean.cmpge(Vec4::splat(FAINT))).all()
}
