//! Command buffers: the ring of frames in flight, and barriers and render passes within one.

use anyhow::Result;
use ash::{
    Device,
    vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage},
};
use motes::glam::{UVec2, Vec4};

use super::{FRAMES_IN_FLIGHT, Owned, Vulkan};

struct Frame {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    finished: Owned<vk::Fence>,
    acquired: Owned<vk::Semaphore>,
}

impl Frame {
    fn new(vulkan: &Vulkan) -> Result<Self> {
        let (device, pool) = (vulkan.device(), vulkan.command_pool()?);
        let one =
            vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the device and the pool are alive.
        let (commands, fence) = unsafe {
            (device.allocate_command_buffers(&one)?[0], device.create_fence(&signalled, None)?)
        };
        let finished = vulkan.own(fence, Device::destroy_fence);
        Ok(Self { pool, commands, finished, acquired: vulkan.semaphore()? })
    }
}

/// The frames in flight. Dropping it waits for them, so it goes before all that they use.
pub struct Frames {
    ring: Vec<Frame>,
    next: usize,
    vulkan: Vulkan,
}

impl Frames {
    pub fn new(vulkan: &Vulkan) -> Result<Self> {
        let ring = (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(vulkan)).collect::<Result<_>>()?;
        Ok(Self { ring, next: 0, vulkan: vulkan.clone() })
    }

    fn wait(&self, frame: &Frame) -> motes::Result<()> {
        // SAFETY: the fence is signalled, or its frame has been submitted.
        Ok(unsafe { self.vulkan.device().wait_for_fences(&[frame.finished.raw], true, u64::MAX) }?)
    }

    /// Waits for every frame.
    pub fn finish(&self) -> motes::Result<()> {
        self.ring.iter().try_for_each(|frame| self.wait(frame))
    }

    /// Waits for the oldest frame, and gives the semaphore with which to acquire the next one's image.
    pub fn make_room(&self) -> motes::Result<vk::Semaphore> {
        self.wait(&self.ring[self.next])?;
        Ok(self.ring[self.next].acquired.raw)
    }

    /// Submits what `record` records. With `drawn`, the frame waits for its image to be acquired,
    /// and signals that semaphore. If `record` fails, nothing is submitted.
    pub fn submit(
        &mut self,
        drawn: Option<vk::Semaphore>,
        record: impl FnOnce(&Commands) -> Result<()>,
    ) -> Result<()> {
        let acquired = [self.make_room()?];
        let (device, frame) = (self.vulkan.device(), &self.ring[self.next]);
        let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
        let begin = vk::CommandBufferBeginInfo::default().flags(once);
        // SAFETY: the frame that last used the pool has finished.
        unsafe {
            device.reset_command_pool(frame.pool.raw, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(frame.commands, &begin)?;
        }
        record(&Commands { raw: frame.commands, vulkan: &self.vulkan })?;

        let (buffers, stages) = ([frame.commands], [Use::ACQUIRED.stages]);
        let mut submit = vk::SubmitInfo::default().command_buffers(&buffers);
        if drawn.is_some() {
            submit = submit.wait_semaphores(&acquired).wait_dst_stage_mask(&stages);
            submit = submit.signal_semaphores(drawn.as_slice());
        }
        // SAFETY: the buffer is recording, and the queue is locked. The fence is reset only now that
        // a submission is sure to follow; should that fail, the viewer ends without waiting for it.
        unsafe {
            device.end_command_buffer(frame.commands)?;
            device.reset_fences(&[frame.finished.raw])?;
            device.queue_submit(*self.vulkan.gpu.queue(), &[submit], frame.finished.raw)?;
        }
        self.next = (self.next + 1) % self.ring.len();
        Ok(())
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.vulkan.wait_idle();
    }
}

/// A way of using an image: one side of a barrier.
#[derive(Clone, Copy)]
pub struct Use {
    stages: Stage,
    access: Access,
    pub layout: Layout,
}

impl Use {
    /// Whatever an earlier frame did, with the contents dropped.
    pub const SPENT: Self =
        Self::of(&[Stage::ALL_COMMANDS], &[Access::MEMORY_WRITE], Layout::UNDEFINED);
    pub const ACQUIRED: Self = Self::of(&[Stage::COLOR_ATTACHMENT_OUTPUT], &[], Layout::UNDEFINED);
    pub const PRESENTED: Self = Self::of(&[Stage::BOTTOM_OF_PIPE], &[], Layout::PRESENT_SRC_KHR);
    pub const DRAWN: Self = Self::of(
        &[Stage::COLOR_ATTACHMENT_OUTPUT],
        &[Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE],
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub const SAMPLED: Self = Self::of(
        &[Stage::FRAGMENT_SHADER],
        &[Access::SHADER_READ],
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    pub const COPIED: Self =
        Self::of(&[Stage::TRANSFER], &[Access::TRANSFER_READ], Layout::TRANSFER_SRC_OPTIMAL);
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

/// An image to draw into, which outlives the frame being recorded.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub range: vk::ImageSubresourceRange,
    /// Of the part that is drawn, from the top left.
    pub size: UVec2,
}

impl Attachment {
    pub fn extent(&self) -> vk::Extent2D {
        vk::Extent2D { width: self.size.x, height: self.size.y }
    }
}

/// A command buffer that is recording.
pub struct Commands<'a> {
    pub raw: vk::CommandBuffer,
    pub vulkan: &'a Vulkan,
}

impl Commands<'_> {
    /// Makes one use of an image wait for another. It comes outside a render pass.
    pub fn barrier(&self, image: Attachment, from: Use, to: Use) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.image)
            .subresource_range(image.range)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(from.access)
            .dst_access_mask(to.access)
            .old_layout(from.layout)
            .new_layout(to.layout);
        let (device, none) = (self.vulkan.device(), vk::DependencyFlags::empty());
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

    /// Runs `draw` in a render pass. With `clear` it starts afresh and may write the reversed depth;
    /// without, it draws over what is there and only tests the depth.
    pub fn render(
        &self,
        color: Attachment,
        depth: Option<Attachment>,
        clear: Option<Vec4>,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
        let (load, depth_use, depth_store) = match clear {
            Some(_) => (Load::CLEAR, Use::DEPTH_WRITTEN, Store::STORE),
            None => (Load::LOAD, Use::DEPTH_READ, Store::NONE),
        };
        let attach = |image: Attachment, usage: Use| {
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view);
            info.image_layout(usage.layout).load_op(load)
        };
        let colors =
            [attach(color, Use::DRAWN).clear_value(clear_value(clear.unwrap_or_default()))];
        let depth = depth.map(|depth| attach(depth, depth_use).store_op(depth_store));
        let mut info = vk::RenderingInfo::default()
            .render_area(color.extent().into())
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the buffer is recording, and the caller's barriers left the images in these layouts.
        unsafe { self.vulkan.rendering.cmd_begin_rendering(self.raw, &info) };
        let drawn = draw();
        // SAFETY: the render pass was just begun.
        unsafe { self.vulkan.rendering.cmd_end_rendering(self.raw) };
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
            unsafe { self.vulkan.device().cmd_clear_attachments(self.raw, &[clear], &[area]) };
        }
    }

    /// Sets the viewport and the scissor.
    pub fn aim(&self, start: UVec2, size: UVec2) {
        let (from, extent) = (start.as_vec2(), size.as_vec2());
        let viewport = vk::Viewport::default().x(from.x).y(from.y).max_depth(1.0);
        let viewport = viewport.width(extent.x).height(extent.y);
        // SAFETY: the buffer is recording.
        unsafe {
            self.vulkan.device().cmd_set_viewport(self.raw, 0, &[viewport]);
            self.vulkan.device().cmd_set_scissor(self.raw, 0, &[rect(start, size)]);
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
