//! The layouts in which GPUs take texels, which DDS, KTX2 and some TIFF files share.

use std::io::Read;

use glam::UVec2;
use half::f16;
use image::{DynamicImage, ImageBuffer, Pixel, Rgba};

use super::{
    Decoded,
    stored::{Blocks, Stated, Stored},
};
use crate::effect::{Codec, halved};

#[derive(Clone, Copy)]
pub enum Layout {
    /// Whole numbers in so many little-endian bytes, with a mask each for red, green, blue and
    /// alpha. Grey has one mask three times, and alpha alone is white.
    Packed(usize, [u64; 4]),
    /// So many channels of 16-bit floats.
    Half(usize),
    /// So many channels of 32-bit floats.
    Float(usize),
    /// Red and green in 11-bit floats, and blue in a 10-bit one.
    SmallFloats,
    /// Three 9-bit mantissas with one exponent.
    SharedExponent,
    Blocks(Codec),
    /// Its negative values must be taken out before filtering, so its blocks are not kept.
    SignedBc6,
}

impl Layout {
    pub const R8: Self = Self::Packed(1, [0xff, 0xff, 0xff, 0]);
    pub const A8: Self = Self::Packed(1, [0, 0, 0, 0xff]);
    pub const RG8: Self = Self::Packed(2, [0xff, 0xff00, 0, 0]);
    pub const RGB8: Self = Self::Packed(3, [0xff, 0xff00, 0xff_0000, 0]);
    pub const BGR8: Self = Self::Packed(3, [0xff_0000, 0xff00, 0xff, 0]);
    pub const RGBA8: Self = Self::Packed(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]);
    pub const BGRA8: Self = Self::Packed(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]);
    pub const BGRX8: Self = Self::Packed(4, [0xff_0000, 0xff00, 0xff, 0]);
    pub const R16: Self = Self::Packed(2, [0xffff, 0xffff, 0xffff, 0]);
    pub const RG16: Self = Self::Packed(4, [0xffff, 0xffff << 16, 0, 0]);
    pub const RGB16: Self = Self::Packed(6, [0xffff, 0xffff << 16, 0xffff << 32, 0]);
    pub const RGBA16: Self = Self::Packed(8, [0xffff, 0xffff << 16, 0xffff << 32, 0xffff << 48]);
    pub const RGB10A2: Self = Self::Packed(4, [0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30]);
    pub const B5G6R5: Self = Self::Packed(2, [0xf800, 0x7e0, 0x1f, 0]);
    pub const BGR5A1: Self = Self::Packed(2, [0x7c00, 0x3e0, 0x1f, 0x8000]);
    pub const BGRA4: Self = Self::Packed(2, [0xf00, 0xf0, 0xf, 0xf000]);

    /// The edge of a block in texels, and its bytes.
    fn block(self) -> (u32, usize) {
        match self {
            Self::Packed(bytes, _) => (1, bytes),
            Self::Half(channels) => (1, 2 * channels),
            Self::Float(channels) => (1, 4 * channels),
            Self::SmallFloats | Self::SharedExponent => (1, 4),
            Self::Blocks(codec) => (Codec::EDGE, codec.block_bytes()),
            Self::SignedBc6 => Self::Blocks(Codec::Bc6).block(),
        }
    }

    /// Whether every channel that it gives is a byte.
    fn is_8_bit(self) -> bool {
        match self {
            Self::Packed(_, masks) => masks.iter().all(|mask| matches!(mask.count_ones(), 0 | 8)),
            _ => self.codec().is_some_and(|codec| codec != Codec::Bc6),
        }
    }

    fn codec(self) -> Option<Codec> {
        if let Self::Blocks(codec) = self { Some(codec) } else { None }
    }

    /// Reads a picture of `levels` sizes, where `take(index, length)` gives the bytes of each in
    /// turn. The smaller ones are read only if they are compressed, and as far as they are whole.
    pub fn read_levels(
        self,
        (size, levels): ((u32, u32), u32),
        stated: Stated,
        mut take: impl FnMut(u32, usize) -> Decoded<Vec<u8>>,
    ) -> Decoded<Stored> {
        let (size, (edge, bytes)) = (UVec2::from(size), self.block());
        let mut level = |index| -> Decoded<_> {
            let size = halved(size, index);
            let blocks = size.map(|texels| texels.div_ceil(edge)).element_product();
            let data = take(index, blocks as usize * bytes)?;
            Ok((self.read(&data, size.into())?, data))
        };
        let (pixels, largest) = level(0)?;
        let blocks = self.codec().map(|codec| {
            let smaller = 1..levels.min(size.max_element().ilog2() + 1);
            Blocks { codec, largest, mips: smaller.map_while(|index| level(index).ok()).collect() }
        });
        Ok(Stored { pixels, stated, blocks })
    }

    /// Reads one picture, whose blocks come row by row with no padding.
    pub fn read(self, data: &[u8], size: (u32, u32)) -> Decoded<DynamicImage> {
        Ok(if self.is_8_bit() {
            self.read_as(data, size, |texel| Rgba(texel.map(|v| (v * 255.0 + 0.5) as u8)))?.into()
        } else {
            self.read_as(data, size, Rgba)?.into()
        })
    }

    fn read_as<P: Pixel>(
        self,
        data: &[u8],
        (width, height): (u32, u32),
        pixel_of: impl Fn([f32; 4]) -> P,
    ) -> Decoded<ImageBuffer<P, Vec<P::Subpixel>>> {
        let (edge, bytes) = self.block();
        let mut rows = data.chunks_exact(width.div_ceil(edge) as usize * bytes);
        let (mut image, mut texels) = (ImageBuffer::new(width, height), [[0.0; 4]; 16]);
        for top in (0..height).step_by(edge as usize) {
            let row = rows.next().ok_or("it is cut short")?;
            for (left, block) in (0..).step_by(edge as usize).zip(row.chunks(bytes)) {
                self.decode(block, &mut texels);
                for (i, &texel) in (0..edge * edge).zip(&texels) {
                    if let Some(pixel) = image.get_pixel_mut_checked(left + i % 4, top + i / 4) {
                        *pixel = pixel_of(texel);
                    }
                }
            }
        }
        Ok(image)
    }

    /// Fills `texels` from its start, row by row.
    fn decode(self, block: &[u8], texels: &mut [[f32; 4]; 16]) {
        let word = || block.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let bits = |shift: u32, count: u32| (word() >> shift) as u16 & ((1 << count) - 1);
        match self {
            Self::Packed(_, masks) => texels[0] = unpack(word(), masks),
            Self::Half(_) => {
                texels[0] = rgba(block.as_chunks().0.iter().map(|&b| f16::from_le_bytes(b).into()))
            }
            Self::Float(_) => {
                texels[0] = rgba(block.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)))
            }
            Self::SmallFloats => {
                // Each is a half float less its sign and the end of its mantissa.
                let halves = [bits(0, 11) << 4, bits(11, 11) << 4, bits(22, 10) << 5];
                texels[0] = rgba(halves.map(|half| f16::from_bits(half).into()));
            }
            Self::SharedExponent => {
                let unit = (f32::from(bits(27, 5)) - 24.0).exp2();
                texels[0] = rgba([0, 9, 18].map(|shift| f32::from(bits(shift, 9)) * unit));
            }
            Self::Blocks(Codec::Bc1) => {
                *texels = bytes(4, |to, pitch| bcdec_rs::bc1(block, to, pitch))
            }
            Self::Blocks(Codec::Bc1Opaque) => {
                Self::Blocks(Codec::Bc1).decode(block, texels);
                texels.iter_mut().for_each(|texel| texel[3] = 1.0);
            }
            Self::Blocks(Codec::Bc2) => {
                *texels = bytes(4, |to, pitch| bcdec_rs::bc2(block, to, pitch))
            }
            Self::Blocks(Codec::Bc3) => {
                *texels = bytes(4, |to, pitch| bcdec_rs::bc3(block, to, pitch))
            }
            Self::Blocks(Codec::Bc4) => {
                *texels = bytes(1, |to, pitch| bcdec_rs::bc4(block, to, pitch, false))
            }
            Self::Blocks(Codec::Bc5) => {
                *texels = bytes(2, |to, pitch| bcdec_rs::bc5(block, to, pitch, false))
            }
            Self::Blocks(Codec::Bc6) | Self::SignedBc6 => {
                let signed = matches!(self, Self::SignedBc6);
                let mut light = [[0.0; 3]; 16];
                bcdec_rs::bc6h_float(block, light.as_flattened_mut(), 4 * 3, signed);
                *texels = light.map(rgba);
            }
            Self::Blocks(Codec::Bc7) => {
                *texels = bytes(4, |to, pitch| bcdec_rs::bc7(block, to, pitch))
            }
        }
    }
}

/// The next `length` bytes, or as many as there are.
pub fn up_to(length: usize, input: impl Read) -> Decoded<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The texels of a block that `decode` writes, given the length of a row, as a byte a channel.
fn bytes(channels: usize, decode: impl FnOnce(&mut [u8], usize)) -> [[f32; 4]; 16] {
    let mut codes = [0; 64];
    decode(&mut codes, 4 * channels);
    std::array::from_fn(|i| {
        rgba(codes[i * channels..][..channels].iter().map(|&code| f32::from(code) / 255.0))
    })
}

/// A texel from its first few channels. One alone is grey.
fn rgba(channels: impl IntoIterator<Item = f32>) -> [f32; 4] {
    let mut channels = channels.into_iter();
    match [(); 4].map(|()| channels.next()) {
        [Some(grey), None, ..] => [grey, grey, grey, 1.0],
        [r, g, b, a] => [r.unwrap_or(0.0), g.unwrap_or(0.0), b.unwrap_or(0.0), a.unwrap_or(1.0)],
    }
}

fn unpack(word: u64, masks: [u64; 4]) -> [f32; 4] {
    match masks.map(|mask| (mask != 0).then(|| (word & mask) as f32 / mask as f32)) {
        [None, None, None, a] => [1.0, 1.0, 1.0, a.unwrap_or(1.0)],
        [r, g, b, a] => [r.unwrap_or(0.0), g.unwrap_or(0.0), b.unwrap_or(0.0), a.unwrap_or(1.0)],
    }
}
