//! Where buffers and images get their memory: from `gpu-allocator`, or from the host's own allocator.

use std::{
    ptr::NonNull,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

use super::lock;
use crate::error::{Result, require};

/// A source of device memory, for [`Host::allocator`](crate::Host::allocator).
///
/// `gpu-allocator`'s `Arc<Mutex<Allocator>>` is one. Implement it to use any other, such as VMA.
///
/// # Safety
///
/// The resource is bound to memory of its own that meets the request, until the result is dropped.
pub unsafe trait DeviceAllocator: Send + Sync + 'static {
    /// Allocates memory for a resource, and binds it. It may be called on any thread.
    ///
    /// # Safety
    ///
    /// The resource is of `device`, which is this allocator's, and has no memory yet.
    unsafe fn bind(
        &self,
        device: &ash::Device,
        request: &MemoryRequest,
    ) -> Result<Box<dyn BoundMemory>>;
}

/// What a [`DeviceAllocator`] has given to a resource. Motes drops it, on any thread, after
/// destroying that.
pub trait BoundMemory: Send + Sync {
    /// Where the resource's first byte is mapped, if it is.
    fn mapped(&self) -> Option<NonNull<u8>>;
}

/// A resource that needs memory.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest<'a> {
    /// What it is for.
    pub name: &'a str,
    /// The buffer or image.
    pub resource: Resource,
    /// As the device gave them.
    pub requirements: vk::MemoryRequirements,
    /// Any but `GpuOnly` must be coherent, and stay mapped.
    pub location: MemoryLocation,
}

/// A buffer or an image.
#[derive(Clone, Copy, Debug)]
pub enum Resource {
    /// A buffer.
    Buffer(vk::Buffer),
    /// An image with optimal tiling.
    Image(vk::Image),
}

struct Suballocation(Allocation, Arc<Mutex<Allocator>>);

// SAFETY: the allocation is made to the request, and is freed only when it is dropped.
unsafe impl DeviceAllocator for Arc<Mutex<Allocator>> {
    unsafe fn bind(
        &self,
        device: &ash::Device,
        request: &MemoryRequest,
    ) -> Result<Box<dyn BoundMemory>> {
        let MemoryRequest { name, resource, requirements, location } = *request;
        let linear = matches!(resource, Resource::Buffer(_));
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description =
            AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = lock(self).allocate(&description)?;
        let held = Box::new(Suballocation(allocation, self.clone()));
        // SAFETY: the caller vouches for the resource, and the memory meets its requirements.
        unsafe {
            let (memory, offset) = (held.0.memory(), held.0.offset());
            match resource {
                Resource::Buffer(buffer) => device.bind_buffer_memory(buffer, memory, offset)?,
                Resource::Image(image) => device.bind_image_memory(image, memory, offset)?,
            }
        }
        Ok(held)
    }
}

impl BoundMemory for Suballocation {
    fn mapped(&self) -> Option<NonNull<u8>> {
        self.0.mapped_ptr().map(NonNull::cast)
    }
}

impl Drop for Suballocation {
    fn drop(&mut self) {
        // This fails only for another allocator's allocation.
        let _ = lock(&self.1).free(std::mem::take(&mut self.0));
    }
}

/// The host's allocator, and a count of what Motes has from it.
pub struct Heap {
    allocator: Box<dyn DeviceAllocator>,
    held_bytes: Arc<AtomicU64>,
}

/// A resource's memory. Dropping it frees it.
pub struct Memory {
    bound: Box<dyn BoundMemory>,
    size: u64,
    held_bytes: Arc<AtomicU64>,
}

impl Heap {
    pub fn new(allocator: impl DeviceAllocator) -> Self {
        Self { allocator: Box::new(allocator), held_bytes: Arc::default() }
    }

    pub fn held_bytes(&self) -> u64 {
        self.held_bytes.load(Relaxed)
    }

    /// # Safety
    ///
    /// As for [`DeviceAllocator::bind`].
    pub unsafe fn bind(
        &self,
        device: &ash::Device,
        name: &str,
        resource: Resource,
        location: MemoryLocation,
    ) -> Result<Memory> {
        // SAFETY: the caller's promise is the same.
        let (bound, size) = unsafe {
            let requirements = match resource {
                Resource::Buffer(buffer) => device.get_buffer_memory_requirements(buffer),
                Resource::Image(image) => device.get_image_memory_requirements(image),
            };
            let request = MemoryRequest { name, resource, requirements, location };
            (self.allocator.bind(device, &request)?, requirements.size)
        };
        require(
            location == MemoryLocation::GpuOnly || bound.mapped().is_some(),
            "the allocator must map the memory that the CPU reads or writes",
        )?;
        self.held_bytes.fetch_add(size, Relaxed);
        Ok(Memory { bound, size, held_bytes: self.held_bytes.clone() })
    }
}

impl Memory {
    pub fn mapped(&self) -> Option<NonNull<u8>> {
        self.bound.mapped()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.held_bytes.fetch_sub(self.size, Relaxed);
    }
}
