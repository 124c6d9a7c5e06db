//! The barriers and render passes that a host records around Motes.

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use glam::{UVec2, Vec4};

use super::{Attachment, Graphics};

/// A way of using an image: one side of a barrier.
#[derive(Clone, Copy, Debug)]
pub struct ImageUse {
    stages: Stage,
    access: Access,
    layout: Layout,
}

impl ImageUse {
    /// Whatever an earlier frame did, with the contents dropped.
    pub const SPENT: Self =
        Self::of(&[Stage::ALL_COMMANDS], &[Access::MEMORY_WRITE], Layout::UNDEFINED);
    /// Fresh from a swapchain, whose semaphore is awaited at the colour output.
    pub const ACQUIRED: Self = Self::of(&[Stage::COLOR_ATTACHMENT_OUTPUT], &[], Layout::UNDEFINED);
    /// Handed back to a swapchain.
    pub const PRESENTED: Self = Self::of(&[Stage::BOTTOM_OF_PIPE], &[], Layout::PRESENT_SRC_KHR);
    /// Drawn or blended into.
    pub const DRAWN: Self = Self::of(
        &[Stage::COLOR_ATTACHMENT_OUTPUT],
        &[Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE],
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    /// Read by fragment shaders.
    pub const SAMPLED: Self = Self::of(
        &[Stage::FRAGMENT_SHADER],
        &[Access::SHADER_READ],
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    /// Copied from.
    pub const COPIED: Self =
        Self::of(&[Stage::TRANSFER], &[Access::TRANSFER_READ], Layout::TRANSFER_SRC_OPTIMAL);
    /// The depth of an opaque pass.
    pub const DEPTH_WRITTEN: Self = Self::of(
        &[Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS],
        &[Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE],
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    /// Sampled by particles, and tested against.
    pub const DEPTH_READ: Self = Self::of(
        &[Stage::COMPUTE_SHADER, Stage::FRAGMENT_SHADER, Self::DEPTH_WRITTEN.stages],
        &[Access::SHADER_READ, Self::DEPTH_WRITTEN.access],
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    );

    /// The layout that the image is in.
    pub const fn layout(self) -> Layout {
        self.layout
    }

    const fn of(mut stages: &[Stage], mut accesses: &[Access], layout: Layout) -> Self {
        let (mut stage_bits, mut access_bits) = (0, 0);
        while let [stage, rest @ ..] = stages {
            (stage_bits, stages) = (stage_bits | stage.as_raw(), rest);
        }
        while let [access, rest @ ..] = accesses {
            (access_bits, accesses) = (access_bits | access.as_raw(), rest);
        }
        Self { stages: Stage::from_raw(stage_bits), access: Access::from_raw(access_bits), layout }
    }
}

/// What a render pass starts from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clear {
    /// In linear light.
    pub color: Vec4,
    /// Where there is a depth attachment.
    pub depth: f32,
}

/// A command buffer that is recording. [`Graphics::commands`] says what it relies on.
pub struct Commands<'a> {
    pub(super) raw: vk::CommandBuffer,
    pub(super) graphics: &'a Graphics,
}

impl Commands<'_> {
    /// The command buffer.
    pub fn raw(&self) -> vk::CommandBuffer {
        self.raw
    }

    /// Its device.
    pub fn device(&self) -> &ash::Device {
        self.graphics.gpu().device()
    }

    /// Makes one use of an image wait for another. It comes outside a render pass.
    pub fn barrier(&self, image: Attachment, from: ImageUse, to: ImageUse) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.image)
            .subresource_range(Attachment::range(image.format))
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(from.access)
            .dst_access_mask(to.access)
            .old_layout(from.layout)
            .new_layout(to.layout);
        let (device, none) = (self.device(), vk::DependencyFlags::empty());
        // SAFETY: the buffer is recording, and the image is alive.
        unsafe {
            device.cmd_pipeline_barrier(
                self.raw,
                from.stages,
                to.stages,
                none,
                &[],
                &[],
                &[barrier],
            )
        };
    }

    /// Runs `draw` in a render pass. With `clear` it starts afresh and may write the depth;
    /// without, it draws over what is there and only tests the depth.
    pub fn render<R>(
        &self,
        color: Attachment,
        depth: Option<Attachment>,
        clear: Option<Clear>,
        draw: impl FnOnce() -> R,
    ) -> R {
        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
        let (load, depth_use, depth_store) = match clear {
            Some(_) => (Load::CLEAR, ImageUse::DEPTH_WRITTEN, Store::STORE),
            None => (Load::LOAD, ImageUse::DEPTH_READ, Store::NONE),
        };
        let attach = |image: Attachment, usage: ImageUse| {
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view);
            info.image_layout(usage.layout).load_op(load)
        };
        let clear = clear.unwrap_or_default();
        let colors = [attach(color, ImageUse::DRAWN).clear_value(clear_value(clear.color))];
        let depth_stencil = vk::ClearDepthStencilValue { depth: clear.depth, stencil: 0 };
        let depth = depth.map(|depth| {
            let far = vk::ClearValue { depth_stencil };
            attach(depth, depth_use).store_op(depth_store).clear_value(far)
        });
        let mut info = vk::RenderingInfo::default()
            .render_area(color.extent().into())
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the buffer is recording, and the caller's barriers left the images in these layouts.
        unsafe { self.graphics.rendering.cmd_begin_rendering(self.raw, &info) };
        let drawn = draw();
        // SAFETY: the render pass was just begun.
        unsafe { self.graphics.rendering.cmd_end_rendering(self.raw) };
        drawn
    }

    /// Fills the pixels from `least` up to `greatest`, within the present render pass.
    pub fn fill(&self, least: UVec2, greatest: UVec2, color: Vec4) {
        if least.cmplt(greatest).all() {
            let clear = vk::ClearAttachment::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .clear_value(clear_value(color));
            let area = vk::ClearRect::default().rect(rect(least, greatest - least)).layer_count(1);
            // SAFETY: the buffer is in a render pass that holds the area, which is not empty.
            unsafe { self.device().cmd_clear_attachments(self.raw, &[clear], &[area]) };
        }
    }

    /// Sets the viewport and the scissor.
    pub fn aim(&self, start: UVec2, size: UVec2) {
        let (from, extent) = (start.as_vec2(), size.as_vec2());
        let viewport = vk::Viewport::default().x(from.x).y(from.y).max_depth(1.0);
        let viewport = viewport.width(extent.x).height(extent.y);
        // SAFETY: the buffer is recording.
        unsafe {
            self.device().cmd_set_viewport(self.raw, 0, &[viewport]);
            self.device().cmd_set_scissor(self.raw, 0, &[rect(start, size)]);
        }
    }
}

fn clear_value(color: Vec4) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { float32: color.into() } }
}

fn rect(start: UVec2, size: UVec2) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: start.x as i32, y: start.y as i32 },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}
