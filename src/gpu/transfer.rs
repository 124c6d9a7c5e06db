//! Commands that fill and resize buffers, and fill colour images, which are in the general layout.

use std::ops::Range;

use ash::vk::{self, ImageLayout};
use glam::UVec2;

use super::{Buffer, Hazard, Image, Recorder};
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

impl Recorder<'_> {
    pub fn copy(&self, from: (vk::Buffer, u64), to: (vk::Buffer, u64), size: u64) {
        let region = vk::BufferCopy { src_offset: from.1, dst_offset: to.1, size };
        // SAFETY: see `new`; callers keep within both buffers.
        unsafe { self.device.raw.cmd_copy_buffer(self.commands, from.0, to.0, &[region]) };
    }

    pub fn zero(&self, buffer: &Buffer) {
        // SAFETY: see `new`.
        unsafe { self.device.raw.cmd_fill_buffer(self.commands, buffer.raw, 0, vk::WHOLE_SIZE, 0) };
    }

    /// Copies `bytes` into `buffer`, through a staging buffer that goes when the frame has finished.
    pub fn write(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            let staging = self.stage(bytes)?;
            self.copy((staging, 0), (buffer.raw, offset), bytes.len() as u64);
        }
        Ok(())
    }

    /// The same through memory that the frame keeps, for a few bytes that come in every frame.
    pub fn write_small(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let staged = self.frame.upload(bytes)?;
        self.copy((staged.buffer, staged.offset), (buffer.raw, offset), staged.range);
        Ok(())
    }

    /// Fills each of `places` in turn from `bytes`, with one command. They lie apart, and `regions`
    /// is only for its memory.
    pub fn scatter(
        &mut self,
        buffer: &Buffer,
        bytes: &[u8],
        places: impl Iterator<Item = Range<u64>>,
        regions: &mut Vec<vk::BufferCopy>,
    ) -> Result<()> {
        /// So many, as parameters change in every frame, go through memory that the frame keeps.
        const MOST_KEPT: usize = 1 << 20;
        let (source, start) = match bytes.len() {
            0 => return Ok(()),
            1..=MOST_KEPT => self.frame.upload(bytes).map(|it| (it.buffer, it.offset))?,
            _ => (self.stage(bytes)?, 0),
        };
        regions.clear();
        regions.extend(places.scan(start, |next, Range { start, end }| {
            let src_offset = std::mem::replace(next, *next + end - start);
            Some(vk::BufferCopy { src_offset, dst_offset: start, size: end - start })
        }));
        // SAFETY: see `new`; callers keep within the buffer, and give bytes for every place.
        unsafe { self.device.raw.cmd_copy_buffer(self.commands, source, buffer.raw, regions) };
        Ok(())
    }

    /// A buffer that holds `bytes` for a copy to read, and goes when the frame has finished.
    fn stage(&mut self, bytes: &[u8]) -> Result<vk::Buffer> {
        let staging = Buffer::staging(self.device, bytes)?;
        let raw = staging.raw;
        self.frame.retire(staging);
        Ok(raw)
    }

    /// Puts a new buffer of `size` bytes in the place of one, which goes when the frame has finished.
    pub fn replace(&mut self, buffer: &mut Buffer, size: u64) -> Result<()> {
        let new = buffer.resized(size)?;
        self.frame.retire(std::mem::replace(buffer, new));
        Ok(())
    }

    /// Makes `buffer` at least `size` bytes, losing its contents. Returns whether it had to.
    pub fn replace_if_smaller(&mut self, buffer: &mut Buffer, size: u64) -> Result<bool> {
        let too_small = buffer.size < size;
        if too_small {
            self.replace(buffer, size)?;
        }
        Ok(too_small)
    }

    /// Makes `buffer` at least `size` bytes, keeping its contents.
    pub fn grow(&mut self, buffer: &mut Buffer, size: u64) -> Result<()> {
        let (old, old_size) = (buffer.raw, buffer.size);
        if self.replace_if_smaller(buffer, size)? {
            self.barrier(Hazard::BetweenPasses);
            self.copy((old, 0), (buffer.raw, 0), old_size);
            self.barrier(Hazard::BetweenPasses);
        }
        Ok(())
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
