//! Recording and submitting.
//!
//! Each function is safe where the Vulkan command that it is named after would be.
#![allow(clippy::missing_safety_doc)]

use std::ops::Range;

use ash::vk::{
    self, AccessFlags as Access, AttachmentStoreOp as Store, ImageLayout as Layout,
    PipelineStageFlags as Stage,
};

use super::{Attachment, Buffer, Frame, Result, Vulkan};

/// One side of an image barrier.
#[derive(Clone, Copy)]
pub struct Use {
    /// The image's layout.
    pub layout: Layout,
    stages: Stage,
    access: Access,
}

impl Use {
    const TESTS: &[Stage] = &[Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS];

    /// Whatever an earlier frame did. The contents are not kept.
    pub const DISCARDED: Self =
        Self::new(Layout::UNDEFINED, &[Stage::ALL_COMMANDS], &[Access::MEMORY_WRITE]);
    /// As a colour attachment.
    pub const COLOR: Self = Self::new(
        Layout::COLOR_ATTACHMENT_OPTIMAL,
        &[Stage::COLOR_ATTACHMENT_OUTPUT],
        &[Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE],
    );
    /// As a depth attachment that is written.
    pub const DEPTH: Self = Self::new(
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        Self::TESTS,
        &[Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE],
    );
    /// As a depth attachment that is tested and sampled.
    pub const LENT_DEPTH: Self = Self::new(
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        &[Self::DEPTH.stages, Stage::COMPUTE_SHADER, Stage::FRAGMENT_SHADER],
        &[Self::DEPTH.access, Access::SHADER_READ],
    );
    /// As either end of a copy or a resolve.
    pub const TRANSFER: Self = Self::new(
        Layout::GENERAL,
        &[Stage::TRANSFER],
        &[Access::TRANSFER_READ, Access::TRANSFER_WRITE],
    );

    /// Takes lists, since flags have no `|` in a constant.
    const fn new(layout: Layout, mut stages: &[Stage], mut accesses: &[Access]) -> Self {
        let (mut all_stages, mut access) = (0, 0);
        while let [first, rest @ ..] = stages {
            (all_stages, stages) = (all_stages | first.as_raw(), rest);
        }
        while let [first, rest @ ..] = accesses {
            (access, accesses) = (access | first.as_raw(), rest);
        }
        Self { layout, stages: Stage::from_raw(all_stages), access: Access::from_raw(access) }
    }
}

impl Attachment {
    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size.x, height: self.size.y }.into()
    }
}

impl Vulkan {
    /// Waits for the frame's last submission, and starts to record it again.
    pub unsafe fn begin(&self, frame: &Frame) -> Result<vk::CommandBuffer> {
        // SAFETY: after the wait, the command buffer is not pending.
        unsafe {
            self.device.wait_for_fences(&[frame.fence], true, u64::MAX)?;
            self.device.begin_command_buffer(frame.commands, &Default::default())?;
        }
        Ok(frame.commands)
    }

    /// Submits a frame whose command buffer has ended.
    pub unsafe fn submit(&self, frame: &Frame) -> Result<()> {
        let info = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&frame.commands));
        // SAFETY: `begin` has waited for the fence, and the device has this one queue.
        unsafe {
            self.device.reset_fences(&[frame.fence])?;
            let queue = self.device.get_device_queue(self.queue_family, 0);
            Ok(self.device.queue_submit(queue, &[info], frame.fence)?)
        }
    }

    /// Has one use of an image wait for another.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer, of: &Attachment, from: Use, to: Use) {
        let barrier = [vk::ImageMemoryBarrier::default()
            .image(of.image)
            .subresource_range(of.range)
            .old_layout(from.layout)
            .new_layout(to.layout)
            .src_access_mask(from.access)
            .dst_access_mask(to.access)];
        let (none, device) = (vk::DependencyFlags::empty(), &self.device);
        // SAFETY: the caller vouches for the command buffer.
        unsafe {
            device.cmd_pipeline_barrier(commands, from.stages, to.stages, none, &[], &[], &barrier)
        };
    }

    /// Starts to render into attachments, which keep their contents.
    pub unsafe fn begin_rendering(
        &self,
        commands: vk::CommandBuffer,
        color: &Attachment,
        depth: Option<(&Attachment, Use)>,
    ) {
        let describe = |(image, how): (&Attachment, Use)| {
            // Any other operation counts as a write, and would race with shaders that sample it.
            let is_read_only = how.layout == Use::LENT_DEPTH.layout;
            let store = if is_read_only { Store::NONE } else { Store::STORE };
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view);
            info.image_layout(how.layout).store_op(store)
        };
        let (colors, depth) = ([describe((color, Use::COLOR))], depth.map(describe));
        let depth = depth.unwrap_or_default();
        let info = vk::RenderingInfo::default()
            .render_area(color.area())
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: the caller vouches for the command buffer and the layouts.
        unsafe { self.rendering.cmd_begin_rendering(commands, &info) };
    }

    /// Ends what `begin_rendering` began.
    pub unsafe fn end_rendering(&self, commands: vk::CommandBuffer) {
        // SAFETY: the caller vouches for the command buffer.
        unsafe { self.rendering.cmd_end_rendering(commands) };
    }

    /// Clears some columns of the attachments that are being rendered into.
    pub unsafe fn clear(
        &self,
        commands: vk::CommandBuffer,
        target: &Attachment,
        columns: Range<u32>,
        color: [f32; 4],
        depth: Option<f32>,
    ) {
        let mut rect = target.area();
        (rect.offset.x, rect.extent.width) = (columns.start as i32, columns.len() as u32);
        let mut clears = [vk::ImageAspectFlags::COLOR, vk::ImageAspectFlags::DEPTH]
            .map(|aspect| vk::ClearAttachment::default().aspect_mask(aspect));
        clears[0].clear_value.color.float32 = color;
        clears[1].clear_value.depth_stencil.depth = depth.unwrap_or_default();
        let clears = &clears[..1 + usize::from(depth.is_some())];
        let rects = [vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 }];
        // SAFETY: the caller vouches for the command buffer and the attachments.
        unsafe { self.device.cmd_clear_attachments(commands, clears, &rects) };
    }

    /// Copies a colour image, after its `last` use, to where the CPU can read it.
    pub unsafe fn read_back(
        &self,
        commands: vk::CommandBuffer,
        color: &Attachment,
        last: Use,
        to: &Buffer,
    ) {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(color.range.aspect_mask)
            .layer_count(1);
        let whole = [vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(color.area().extent.into())];
        // The CPU reads what the copy writes, and the next frame's copy overwrites it.
        let written = [vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ | Access::TRANSFER_WRITE)];
        let (after, none) = (Stage::HOST | Stage::TRANSFER, vk::DependencyFlags::empty());
        let device = &self.device;
        // SAFETY: the caller vouches for the command buffer, and for the buffer's size.
        unsafe {
            self.barrier(commands, color, last, Use::TRANSFER);
            device.cmd_copy_image_to_buffer(commands, color.image, Layout::GENERAL, to.raw, &whole);
            device.cmd_pipeline_barrier(commands, Stage::TRANSFER, after, none, &written, &[], &[]);
        }
    }
}
