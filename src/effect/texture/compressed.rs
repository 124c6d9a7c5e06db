//! Block-compressed texels, kept as their file has them for a device that can sample them.

use super::Image;

/// The ways of compressing blocks of 4×4 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "images"), expect(dead_code, reason = "they come from files"))]
pub(crate) enum Codec {
    Bc1,
    /// BC1 whose clear texels are black.
    Bc1Opaque,
    Bc2,
    Bc3,
    /// One channel, which is grey.
    Bc4,
    Bc5,
    /// Unsigned half floats.
    Bc6,
    Bc7,
}

impl Codec {
    /// Texels along each edge of a block.
    pub const EDGE: u32 = 4;

    pub fn block_bytes(self) -> usize {
        if matches!(self, Self::Bc1 | Self::Bc1Opaque | Self::Bc4) { 8 } else { 16 }
    }
}

/// All that a sampler must know to decode blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockFormat {
    pub codec: Codec,
    pub is_srgb: bool,
}

/// An image's blocks.
#[derive(Clone, Debug)]
pub(crate) struct Compressed {
    pub format: BlockFormat,
    /// Whether the colours that they decode to have been multiplied by alpha.
    pub premultiplied: bool,
    /// Row by row.
    pub blocks: Vec<u8>,
    /// The file's smaller levels, each half the last and compressed alike. They have none of their own.
    pub mips: Vec<Image>,
}
