//! Lays out the levels that go to one kind of storage, as a piece that can be put anywhere in it.

use glam::{UVec2, Vec4, uvec2};

use super::packing::{Limit, Packer, area};
use crate::{
    effect::{BlockFormat, Codec},
    layout::glsl::{COLUMN_BITS, ROW_BITS},
};

/// Where a part goes. Each is an array of elements in rows, and a buffer has a single row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// Rows of four words: mip tables and cut-outs' thresholds.
    Tables,
    /// Texels that shaders filter by hand: one of 16-bit channels in an element, or two of 8-bit.
    Buffer,
    HalfAtlas,
    ByteAtlas,
    /// An atlas whose elements are compressed blocks.
    Blocks(BlockFormat),
}

/// The largest atlas.
#[derive(Clone, Copy)]
pub struct AtlasLimit {
    /// In texels.
    pub edge: u32,
    pub bytes: u64,
}

impl Storage {
    pub fn element_bytes(self) -> u64 {
        match self {
            Self::Tables => 16,
            Self::Buffer | Self::HalfAtlas => 8,
            Self::ByteAtlas => 4,
            Self::Blocks(format) => format.codec.block_bytes() as u64,
        }
    }

    /// Texels along each edge of an element.
    pub fn element_edge(self) -> u32 {
        if matches!(self, Self::Blocks(_)) { Codec::EDGE } else { 1 }
    }

    /// In elements, as an atlas.
    pub fn limit(self, atlas: AtlasLimit) -> Limit {
        let texels = uvec2(1 << COLUMN_BITS, 1 << ROW_BITS).min(UVec2::splat(atlas.edge));
        Limit { edges: texels / self.element_edge(), area: atlas.bytes / self.element_bytes() }
    }
}

/// The low bits of a texel's address.
pub fn address_of(texel: UVec2) -> u32 {
    (texel.y << COLUMN_BITS) + texel.x
}

/// Pictures of one size, one after another, which an atlas holds in a grid.
#[derive(Clone, Copy)]
pub struct Frames<'a> {
    pub bytes: &'a [u8],
    /// Of each, in elements.
    pub size: UVec2,
    /// Columns and rows.
    pub grid: UVec2,
}

pub struct Part {
    pub storage: Storage,
    /// In elements.
    pub size: UVec2,
    /// Row by row.
    pub bytes: Vec<u8>,
}

impl Part {
    /// A buffer's part that holds `bytes`, which are whole elements.
    pub fn row(storage: Storage, bytes: Vec<u8>) -> Self {
        let length = bytes.len() as u64 / storage.element_bytes();
        Self { storage, size: uvec2(length as u32, 1), bytes }
    }

    pub fn table(rows: &[Vec4]) -> Self {
        Self::row(Storage::Tables, bytemuck::cast_slice(rows).to_vec())
    }

    /// One level after another for the texel buffer, and the element at which each starts.
    pub fn linear(levels: &[Frames]) -> (Self, Vec<UVec2>) {
        let element = Storage::Buffer.element_bytes() as usize;
        // Filtering the last texel reads one row on, with a weight of 0.
        let beyond = levels.iter().map(|level| level.size.x as usize + 2).max().unwrap_or(0);
        let lengths = || levels.iter().map(|level| level.bytes.len().div_ceil(element));
        let mut bytes = vec![0; (lengths().sum::<usize>() + beyond) * element];
        let (mut starts, mut end) = (Vec::new(), 0);
        for (level, length) in levels.iter().zip(lengths()) {
            bytes[end * element..][..level.bytes.len()].copy_from_slice(level.bytes);
            starts.push(uvec2(end as u32, 0));
            end += length;
        }
        (Self::row(Storage::Buffer, bytes), starts)
    }

    /// Levels packed for an atlas, and the element at which each starts, if they fit one.
    pub fn packed(
        storage: Storage,
        levels: &[Frames],
        limit: AtlasLimit,
    ) -> Option<(Self, Vec<UVec2>)> {
        // A sampler reads a texel beyond the last with a weight of 0, which would not cancel a NaN
        // in memory that nothing has written. Only half floats can be one.
        let margin = u32::from(storage == Storage::HalfAtlas);
        let sizes = Vec::from_iter(levels.iter().map(|level| level.size * level.grid));
        let (_, places) = Packer::fit(&sizes, 0, storage.limit(limit))?;
        let corners = Vec::from_iter(places.iter().map(|place| place.corner));
        let ends = corners.iter().zip(&sizes).map(|(corner, size)| corner + size);
        let size = ends.fold(UVec2::ZERO, UVec2::max) + margin;

        let element = storage.element_bytes() as usize;
        let mut bytes = vec![0; area(size) as usize * element];
        for (level, corner) in levels.iter().zip(&corners) {
            for (row, texels) in (0..).zip(level.bytes.chunks(level.size.x as usize * element)) {
                let (frame, y) = (row / level.size.y, row % level.size.y);
                let start = corner + uvec2(frame % level.grid.x, frame / level.grid.x) * level.size;
                let index = ((start.y + y) * size.x + start.x) as usize;
                bytes[index * element..][..texels.len()].copy_from_slice(texels);
            }
        }
        Some((Self { storage, size, bytes }, corners))
    }
}
