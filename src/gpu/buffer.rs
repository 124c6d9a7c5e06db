//! A buffer with its memory and its texel view.

use std::{ptr::NonNull, sync::Arc};

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::{Device, Memory, Resource};
use crate::error::{Error, Result};

/// A buffer fit for every use that Motes has. Dropping it frees it at once.
pub struct Buffer {
    pub raw: vk::Buffer,
    /// Null for a buffer that was made without a format.
    pub view: vk::BufferView,
    pub size: u64,
    pub(super) name: &'static str,
    format: vk::Format,
    location: MemoryLocation,
    memory: Option<Memory>,
    device: Arc<Device>,
}

impl Buffer {
    /// The least size, which any binding can take.
    const LEAST: u64 = 64;

    /// A buffer in the device's memory, which shaders can also see as texels of `format`.
    pub fn on_device(
        device: &Arc<Device>,
        name: &'static str,
        size: u64,
        format: vk::Format,
    ) -> Result<Self> {
        Self::new(device, name, size, format, MemoryLocation::GpuOnly)
    }

    /// A buffer that the CPU writes or reads, through coherent memory.
    pub fn mapped(
        device: &Arc<Device>,
        name: &'static str,
        size: u64,
        location: MemoryLocation,
    ) -> Result<Self> {
        Self::new(device, name, size, vk::Format::UNDEFINED, location)
    }

    /// One that the CPU fills now and shaders then read, in the device's memory if the CPU can reach that.
    pub fn holding(
        device: &Arc<Device>,
        name: &'static str,
        bytes: &[u8],
        format: vk::Format,
    ) -> Result<Self> {
        let buffer = Self::new(device, name, bytes.len() as u64, format, MemoryLocation::CpuToGpu)?;
        Ok(buffer.filled(bytes))
    }

    /// One that holds `bytes` for a copy to read.
    pub fn staging(device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        Ok(Self::unfilled_staging(device, bytes.len() as u64)?.filled(bytes))
    }

    /// The same, for its caller to fill.
    pub fn unfilled_staging(device: &Arc<Device>, size: u64) -> Result<Self> {
        // Plain system memory: the window that the CPU has on device memory may be small.
        Self::mapped(device, "motes staging", size, MemoryLocation::GpuToCpu)
    }

    fn filled(mut self, bytes: &[u8]) -> Self {
        self.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        self
    }

    /// A buffer like this one, of another size.
    pub fn resized(&self, size: u64) -> Result<Self> {
        Self::new(&self.device, self.name, size, self.format, self.location)
    }

    fn new(
        device: &Arc<Device>,
        name: &'static str,
        size: u64,
        format: vk::Format,
        location: MemoryLocation,
    ) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let size = size.next_multiple_of(16).max(Self::LEAST);
        let texel_bytes = match format {
            vk::Format::UNDEFINED => u64::MAX,
            vk::Format::R32_UINT => 4,
            vk::Format::R32G32_UINT => 8,
            _ => 16,
        };
        if size / texel_bytes > device.max_texels {
            return Err(Error::Unsupported(format!(
                "`{name}` needs more than the {} texels that a buffer can have on this device: load less at once",
                device.max_texels
            )));
        }
        let mut usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::STORAGE_BUFFER;
        usage |= match format {
            vk::Format::UNDEFINED => {
                Usage::UNIFORM_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER
            }
            _ => Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER,
        };
        // Each handle joins `buffer` as soon as it exists, so that a failure frees it.
        let mut buffer = Self {
            raw: vk::Buffer::null(),
            view: vk::BufferView::null(),
            size,
            name,
            format,
            location,
            memory: None,
            device: device.clone(),
        };
        // SAFETY: the device is alive, and the buffer is new.
        unsafe {
            buffer.raw = device
                .raw
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let resource = Resource::Buffer(buffer.raw);
            buffer.memory = Some(device.heap.bind(&device.raw, name, resource, location)?);
            if format != vk::Format::UNDEFINED {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer.raw)
                    .format(format)
                    .range(vk::WHOLE_SIZE);
                buffer.view = device.raw.create_buffer_view(&info, None)?;
            }
        }
        device.name(buffer.raw, name);
        Ok(buffer)
    }

    /// The contents of a mapped buffer.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the mapping lasts as long as the buffer, and is its alone.
        unsafe { self.mapping().as_ref() }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for `bytes`.
        unsafe { self.mapping().as_mut() }
    }

    fn mapping(&self) -> NonNull<[u8]> {
        let start = self.memory.as_ref().and_then(Memory::mapped);
        let start = start.expect("the buffer was made by `mapped`");
        NonNull::slice_from_raw_parts(start, self.size as usize)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: a buffer that commands have used is dropped only after their frame has finished.
        unsafe {
            self.device.raw.destroy_buffer_view(self.view, None);
            self.device.raw.destroy_buffer(self.raw, None);
        }
    }
}
