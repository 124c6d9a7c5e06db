//! A two-dimensional image with its memory and its view.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::{Device, Memory, Resource};
use crate::error::Result;

/// An image of one level and one sample. Dropping it frees it at once.
pub struct Image {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub size: UVec2,
    pub range: vk::ImageSubresourceRange,
    memory: Option<Memory>,
    device: Arc<Device>,
}

impl Image {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: UVec2,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<Self> {
        Self::swizzled(device, name, size, format, usage, vk::ComponentMapping::default())
    }

    /// One whose view takes each of its channels from where `channels` says.
    pub fn swizzled(
        device: &Arc<Device>,
        name: &str,
        size: UVec2,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        channels: vk::ComponentMapping,
    ) -> Result<Self> {
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect =
            if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        // Each handle joins `image` as soon as it exists, so that a failure frees it.
        let mut image = Self {
            raw: vk::Image::null(),
            view: vk::ImageView::null(),
            size,
            range,
            memory: None,
            device: device.clone(),
        };
        // SAFETY: the device is alive, and the image is new.
        unsafe {
            image.raw = device.raw.create_image(&info, None)?;
            let (resource, location) = (Resource::Image(image.raw), MemoryLocation::GpuOnly);
            image.memory = Some(device.heap.bind(&device.raw, name, resource, location)?);
            let view = vk::ImageViewCreateInfo::default()
                .image(image.raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .components(channels)
                .subresource_range(range);
            image.view = device.raw.create_image_view(&view, None)?;
        }
        device.name(image.raw, name);
        Ok(image)
    }

    /// A change of the whole image's layout.
    pub fn transition(
        &self,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) -> vk::ImageMemoryBarrier<'static> {
        vk::ImageMemoryBarrier::default()
            .image(self.raw)
            .subresource_range(self.range)
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: an image that commands have used is dropped only after their frame has finished.
        unsafe {
            self.device.raw.destroy_image_view(self.view, None);
            self.device.raw.destroy_image(self.raw, None);
        }
    }
}
