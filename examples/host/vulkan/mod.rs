//! What any Vulkan renderer has: a device, an allocator, attachments and frames. Nothing here knows
//! of Motes.

mod commands;
mod pipeline;

use std::{
    cell::RefCell,
    ptr::NonNull,
    sync::{Arc, Mutex},
};

use ash::{khr::dynamic_rendering, vk};
use glam::UVec2;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

pub use self::{
    commands::Use,
    pipeline::{Description, Pipeline},
};

/// Any failure.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The features that a device may be opened with.
#[derive(Clone, Copy, Default)]
pub struct Optional {
    /// `dynamicRendering`, and its extension.
    pub dynamic_rendering: bool,
    /// `independentBlend`.
    pub independent_blend: bool,
}

/// A device with one queue. What is made through it lives until it is dropped.
pub struct Vulkan {
    /// The device's instance.
    pub instance: ash::Instance,
    /// The device's physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The family of its queue.
    pub queue_family: u32,
    /// The device.
    pub device: ash::Device,
    /// Shared with whatever else allocates on the device.
    pub allocator: Arc<Mutex<Allocator>>,
    rendering: dynamic_rendering::Device,
    /// After the allocator, which must be dropped before the device is destroyed.
    owned: Owned,
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

struct Owned(ash::Device, RefCell<Vec<Destructor>>);

impl Drop for Owned {
    fn drop(&mut self) {
        self.1.take().into_iter().rev().for_each(|destroy| destroy(&self.0));
    }
}

/// A colour or depth image.
pub struct Attachment {
    /// The image.
    pub image: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    size: UVec2,
    range: vk::ImageSubresourceRange,
}

/// A buffer for transfers, which the CPU can read and write.
pub struct Buffer {
    /// The buffer.
    pub raw: vk::Buffer,
    /// Its contents.
    pub bytes: NonNull<[u8]>,
}

/// A command buffer, and the fence that its submission signals.
pub struct Frame {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
}

impl Vulkan {
    /// Opens a device with no feature or extension, but for those that are asked for.
    ///
    /// # Safety
    ///
    /// The physical device and its family are the instance's, and the instance outlives the result.
    pub unsafe fn open(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        queue_family: u32,
        optional: Optional,
    ) -> Result<Self> {
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let extensions = [dynamic_rendering::NAME.as_ptr()];
        let mut feature =
            vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let core =
            vk::PhysicalDeviceFeatures::default().independent_blend(optional.independent_blend);
        let mut info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
        if optional.dynamic_rendering {
            info = info.enabled_extension_names(&extensions).push_next(&mut feature);
        }
        // SAFETY: the caller vouches for the handles.
        let device = unsafe { instance.create_device(physical_device, &info, None)? };
        // SAFETY: destructors run last first, so this one runs when all else has gone.
        let destroy: Destructor = Box::new(|device| unsafe { device.destroy_device(None) });
        let owned = Owned(device.clone(), RefCell::new(vec![destroy]));
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(32 << 20, 8 << 20),
        })?;
        Ok(Self {
            instance: instance.clone(),
            physical_device,
            queue_family,
            allocator: Arc::new(Mutex::new(allocator)),
            rendering: dynamic_rendering::Device::new(instance, &device),
            device,
            owned,
        })
    }

    /// Destroys `object` along with the device.
    pub fn own<T: 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) {
        // SAFETY: the device is idle when it is dropped.
        let destroy = move |device: &_| unsafe { destroy(device, object, None) };
        self.owned.1.borrow_mut().push(Box::new(destroy));
    }

    /// Memory that goes when the allocator does.
    fn allocate(&self, requirements: vk::MemoryRequirements, mapped: bool) -> Result<Allocation> {
        Ok(self.allocator.lock().unwrap().allocate(&AllocationCreateDesc {
            name: "host",
            requirements,
            location: if mapped { MemoryLocation::GpuToCpu } else { MemoryLocation::GpuOnly },
            linear: mapped,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?)
    }

    /// A colour image, or a `D32_SFLOAT` one. Either can be sampled, and copied from.
    pub fn attachment(
        &self,
        size: UVec2,
        format: vk::Format,
        samples: vk::SampleCountFlags,
    ) -> Result<Attachment> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (aspect, usage) = if format == vk::Format::D32_SFLOAT {
            (Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT)
        } else {
            (Aspect::COLOR, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_DST)
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(usage | Usage::SAMPLED | Usage::TRANSFER_SRC);
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        // SAFETY: the memory is allocated to the image's requirements.
        unsafe {
            let image = self.device.create_image(&info, None)?;
            self.own(image, ash::Device::destroy_image);
            let memory = self.allocate(self.device.get_image_memory_requirements(image), false)?;
            self.device.bind_image_memory(image, memory.memory(), memory.offset())?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            let view = self.device.create_image_view(&info, None)?;
            self.own(view, ash::Device::destroy_image_view);
            Ok(Attachment { image, view, size, range })
        }
    }

    /// A buffer of `size` bytes.
    pub fn buffer(&self, size: usize) -> Result<Buffer> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the memory is allocated to the buffer's requirements.
        unsafe {
            let raw = self.device.create_buffer(&info, None)?;
            self.own(raw, ash::Device::destroy_buffer);
            let memory = self.allocate(self.device.get_buffer_memory_requirements(raw), true)?;
            self.device.bind_buffer_memory(raw, memory.memory(), memory.offset())?;
            let start = memory.mapped_ptr().ok_or("the buffer is not mapped")?.cast();
            Ok(Buffer { raw, bytes: NonNull::slice_from_raw_parts(start, size) })
        }
    }

    /// What one frame in flight needs.
    pub fn frame(&self) -> Result<Frame> {
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(self.queue_family);
        let fence = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the device is alive.
        unsafe {
            let pool = self.device.create_command_pool(&pool, None)?;
            self.own(pool, ash::Device::destroy_command_pool);
            let fence = self.device.create_fence(&fence, None)?;
            self.own(fence, ash::Device::destroy_fence);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Frame { commands: self.device.allocate_command_buffers(&info)?[0], fence })
        }
    }
}
