//! Which storage holds each level of a sheet, and the address by which shaders find it there.

use glam::{UVec2, UVec4};

use super::{
    encoding::{Content, Texels},
    part::{AtlasLimit, Frames, Part, Storage, address_of},
    quantiles::Quantiles,
};
use crate::{
    effect::{Channels, Codec, Image, Levels},
    layout::glsl::*,
};

/// How one level is stored.
#[derive(Clone, Copy)]
pub struct Kind {
    storage: Storage,
    /// The top bits of its address, and the features that sampling it needs.
    address: u32,
    pub features: u32,
}

impl Kind {
    pub fn of(texels: &Texels, content: Content, samples: bool, half_floats: bool) -> Self {
        let (storage, address, features) = match (texels.is_8_bit, content) {
            (true, _) if samples => (Storage::ByteAtlas, ATLAS_ADDRESS, SAMPLED_TEXTURES),
            (false, _) if half_floats => (Storage::HalfAtlas, ATLAS_ADDRESS, SAMPLED_TEXTURES),
            (_, Content::Color) => (Storage::Buffer, COLOR_ADDRESS, COLOR_TEXTURES),
            (_, Content::Mask) => (Storage::Buffer, 0, 0),
        };
        let depth = if texels.is_8_bit { (BYTE_ADDRESS, BYTE_TEXTURES) } else { (0, 0) };
        Self { storage, address: address | depth.0, features: features | depth.1 }
    }

    pub fn compressed(image: &Image) -> (Self, Frames<'_>) {
        let file = image.compressed.as_ref().expect("`Mips` takes only compressed levels");
        let is_weighted = image.channels == Channels::Color && !file.premultiplied;
        let (address, features) = image_bits(is_weighted && !image.is_opaque());
        let size = image.size().map(|texels| texels.div_ceil(Codec::EDGE));
        let kind = Self { storage: Storage::Blocks(file.format), address, features };
        (kind, Frames { bytes: (&file.blocks).into(), size, grid: UVec2::ONE })
    }
}

/// The top bits of the address of a level that is in a slot, and the features that it needs there.
pub fn image_bits(is_straight: bool) -> (u32, u32) {
    if is_straight {
        (IMAGE_ADDRESS | STRAIGHT_ADDRESS, STRAIGHT_IMAGES)
    } else {
        (IMAGE_ADDRESS, 0)
    }
}

/// A part for each storage that holds any of `levels`, and each level's address within its own.
pub fn lay_out(levels: Vec<(Kind, Frames)>, limit: AtlasLimit) -> Option<(Vec<Part>, Vec<u32>)> {
    let (mut parts, mut addresses) =
        (Vec::new(), Vec::from_iter(levels.iter().map(|it| it.0.address)));
    let mut rest = Vec::from_iter(levels.into_iter().enumerate());
    while let Some(&(_, (Kind { storage, .. }, _))) = rest.first() {
        let own = rest.extract_if(.., |(_, (kind, _))| kind.storage == storage);
        let (own, frames): (Vec<_>, _) = own.map(|(index, (_, frames))| (index, frames)).unzip();
        let part = match storage {
            Storage::Buffer => Part::linear(frames),
            _ => Part::packed(storage, frames, limit)?,
        };
        for (index, corner) in own.into_iter().zip(part.corners()) {
            let halves =
                u32::from(storage == Storage::Buffer && addresses[index] & BYTE_ADDRESS != 0);
            addresses[index] |= address_of(corner * storage.element_edge()) << halves;
        }
        parts.push(part);
    }
    Some((parts, addresses))
}

/// The level for each width and height of quad, as `mip_entry` in the shaders reads it, and then
/// each frame's quantiles.
pub fn mip_table(levels: &Levels, addresses: &[u32], quantiles: &[Quantiles]) -> Part<'static> {
    let row = |&level: &usize| {
        let size = levels.sizes[level];
        UVec4::new(addresses[level], size.x, size.y, level as u32)
    };
    let rows = Vec::from_iter(levels.table.iter().map(row));
    Part::table([bytemuck::cast_slice(&rows), quantiles.as_flattened()].concat())
}
