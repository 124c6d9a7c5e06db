//! Records, submits, waits for and times one command buffer at a time.

use std::{sync::Arc, time::Instant};

use ash::vk;

use super::Gpu;
use crate::{
    error::Result,
    gpu::{Device, Timer},
};

/// What a frame took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FrameTime {
    /// From its first command to its last, by timestamp queries; 0 on a device that has none.
    pub gpu_ms: f64,
    /// From the start of recording to the fence, by the host's clock.
    pub wall_ms: f64,
    /// The part of that spent recording.
    pub record_ms: f64,
    /// The invocations of vertex shaders in the blended draws, where the device can count them.
    pub vertices: Option<u64>,
}

pub struct Submitter {
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    timer: Timer,
    gpu: Gpu,
}

impl Submitter {
    pub fn new(gpu: &Gpu, device: &Arc<Device>) -> Result<Self> {
        let (pool, commands, fence) = Default::default();
        let mut submitter =
            Self { pool, commands, fence, timer: Timer::new(device)?, gpu: gpu.clone() };
        // SAFETY: the device is alive. Each handle joins `submitter` as soon as it exists.
        unsafe {
            let info =
                vk::CommandPoolCreateInfo::default().queue_family_index(gpu.info().queue_family);
            submitter.pool = device.raw.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(submitter.pool)
                .command_buffer_count(1);
            submitter.commands = device.raw.allocate_command_buffers(&info)?[0];
            submitter.fence = device.raw.create_fence(&vk::FenceCreateInfo::default(), None)?;
        }
        device.name(submitter.commands, "frame");
        Ok(submitter)
    }

    /// Runs what `record` records. Even after it fails, what it has recorded is run.
    pub fn run(
        &mut self,
        record: impl FnOnce(vk::CommandBuffer) -> Result<()>,
    ) -> Result<FrameTime> {
        let (device, commands) = (self.gpu.device(), self.commands);
        let start = Instant::now();
        let elapsed = || start.elapsed().as_secs_f64() * 1e3;
        // SAFETY: the last submission was waited for.
        unsafe {
            device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
            device.begin_command_buffer(
                commands,
                &vk::CommandBufferBeginInfo::default().flags(once),
            )?;
        }
        self.timer.start(commands, "frame", None);
        let recorded = record(commands);
        self.timer.stop(commands);
        let record_ms = elapsed();
        // SAFETY: the command buffer is recording, the fence is unsignalled, and the queue is locked.
        unsafe {
            device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(*self.gpu.queue(), &[submit], self.fence)?;
            device.wait_for_fences(&[self.fence], true, u64::MAX)?;
            device.reset_fences(&[self.fence])?;
        }
        let wall_ms = elapsed();

        let mut gpu_ms = 0.0;
        self.timer.collect(|_, _, ms| gpu_ms = ms)?;
        recorded.and(self.gpu.check_validation())?;
        Ok(FrameTime { gpu_ms, wall_ms, record_ms, vertices: None })
    }
}

impl Drop for Submitter {
    fn drop(&mut self) {
        // SAFETY: the last submission was waited for.
        unsafe {
            self.gpu.device().destroy_fence(self.fence, None);
            self.gpu.device().destroy_command_pool(self.pool, None);
        }
    }
}
