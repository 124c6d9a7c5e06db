//! What one frame in flight holds until the GPU has finished it.

use std::{cell::Cell, sync::Arc};

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::{Buffer, Device, descriptors::Sets, timer::Timer};
use crate::error::Result;

pub struct Frame {
    /// Its place among the frames in flight.
    pub index: usize,
    pub sets: Sets,
    pub timer: Timer,
    /// How many of each have been recorded.
    pub dispatches: Cell<u32>,
    pub barriers: Cell<u32>,
    /// Those that no thread had built before it was recorded.
    pub pipelines_built: u32,
    uploads: Buffer,
    uploaded: u64,
    alignment: u64,
    garbage: Vec<Box<dyn Send>>,
}

impl Frame {
    pub fn new(device: &Arc<Device>, index: usize) -> Result<Self> {
        let limits = &device.limits;
        Ok(Self {
            index,
            sets: Sets::new(device),
            timer: Timer::new(device)?,
            dispatches: Cell::new(0),
            barriers: Cell::new(0),
            pipelines_built: 0,
            uploads: Buffer::mapped(device, "motes uploads", 1 << 16, MemoryLocation::CpuToGpu)?,
            uploaded: 0,
            alignment: limits
                .min_uniform_buffer_offset_alignment
                .max(limits.min_storage_buffer_offset_alignment),
            garbage: Vec::new(),
        })
    }

    /// Frees what the finished frame held, ready to record another.
    pub fn recycle(&mut self) -> Result<()> {
        self.garbage.clear();
        self.uploaded = 0;
        (self.dispatches, self.barriers, self.pipelines_built) = Default::default();
        self.sets.reset()
    }

    /// Keeps `resource` until this frame has finished.
    pub fn retire(&mut self, resource: impl Send + 'static) {
        self.garbage.push(Box::new(resource));
    }

    /// All that has been retired, for another frame to keep.
    pub fn take_garbage(&mut self) -> impl Send + use<> {
        std::mem::take(&mut self.garbage)
    }

    /// Puts `bytes` where this frame's shaders can read them.
    pub fn upload(&mut self, bytes: &[u8]) -> Result<vk::DescriptorBufferInfo> {
        let range = bytes.len() as u64;
        let mut offset = self.uploaded.next_multiple_of(self.alignment);
        if offset + range > self.uploads.size {
            let larger = self.uploads.resized((offset + range).next_power_of_two())?;
            let full = std::mem::replace(&mut self.uploads, larger);
            self.retire(full);
            offset = 0;
        }
        self.uploads.bytes_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        self.uploaded = offset + range;
        Ok(vk::DescriptorBufferInfo { buffer: self.uploads.raw, offset, range })
    }
}
