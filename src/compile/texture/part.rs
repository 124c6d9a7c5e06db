//! Lays out the levels that go to one kind of storage, as a piece that can be put anywhere in it.

use std::borrow::Cow;

use glam::{UVec2, uvec2};

use super::packing::{Limit, Packer};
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
pub struct Frames<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Of each, in elements.
    pub size: UVec2,
    /// Columns and rows.
    pub grid: UVec2,
}

impl<'a> Frames<'a> {
    /// All of `bytes` as one row, whose last element they may not fill.
    fn row(storage: Storage, bytes: Cow<'a, [u8]>) -> Self {
        let length = (bytes.len() as u64).div_ceil(storage.element_bytes());
        Self { bytes, size: uvec2(length as u32, 1), grid: UVec2::ONE }
    }
}

/// Its levels stay apart until [`fill`](Self::fill) copies them, straight to where they are staged.
pub struct Part<'a> {
    pub storage: Storage,
    /// In elements.
    pub size: UVec2,
    /// Each with its top left element.
    levels: Vec<(UVec2, Frames<'a>)>,
}

impl<'a> Part<'a> {
    /// `bytes` are whole rows.
    pub fn table(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let rows = Frames::row(Storage::Tables, bytes.into());
        Self { storage: Storage::Tables, size: rows.size, levels: vec![(UVec2::ZERO, rows)] }
    }

    /// One level after another, for the texel buffer.
    pub fn linear(levels: Vec<Frames<'a>>) -> Self {
        // Filtering the last texel reads one row on, with a weight of 0.
        let beyond = levels.iter().map(|level| level.size.x + 2).max().unwrap_or(0);
        let mut end = 0;
        let levels = Vec::from_iter(levels.into_iter().map(|level| {
            let (row, start) = (Frames::row(Storage::Buffer, level.bytes), end);
            end += row.size.x;
            (uvec2(start, 0), row)
        }));
        Self { storage: Storage::Buffer, size: uvec2(end + beyond, 1), levels }
    }

    /// Levels packed for an atlas, if they fit one.
    pub fn packed(storage: Storage, levels: Vec<Frames<'a>>, limit: AtlasLimit) -> Option<Self> {
        // A sampler reads a texel beyond the last with a weight of 0, which would not cancel a NaN
        // in memory that nothing has written. Only half floats can be one.
        let margin = u32::from(storage == Storage::HalfAtlas);
        let sizes = Vec::from_iter(levels.iter().map(|level| level.size * level.grid));
        let (_, places) = Packer::fit(&sizes, 0, storage.limit(limit))?;
        let corners = places.iter().map(|place| place.corner);
        let ends = corners.clone().zip(&sizes).map(|(corner, size)| corner + size);
        let size = ends.fold(UVec2::ZERO, UVec2::max) + margin;
        Some(Self { storage, size, levels: corners.zip(levels).collect() })
    }

    /// The element at which each level starts.
    pub fn corners(&self) -> impl Iterator<Item = UVec2> {
        self.levels.iter().map(|&(corner, _)| corner)
    }

    /// Writes the rectangle of `size` elements at `corner` into `bytes`, row by row. Gaps are 0.
    pub fn fill(&self, corner: UVec2, size: UVec2, bytes: &mut [u8]) {
        let in_bytes = |elements: u32| elements as usize * self.storage.element_bytes() as usize;
        bytes.fill(0);
        for (origin, Frames { bytes: texels, size: each, grid }) in &self.levels {
            // Within the level.
            let start = corner.saturating_sub(*origin);
            let end = (corner + size).saturating_sub(*origin).min(each * grid);
            for y in start.y..end.y {
                for column in start.x / each.x..end.x.div_ceil(each.x) {
                    let (left, frame) = (column * each.x, y / each.y * grid.x + column);
                    let run = start.x.max(left)..end.x.min(left + each.x);
                    let from = in_bytes((frame * each.y + y % each.y) * each.x + run.start - left);
                    let to = origin + uvec2(run.start, y) - corner;
                    // The grid may have more cells than there are frames.
                    let texels = texels.get(from..).unwrap_or_default();
                    let texels = &texels[..in_bytes(run.len() as u32).min(texels.len())];
                    if !texels.is_empty() {
                        bytes[in_bytes(to.y * size.x + to.x)..][..texels.len()]
                            .copy_from_slice(texels);
                    }
                }
            }
        }
    }
}
