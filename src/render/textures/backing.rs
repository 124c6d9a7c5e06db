//! The buffer or the image behind a store, and the commands that fill it.

use std::sync::Arc;

use ash::vk::{self, Format};
use glam::{UVec2, uvec2};

use crate::{
    compile::texture::{Storage, area},
    effect::{BlockFormat, Codec},
    error::Result,
    gpu::{Buffer, Device, Hazard, Image, Recorder},
};

/// A rectangle of elements.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    /// Cuts a piece of `size` into runs of about `most` elements, in the order of its bytes.
    pub fn bands(size: UVec2, most: u64) -> impl Iterator<Item = Self> {
        let step = match size.y {
            1 => uvec2(most as u32, 1),
            _ => uvec2(size.x, (most as u32 / size.x).max(1)),
        };
        let axis = if size.y == 1 { UVec2::X } else { UVec2::Y };
        (0..size.dot(axis)).step_by(step.dot(axis) as usize).map(move |start| {
            let corner = axis * start;
            Self { corner, size: step.min(size - corner) }
        })
    }

    pub fn offset(self, by: UVec2) -> Self {
        Self { corner: self.corner + by, ..self }
    }
}

pub struct Backing {
    storage: Storage,
    memory: Memory,
}

enum Memory {
    Buffer(Buffer),
    Image(Image),
}

impl Backing {
    /// Of `size` elements.
    pub fn new(device: &Arc<Device>, storage: Storage, size: UVec2) -> Result<Arc<Self>> {
        let buffer = |name, format| {
            Buffer::on_device(device, name, area(size) * storage.element_bytes(), format)
                .map(Memory::Buffer)
        };
        let image = |name, format| {
            use vk::{ComponentSwizzle as Swizzle, ImageUsageFlags as Usage};
            let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
            let mut channels = vk::ComponentMapping::default();
            if format == Format::BC4_UNORM_BLOCK {
                // One channel alone is grey.
                channels = channels.g(Swizzle::R).b(Swizzle::R);
            }
            let texels = size * storage.element_edge();
            Image::swizzled(device, name, texels, format, usage, channels).map(Memory::Image)
        };
        let memory = match storage {
            Storage::Tables => buffer("motes mip tables", Format::R32G32B32A32_UINT),
            Storage::Buffer => buffer("motes textures", Format::R32G32_UINT),
            Storage::HalfAtlas => image("motes atlas", Format::R16G16B16A16_SFLOAT),
            Storage::ByteAtlas => image("motes 8-bit atlas", Format::R8G8B8A8_SRGB),
            Storage::Blocks(blocks) => image("motes compressed atlas", block_format(blocks)),
        }?;
        Ok(Arc::new(Self { storage, memory }))
    }

    pub fn buffer(&self) -> Option<&Buffer> {
        if let Memory::Buffer(buffer) = &self.memory { Some(buffer) } else { None }
    }

    pub fn image(&self) -> Option<&Image> {
        if let Memory::Image(image) = &self.memory { Some(image) } else { None }
    }
}

fn block_format(BlockFormat { codec, is_srgb }: BlockFormat) -> Format {
    let [linear, srgb] = match codec {
        Codec::Bc1 => [Format::BC1_RGBA_UNORM_BLOCK, Format::BC1_RGBA_SRGB_BLOCK],
        Codec::Bc1Opaque => [Format::BC1_RGB_UNORM_BLOCK, Format::BC1_RGB_SRGB_BLOCK],
        Codec::Bc2 => [Format::BC2_UNORM_BLOCK, Format::BC2_SRGB_BLOCK],
        Codec::Bc3 => [Format::BC3_UNORM_BLOCK, Format::BC3_SRGB_BLOCK],
        Codec::Bc4 => [Format::BC4_UNORM_BLOCK; 2],
        Codec::Bc5 => [Format::BC5_UNORM_BLOCK; 2],
        Codec::Bc6 => [Format::BC6H_UFLOAT_BLOCK; 2],
        Codec::Bc7 => [Format::BC7_UNORM_BLOCK, Format::BC7_SRGB_BLOCK],
    };
    if is_srgb { srgb } else { linear }
}

/// One step of an upload. It holds all that it uses, so it can be recorded again if its frame is lost.
pub enum Transfer {
    /// Readies a new backing.
    Begin(Arc<Backing>),
    /// Parts transfers that write the same place, or one that reads a place from one that wrote it.
    Barrier,
    Write {
        from: Buffer,
        to: Arc<Backing>,
        region: Region,
    },
    Copy {
        from: (Arc<Backing>, UVec2),
        to: Arc<Backing>,
        region: Region,
    },
}

impl Transfer {
    pub fn record(&self, recorder: &Recorder) {
        match self {
            Self::Begin(backing) => {
                backing.image().inspect(|image| recorder.initialise(image));
                // Copies overwrite what the change of layout wrote, and read what was just uploaded.
                recorder.barrier(Hazard::BetweenPasses);
            }
            Self::Barrier => recorder.barrier(Hazard::BetweenPasses),
            Self::Write { from, to, region: Region { corner, size } } => {
                let (bytes, edge) = (to.storage.element_bytes(), to.storage.element_edge());
                match &to.memory {
                    Memory::Buffer(to) => {
                        let start = u64::from(corner.x) * bytes;
                        recorder.copy((from.raw, 0), (to.raw, start), area(*size) * bytes);
                    }
                    Memory::Image(to) => {
                        recorder.write_image(from, (to, corner * edge), size * edge)
                    }
                }
            }
            Self::Copy { from: (from, source), to, region: Region { corner, size } } => {
                let (bytes, edge) = (to.storage.element_bytes(), to.storage.element_edge());
                match (&from.memory, &to.memory) {
                    (Memory::Buffer(from), Memory::Buffer(to)) => {
                        let [source, start] = [source, corner].map(|at| u64::from(at.x) * bytes);
                        recorder.copy((from.raw, source), (to.raw, start), area(*size) * bytes);
                    }
                    (Memory::Image(from), Memory::Image(to)) => {
                        recorder.copy_image(
                            (from, source * edge),
                            (to, corner * edge),
                            size * edge,
                        );
                    }
                    _ => unreachable!("a store's backings are all of one kind"),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn bands_take_every_element_once_and_in_order(x in 1..40_u32, y in 1..6_u32, most in 1..90_u64) {
            let indices = |band: Region| {
                let end = band.corner + band.size;
                (band.corner.y..end.y).flat_map(move |row| (band.corner.x..end.x).map(move |at| row * x + at))
            };
            let bands = || Region::bands(uvec2(x, y), most);
            prop_assert!(bands().flat_map(indices).eq(0..x * y));
            prop_assert!(bands().all(|band| area(band.size) <= most.max(x.into())));
        }
    }
}
