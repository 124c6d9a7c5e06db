//! Images of the viewer's own, and a buffer through which one reaches the CPU.

use std::sync::PoisonError;

use anyhow::{Context, Result};
use ash::{Device, vk};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};
use motes::glam::UVec2;

use super::{Attachment, Commands, Owned, Use, Vulkan};

struct Memory {
    allocation: Allocation,
    vulkan: Vulkan,
}

impl Memory {
    fn new(vulkan: &Vulkan, needs: vk::MemoryRequirements, to: MemoryLocation) -> Result<Self> {
        let allocator = vulkan.host().allocator;
        let mut allocator = allocator.lock().unwrap_or_else(PoisonError::into_inner);
        let allocation = allocator.allocate(&AllocationCreateDesc {
            name: "viewer",
            requirements: needs,
            location: to,
            linear: to != MemoryLocation::GpuOnly,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        });
        Ok(Self { allocation: allocation.map_err(motes::Error::from)?, vulkan: vulkan.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let allocator = self.vulkan.host().allocator;
        let mut allocator = allocator.lock().unwrap_or_else(PoisonError::into_inner);
        _ = allocator.free(std::mem::take(&mut self.allocation));
    }
}

/// A view of the whole of an image.
pub(super) struct View {
    pub attachment: Attachment,
    _view: Owned<vk::ImageView>,
}

impl View {
    pub fn new(vulkan: &Vulkan, image: vk::Image, format: vk::Format, size: UVec2) -> Result<Self> {
        use vk::ImageAspectFlags as Aspect;
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(if format == Image::DEPTH { Aspect::DEPTH } else { Aspect::COLOR })
            .level_count(1)
            .layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        // SAFETY: the image is of that format, and has its memory.
        let view = unsafe { vulkan.device().create_image_view(&info, None)? };
        let attachment = Attachment { image, view, range, size };
        Ok(Self { attachment, _view: vulkan.own(view, Device::destroy_image_view) })
    }
}

/// An image that can be drawn into and sampled.
pub struct Image {
    view: View,
    _image: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    pub const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
    pub const LIGHT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

    pub fn new(vulkan: &Vulkan, format: vk::Format, size: UVec2) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let drawn = match format {
            Self::DEPTH => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::COLOR_ATTACHMENT,
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(drawn | Usage::SAMPLED);
        let device = vulkan.device();
        // SAFETY: the image is no larger than the window, and is bound to memory made for it.
        unsafe {
            let image = vulkan.own(device.create_image(&info, None)?, Device::destroy_image);
            let needs = device.get_image_memory_requirements(image.raw);
            let memory = Memory::new(vulkan, needs, MemoryLocation::GpuOnly)?;
            let allocation = &memory.allocation;
            device.bind_image_memory(image.raw, allocation.memory(), allocation.offset())?;
            let view = View::new(vulkan, image.raw, format, size)?;
            Ok(Self { view, _image: image, _memory: memory })
        }
    }

    pub fn attachment(&self) -> Attachment {
        self.view.attachment
    }
}

/// A copy of an image of four bytes a pixel.
pub struct Readback {
    image: Attachment,
    buffer: Owned<vk::Buffer>,
    memory: Memory,
}

impl Readback {
    pub fn new(vulkan: &Vulkan, image: Attachment) -> Result<Self> {
        let info = vk::BufferCreateInfo::default()
            .size(4 * image.size.as_u64vec2().element_product())
            .usage(vk::BufferUsageFlags::TRANSFER_DST);
        let device = vulkan.device();
        // SAFETY: the buffer is not empty, and is bound to memory made for it.
        unsafe {
            let buffer = vulkan.own(device.create_buffer(&info, None)?, Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(buffer.raw);
            let memory = Memory::new(vulkan, needs, MemoryLocation::GpuToCpu)?;
            let allocation = &memory.allocation;
            device.bind_buffer_memory(buffer.raw, allocation.memory(), allocation.offset())?;
            Ok(Self { image, buffer, memory })
        }
    }

    /// Records the copy, of an image that is ready to be [copied](Use::COPIED).
    pub fn record(&self, commands: &Commands) {
        use vk::PipelineStageFlags as Stage;
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let all = vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(self.image.extent().into());
        // The CPU will read the copy, and a fence alone does not make it visible.
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        let (device, raw, none) = (commands.vulkan.device(), commands.raw, Default::default());
        let (image, layout) = (self.image.image, Use::COPIED.layout);
        // SAFETY: the command buffer is outside a render pass, and the buffer has room for the image.
        unsafe {
            device.cmd_copy_image_to_buffer(raw, image, layout, self.buffer.raw, &[all]);
            device.cmd_pipeline_barrier(
                raw,
                Stage::TRANSFER,
                Stage::HOST,
                none,
                &visible,
                &[],
                &[],
            );
        }
    }

    /// The pixels, once the frame with the copy has finished.
    pub fn pixels(&self) -> Result<&[[u8; 4]]> {
        let bytes = self.memory.allocation.mapped_slice().context("the copy is not mapped")?;
        Ok(&bytes.as_chunks().0[..self.image.size.element_product() as usize])
    }
}
