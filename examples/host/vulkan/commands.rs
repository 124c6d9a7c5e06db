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
    /// As an image that fragment shaders read.
    pub const SAMPLED: Self = Self::new(
        Layout::SHADER_READ_ONLY_OPTIMAL,
        &[Stage::FRAGMENT_SHADER],
        &[Access::SHADER_READ],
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
        colors: &[&Attachment],
        depth: Option<(&Attachment, Use)>,
    ) {
        let describe = |(image, how): (&Attachment, Use)| {
            // Any other operation counts as a write, and would race with shaders that sample it.
            let is_read_only = how.layout == Use::LENT_DEPTH.layout;
            let store = if is_read_only { Store::NONE } else { Store::STORE };
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view);
            info.image_layout(how.layout).store_op(store)
        };
        let any = colors.first().copied().or(depth.map(|(image, _)| image));
        let described: [_; 8] = std::array::from_fn(|index| {
            colors.get(index).map(|image| describe((image, Use::COLOR))).unwrap_or_default()
        });
        let depth = depth.map(describe).unwrap_or_default();
        let info = vk::RenderingInfo::default()
            .render_area(any.map(Attachment::area).unwrap_or_default())
            .layer_count(1)
            .color_attachments(&described[..colors.len()])
            .depth_attachment(&depth);
        // SAFETY: the caller vouches for the command buffer and the layouts.
        unsafe { self.rendering.cmd_begin_rendering(commands, &info) };
    }

    /// The same once the frame before has finished with them, and cleared to a `color` and to `far`.
    pub unsafe fn begin_afresh(
        &self,
        commands: vk::CommandBuffer,
        colors: &[&Attachment],
        depth: Option<&Attachment>,
        color: [f32; 4],
        far: f32,
    ) {
        // SAFETY: the caller vouches for the command buffer.
        unsafe {
            colors.iter().for_each(|it| self.barrier(commands, it, Use::DISCARDED, Use::COLOR));
            depth.inspect(|it| self.barrier(commands, it, Use::DISCARDED, Use::DEPTH));
            self.begin_rendering(commands, colors, depth.map(|it| (it, Use::DEPTH)));
            for (index, image) in (0..).zip(colors.iter().copied().chain(depth)) {
                self.clear(commands, (index, image), 0..image.size.x, color, far);
            }
        }
    }

    /// Ends what `begin_rendering` began.
    pub unsafe fn end_rendering(&self, commands: vk::CommandBuffer) {
        // SAFETY: the caller vouches for the command buffer.
        unsafe { self.rendering.cmd_end_rendering(commands) };
    }

    /// Clears some columns of an attachment that is being rendered into, to `color` or else to `depth`.
    /// A colour attachment comes with its index.
    pub unsafe fn clear(
        &self,
        commands: vk::CommandBuffer,
        (index, target): (u32, &Attachment),
        columns: Range<u32>,
        color: [f32; 4],
        depth: f32,
    ) {
        let (mut rect, aspect) = (target.area(), target.range.aspect_mask);
        (rect.offset.x, rect.extent.width) = (columns.start as i32, columns.len() as u32);
        let mut clear = vk::ClearAttachment::default().aspect_mask(aspect).color_attachment(index);
        match aspect {
            vk::ImageAspectFlags::COLOR => clear.clear_value.color.float32 = color,
            _ => clear.clear_value.depth_stencil.depth = depth,
        }
        let rects = [vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 }];
        // SAFETY: the caller vouches for the command buffer and the attachment.
        unsafe { self.device.cmd_clear_attachments(commands, &[clear], &rects) };
    }

    /// Copies an image, after its `last` use, to where the CPU can read it.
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
