//! Staging buffers, and commands that fill colour images, which are in the general layout.

use std::sync::Arc;

use ash::vk::{self, ImageLayout};
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::{Buffer, Device, Image, Recorder};
use crate::error::Result;

const COLOR: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

fn offset(corner: UVec2) -> vk::Offset3D {
    vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 }
}

fn extent(size: UVec2) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: 1 }
}

impl Buffer {
    /// One that holds `bytes` for a copy to read.
    pub fn staging(device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        // Plain system memory: the window that the CPU has on device memory may be small.
        let mut staging =
            Self::mapped(device, "motes staging", bytes.len() as u64, MemoryLocation::GpuToCpu)?;
        staging.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(staging)
    }
}

impl Recorder<'_> {
    /// A buffer that holds `bytes` for a copy to read, and goes when the frame has finished.
    pub(super) fn stage(&mut self, bytes: &[u8]) -> Result<vk::Buffer> {
        let staging = Buffer::staging(self.device, bytes)?;
        let raw = staging.raw;
        self.frame.retire(staging);
        Ok(raw)
    }

    /// Copies a rectangle between two images of one format, each given with its top left corner.
    pub fn copy_image(&self, from: (&Image, UVec2), to: (&Image, UVec2), size: UVec2) {
        let region = vk::ImageCopy {
            src_subresource: COLOR,
            src_offset: offset(from.1),
            dst_subresource: COLOR,
            dst_offset: offset(to.1),
            extent: extent(size),
        };
        // SAFETY: see `new`; callers keep within both images.
        unsafe {
            self.device.raw.cmd_copy_image(
                self.commands,
                from.0.raw,
                ImageLayout::GENERAL,
                to.0.raw,
                ImageLayout::GENERAL,
                &[region],
            )
        };
    }

    /// Fills a rectangle of an image, row by row, from a buffer.
    pub fn write_image(&self, from: &Buffer, to: (&Image, UVec2), size: UVec2) {
        let region = vk::BufferImageCopy::default()
            .image_subresource(COLOR)
            .image_offset(offset(to.1))
            .image_extent(extent(size));
        // SAFETY: see `new`; callers keep within the image, and give bytes for the whole rectangle.
        unsafe {
            self.device.raw.cmd_copy_buffer_to_image(
                self.commands,
                from.raw,
                to.0.raw,
                ImageLayout::GENERAL,
                &[region],
            )
        };
    }
}
