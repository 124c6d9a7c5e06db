//! A level's texels, as `shaders/include/texture.glsl` decodes them.
//!
//! An 8-bit image's level takes 8 bits a channel wherever that keeps its light. Where it does not,
//! as when shrinking leaves alphas below the first step, that level alone takes 16.

use std::{array, sync::LazyLock};

use glam::{DVec4, Vec4};
use half::{
    bf16, f16,
    slice::{HalfBitsSliceExt, HalfFloatSliceExt},
};

use super::plane::{Plane, keeps_light};
use crate::effect::srgb;

/// The share by which 8 bits may change a frame's total, which is as much as a bfloat16 may.
const LIGHT_ERROR: f64 = 1.0 / 256.0;
/// The noise that they may add, as a share of the level's root mean square.
const NOISE: f64 = 0.02;

static SRGB: LazyLock<SrgbCodes> = LazyLock::new(SrgbCodes::new);

/// Rounds light to the nearest of the 8-bit codes.
struct SrgbCodes {
    light: [f32; 256],
    /// Halfway to the next.
    ends: [f32; 256],
    /// The code at the start of each bin of light, which is narrower than any code's range.
    firsts: [u8; Self::BINS + 1],
}

impl SrgbCodes {
    const BINS: usize = 4096;

    fn new() -> Self {
        let light: [f32; 256] = array::from_fn(|code| srgb::decode(code as f32 / 255.0));
        let ends =
            array::from_fn(|code| light[code].midpoint(*light.get(code + 1).unwrap_or(&f32::MAX)));
        let first = |bin| ends.partition_point(|&end| end <= bin as f32 / Self::BINS as f32) as u8;
        Self { light, ends, firsts: array::from_fn(first) }
    }

    /// The code, and what it stands for.
    #[inline]
    fn round(&self, light: f32) -> (u8, f32) {
        let first = self.firsts[((light * Self::BINS as f32) as u16 as usize).min(Self::BINS)];
        let code = first + u8::from(light >= self.ends[usize::from(first)]);
        (code, self.light[usize::from(code)])
    }
}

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
    /// The most in each channel, before or after any rounding to 8 bits.
    pub peak: Vec4,
}

/// Takes a level frame by frame, in 16 bits, in 8, or in both until it knows whether 8 will do.
pub struct Encoder {
    content: Content,
    wide: Option<Wide>,
    narrow: Option<Narrow>,
    /// The most in each channel, before any rounding.
    peak: Vec4,
}

struct Wide {
    bytes: Vec<u8>,
    /// Whether 16 bits hold a half float, or else a bfloat16.
    half_floats: bool,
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
        let wide = Some(Wide { bytes: Vec::new(), half_floats });
        Self { content, wide, narrow: tries_8_bits.then(Narrow::default), peak: Vec4::ZERO }
    }

    /// With no 16 bits to fall back on.
    pub fn narrow(content: Content) -> Self {
        Self { wide: None, ..Self::new(content, false, true) }
    }

    pub fn add_frame(&mut self, plane: &Plane) {
        let Self { content, wide, narrow, peak } = self;
        let (mut found, mut exact) = (DVec4::ZERO, DVec4::ZERO);
        content.for_each_row(plane, |texels| {
            *peak = texels.iter().copied().fold(*peak, Vec4::max);
            wide.iter_mut().for_each(|wide| wide.add_row(texels));
            if let Some(narrow) = narrow {
                let totals = narrow.add_row(*content, texels).map(|total| total.as_dvec4());
                (found, exact) = (found + totals[0], exact + totals[1]);
            }
        });
        if let Some(narrow) = narrow {
            narrow.found.push(found);
            narrow.exact.push(exact);
        }
    }

    /// `None` if it has only 8 bits, and they will not do.
    pub fn finish(self) -> Option<Texels> {
        match self.narrow.filter(Narrow::is_faithful) {
            Some(Narrow { bytes, peak, .. }) => {
                Some(Texels { bytes, is_8_bit: true, peak: peak.max(self.peak) })
            }
            None => Some(Texels { bytes: self.wide?.bytes, is_8_bit: false, peak: self.peak }),
        }
    }
}

/// Makes `bytes` longer by so many texels, and returns those.
fn extended<const N: usize>(bytes: &mut Vec<u8>, texels: usize) -> &mut [[u8; N]] {
    let start = bytes.len();
    bytes.resize(start + N * texels, 0);
    bytes[start..].as_chunks_mut().0
}

impl Wide {
    fn add_row(&mut self, texels: &[Vec4]) {
        /// The channels that are converted at once.
        const BATCH: usize = 256;
        let channels: &[f32] = bytemuck::cast_slice(texels);
        let mut words = [0_u16; BATCH];
        for batch in channels.chunks(BATCH) {
            let words = &mut words[..batch.len()];
            if self.half_floats {
                words.reinterpret_cast_mut::<f16>().convert_from_f32_slice(batch);
            } else {
                words.reinterpret_cast_mut::<bf16>().convert_from_f32_slice(batch);
            }
            self.bytes.extend_from_slice(bytemuck::cast_slice(words));
        }
    }
}

impl Narrow {
    /// Returns its total as it is rounded, and as it was.
    fn add_row(&mut self, content: Content, texels: &[Vec4]) -> [Vec4; 2] {
        let ([mut found, mut exact, mut noise, mut signal], srgb) = ([Vec4::ZERO; 4], &*SRGB);
        for (codes, &texel) in extended(&mut self.bytes, texels.len()).iter_mut().zip(texels) {
            let rounded;
            (*codes, rounded) = content.round(texel, srgb);
            self.peak = self.peak.max(rounded);
            (found, exact) = (found + rounded, exact + texel);
            noise += (rounded - texel) * (rounded - texel);
            signal += texel * texel;
        }
        self.noise += noise.as_dvec4();
        self.signal += signal.as_dvec4();
        [found, exact]
    }

    fn is_faithful(&self) -> bool {
        keeps_light(&self.found, &self.exact, LIGHT_ERROR)
            && keeps_light(&[self.signal + self.noise], &[self.signal], NOISE * NOISE)
    }
}

impl Content {
    fn for_each_row(self, plane: &Plane, mut take: impl FnMut(&[Vec4])) {
        if self == Self::Color {
            return plane.for_each_row(|_, row| take(row));
        }
        // Each row's lower half is the upper half of the next.
        let (mut texels, mut room) = (vec![Vec4::ZERO; plane.size.x as usize], Vec::new());
        for y in 0..=plane.size.y {
            let below = plane.row(y % plane.size.y, &mut room);
            let pairs = below.iter().zip(below[1..].iter().chain(below));
            for (texel, (left, right)) in texels.iter_mut().zip(pairs) {
                *texel = Vec4::new(texel.z, texel.w, left.w, right.w);
            }
            if y > 0 {
                take(&texels);
            }
        }
    }

    /// The nearest codes, and what they stand for.
    #[inline]
    fn round(self, texel: Vec4, srgb: &SrgbCodes) -> ([u8; 4], Vec4) {
        let linear = |value: f32| {
            let code = (value * 255.0 + 0.5) as u8;
            (code, f32::from(code) / 255.0)
        };
        let [r, g, b, a] = match self {
            Self::Mask => [linear(texel.x), linear(texel.y), linear(texel.z), linear(texel.w)],
            Self::Color => {
                [srgb.round(texel.x), srgb.round(texel.y), srgb.round(texel.z), linear(texel.w)]
            }
        };
        ([r.0, g.0, b.0, a.0], Vec4::new(r.1, g.1, b.1, a.1))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_takes_the_nearest_srgb_code() {
        for light in (0..=40_000).map(|step| (step as f32 / 36_000.0).powi(2)) {
            let (code, rounded) = SRGB.round(light);
            let least = SRGB.light.iter().map(|it| (it - light).abs()).fold(f32::MAX, f32::min);
            assert_eq!(rounded, srgb::decode(f32::from(code) / 255.0));
            assert!((rounded - light).abs() <= least + 1e-7 * light, "{light}");
        }
    }
}
