//! Images to draw into, and the way by which one reaches the CPU.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::{Commands, Gpu, ImageUse};
use crate::{
    error::{Error, Result},
    gpu::{self, Buffer, Device},
};

/// Makes attachments on a [`Gpu`], and records into them. Clones share the device.
#[derive(Clone)]
pub struct Graphics {
    pub(super) device: Arc<Device>,
    pub(super) rendering: ash::khr::dynamic_rendering::Device,
    /// Last, since it keeps the device alive.
    gpu: Gpu,
}

impl Graphics {
    /// It creates nothing on the device.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let host = gpu.host(1);
        Ok(Self {
            // SAFETY: the handles are those of `gpu`, of which this keeps a clone.
            device: unsafe { Device::new(&host, None)? },
            rendering: ash::khr::dynamic_rendering::Device::new(host.instance, host.device),
            gpu: gpu.clone(),
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Fails unless the device offers `features` for `format`, so as to do `what`.
    pub fn require(
        &self,
        what: &str,
        format: vk::Format,
        features: vk::FormatFeatureFlags,
    ) -> Result<()> {
        let host = self.gpu.host(1);
        // SAFETY: the physical device is this instance's.
        let offered = unsafe {
            host.instance.get_physical_device_format_properties(host.physical_device, format)
        };
        if offered.optimal_tiling_features.contains(features) {
            return Ok(());
        }
        let name = &self.gpu.info().name;
        Err(Error::Unsupported(format!("{name} cannot {what} {format:?}: choose another device")))
    }

    /// An image that can be drawn into and sampled: a colour, or [`Image::DEPTH`].
    pub fn image(&self, name: &str, format: vk::Format, size: UVec2) -> Result<Image> {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let (usage, feature) = match format {
            Image::DEPTH => (Usage::DEPTH_STENCIL_ATTACHMENT, Feature::DEPTH_STENCIL_ATTACHMENT),
            _ => (Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, Feature::COLOR_ATTACHMENT_BLEND),
        };
        // Vulkan does not promise blending into 32-bit floats, nor a depth attachment of them.
        self.require("draw into", format, feature)?;
        let host = self.gpu.host(1);
        // SAFETY: the physical device is this instance's.
        let about = unsafe { host.instance.get_physical_device_properties(host.physical_device) };
        let most = about.limits.max_image_dimension2_d;
        if size.min_element() == 0 || size.max_element() > most {
            return Err(Error::Invalid(format!("an image must be from 1 to {most} pixels across")));
        }
        let image = gpu::Image::new(&self.device, name, size, format, usage | Usage::SAMPLED)?;
        Ok(Image { image, format, _gpu: self.gpu.clone() })
    }

    /// Room for a copy of `image`, which has 8-bit or floating-point RGBA pixels.
    pub fn readback(&self, image: Attachment) -> Result<Readback> {
        let each = match image.format {
            vk::Format::R32G32B32A32_SFLOAT => 16,
            vk::Format::R16G16B16A16_SFLOAT => 8,
            vk::Format::R8G8B8A8_SRGB | vk::Format::B8G8R8A8_SRGB => 4,
            other => return Err(Error::Invalid(format!("{other:?} cannot be read back"))),
        };
        let bytes = each * image.size.as_u64vec2().element_product();
        let buffer = Buffer::mapped(&self.device, "picture", bytes, MemoryLocation::GpuToCpu)?;
        Ok(Readback { image, buffer, bytes: bytes as usize, _gpu: self.gpu.clone() })
    }

    /// Records into `raw`.
    ///
    /// # Safety
    ///
    /// `raw` is recording, outside a render pass, for as long as the result lives. Each attachment
    /// and readback that it is given outlives the commands, and each image is in the layout that
    /// the call states.
    pub unsafe fn commands(&self, raw: vk::CommandBuffer) -> Commands<'_> {
        Commands { raw, graphics: self }
    }
}

/// The handles of an image that is drawn into.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// It has one level, one layer and one sample.
    pub image: vk::Image,
    /// Of all of it.
    pub view: vk::ImageView,
    /// Of both.
    pub format: vk::Format,
    /// Of the part that is drawn, in pixels from the top left.
    pub size: UVec2,
}

impl Attachment {
    /// Its size, as Vulkan takes it.
    pub fn extent(&self) -> vk::Extent2D {
        vk::Extent2D { width: self.size.x, height: self.size.y }
    }

    /// All of an image of `format`.
    pub fn range(format: vk::Format) -> vk::ImageSubresourceRange {
        use vk::ImageAspectFlags as Aspect;
        let aspect = if format == Image::DEPTH { Aspect::DEPTH } else { Aspect::COLOR };
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
    }
}

/// An image with its memory. Dropping it frees it at once.
pub struct Image {
    image: gpu::Image,
    format: vk::Format,
    _gpu: Gpu,
}

impl Image {
    /// The format of a depth buffer.
    pub const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

    /// Its handles.
    pub fn attachment(&self) -> Attachment {
        let Self { image, format, .. } = self;
        Attachment { image: image.raw, view: image.view, format: *format, size: image.size }
    }
}

/// A copy of an image, in memory that the CPU can read.
pub struct Readback {
    image: Attachment,
    buffer: Buffer,
    bytes: usize,
    _gpu: Gpu,
}

impl Readback {
    /// Records the copy. The image has just been drawn, and is left [`COPIED`](ImageUse::COPIED).
    pub fn record(&self, commands: &Commands) {
        use vk::PipelineStageFlags as Stage;
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let all = [vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(self.image.extent().into())];
        // The CPU will read the copy, and a fence alone does not make it visible.
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        let (device, raw, none) = (commands.device(), commands.raw, Default::default());
        let (image, layout) = (self.image.image, ImageUse::COPIED.layout());
        // The copy reads what has been drawn.
        commands.barrier(self.image, ImageUse::DRAWN, ImageUse::COPIED);
        // SAFETY: the command buffer is outside a render pass, and the buffer has room for the image.
        unsafe {
            device.cmd_copy_image_to_buffer(raw, image, layout, self.buffer.raw, &all);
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

    /// The pixels, row by row, once the commands with the copy have finished.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer.bytes()[..self.bytes]
    }
}
