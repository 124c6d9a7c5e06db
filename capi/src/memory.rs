//! Device memory, through the host's callbacks or from an allocator of our own.

use std::{
    ffi::{c_char, c_void},
    ptr::{self, NonNull},
    sync::{Arc, Mutex},
};

use motes::{
    BoundMemory, DeviceAllocator, MemoryRequest, Resource, Result, ash,
    gpu_allocator::{
        AllocationSizes, MemoryLocation,
        vulkan::{Allocator, AllocatorCreateDesc},
    },
};

use crate::{
    arguments::{c_string, given},
    vulkan::*,
};

/// A buffer or an image that needs memory.
#[repr(C)]
pub struct MotesMemoryRequest {
    /// What it is for. It lasts until the callback returns.
    pub name: *const c_char,
    /// Null if it is an image.
    pub buffer: VkBuffer,
    /// Null if it is a buffer. Its tiling is optimal.
    pub image: VkImage,
    /// As the device gave them.
    pub requirements: VkMemoryRequirements,
    /// If these include `HOST_VISIBLE`, the memory stays mapped until it is freed.
    pub required_flags: VkMemoryPropertyFlags,
    /// What would make it faster.
    pub preferred_flags: VkMemoryPropertyFlags,
}

/// The memory that you have bound to one.
#[repr(C)]
pub struct MotesAllocation {
    /// Whatever you know it by, such as a `VmaAllocation`.
    pub handle: *mut c_void,
    /// Where the resource's first byte is mapped, if that was required.
    pub mapped: *mut c_void,
}

/// Your own allocator. With neither function, Motes allocates blocks from the device by itself.
///
/// They are called during calls to Motes, on several threads at once if you load on another. They
/// must not call Motes, throw, or jump out.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesAllocator {
    /// Is passed to both.
    pub user: *mut c_void,
    /// Allocates memory for a resource, and binds it.
    pub allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: &MotesMemoryRequest,
            allocation: &mut MotesAllocation,
        ) -> VkResult,
    >,
    /// Frees it. The resource has been destroyed.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, allocation: &MotesAllocation)>,
}

/// A [`MotesAllocator`] that has both its functions.
#[derive(Clone, Copy)]
pub(crate) struct Callbacks {
    user: *mut c_void,
    allocate:
        unsafe extern "C" fn(*mut c_void, &MotesMemoryRequest, &mut MotesAllocation) -> VkResult,
    release: unsafe extern "C" fn(*mut c_void, &MotesAllocation),
}

struct Held(MotesAllocation, Callbacks);

// SAFETY: the host has been told that any thread may call its functions, with these pointers.
unsafe impl Send for Callbacks {}
// SAFETY: likewise.
unsafe impl Sync for Callbacks {}
// SAFETY: likewise.
unsafe impl Send for Held {}
// SAFETY: likewise.
unsafe impl Sync for Held {}

impl MotesAllocator {
    pub(crate) fn callbacks(self) -> Result<Option<Callbacks>> {
        if self.allocate.is_none() && self.release.is_none() {
            return Ok(None);
        }
        let allocate = given("allocator.allocate", self.allocate)?;
        let release = given("allocator.release", self.release)?;
        Ok(Some(Callbacks { user: self.user, allocate, release }))
    }
}

// SAFETY: the header asks the same of the host.
unsafe impl DeviceAllocator for Callbacks {
    unsafe fn bind(
        &self,
        _: &ash::Device,
        request: &MemoryRequest,
    ) -> Result<Box<dyn BoundMemory>> {
        use VkMemoryPropertyFlags as Flags;
        let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let (required_flags, preferred_flags) = match request.location {
            MemoryLocation::CpuToGpu => (mapped, Flags::DEVICE_LOCAL),
            MemoryLocation::GpuToCpu => (mapped, Flags::HOST_CACHED),
            _ => (Flags::DEVICE_LOCAL, Flags::empty()),
        };
        let (buffer, image) = match request.resource {
            Resource::Buffer(buffer) => (buffer, VkImage::null()),
            Resource::Image(image) => (VkBuffer::null(), image),
        };
        let name = c_string(request.name);
        let request = MotesMemoryRequest {
            name: name.as_ptr(),
            buffer,
            image,
            requirements: request.requirements,
            required_flags,
            preferred_flags,
        };
        let mut allocation = MotesAllocation { handle: ptr::null_mut(), mapped: ptr::null_mut() };
        // SAFETY: the host gave this function for this.
        unsafe { (self.allocate)(self.user, &request, &mut allocation) }.result()?;
        Ok(Box::new(Held(allocation, *self)))
    }
}

impl BoundMemory for Held {
    fn mapped(&self) -> Option<NonNull<u8>> {
        NonNull::new(self.0.mapped.cast())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: this allocation came from the same host, and is released once.
        unsafe { (self.1.release)(self.1.user, &self.0) }
    }
}

/// Its blocks start small and grow, since it is the second allocator on the device.
pub(crate) fn own_allocator(
    instance: &ash::Instance,
    physical_device: VkPhysicalDevice,
    device: &ash::Device,
) -> Result<Arc<Mutex<Allocator>>> {
    let allocator = Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: AllocationSizes::new(8 << 20, 4 << 20)
            .with_max_device_memblock_size(256 << 20)
            .with_max_host_memblock_size(64 << 20),
    })?;
    Ok(Arc::new(Mutex::new(allocator)))
}
