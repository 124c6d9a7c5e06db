//! The ring of frames in flight.

use anyhow::Result;
use ash::{Device, vk};
use motes::{Host, headless::Commands};

use crate::vulkan::{Owned, Vulkan};

pub const FRAMES_IN_FLIGHT: usize = 2;

impl Vulkan {
    pub fn host(&self) -> Host<'_> {
        Host { pipeline_cache: self.cache.raw, ..self.gpu().host(FRAMES_IN_FLIGHT as u32) }
    }

    pub fn command_pool(&self) -> Result<Owned<vk::CommandPool>> {
        let family = self.host().queue_family;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the device has a queue of that family.
        let pool = unsafe { self.device().create_command_pool(&info, None)? };
        Ok(self.own(pool, Device::destroy_command_pool))
    }

    pub fn semaphore(&self) -> Result<Owned<vk::Semaphore>> {
        // SAFETY: the device is alive.
        let semaphore = unsafe { self.device().create_semaphore(&Default::default(), None)? };
        Ok(self.own(semaphore, Device::destroy_semaphore))
    }

    /// Waits for all that has been submitted. A lost device uses nothing any more, and the next
    /// submission reports it.
    pub fn wait_idle(&self) {
        // SAFETY: the queue is locked.
        _ = unsafe { self.device().queue_wait_idle(*self.gpu().queue()) };
    }
}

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
        // SAFETY: the buffer is recording, and the viewer frees nothing until its frames finish.
        record(&unsafe { self.vulkan.graphics.commands(frame.commands) })?;

        let (buffers, stages) =
            ([frame.commands], [vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT]);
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
            device.queue_submit(*self.vulkan.gpu().queue(), &[submit], frame.finished.raw)?;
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
