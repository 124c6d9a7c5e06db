//! Timestamps that hold nothing up, and so can be taken in every frame and inside a render pass.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::Result;

/// A few timestamps of one frame.
pub struct Stopwatch {
    pool: vk::QueryPool,
    /// One bit for each that has been written.
    written: u32,
    device: Arc<Device>,
}

impl Stopwatch {
    pub const MARKS: u32 = 8;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self { pool: device.timestamps(2 * Self::MARKS)?, written: 0, device: device.clone() })
    }

    /// Readies it for a frame, outside any render pass.
    pub(super) fn reset(&mut self, commands: vk::CommandBuffer) {
        // SAFETY: the command buffer is recording, and the last frame to use the queries has finished.
        unsafe { self.device.raw.cmd_reset_query_pool(commands, self.pool, 0, 2 * Self::MARKS) };
        self.written = 0;
    }

    /// Notes when all commands so far have finished, unless this frame has noted `mark` already.
    pub(super) fn mark(&mut self, commands: vk::CommandBuffer, mark: u32) {
        if self.written & 1 << mark == 0 {
            self.written |= 1 << mark;
            // lavapipe reads its clock only when it next flushes, which the second makes it do.
            for query in [2 * mark, 2 * mark + 1] {
                let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
                // SAFETY: the command buffer is recording, and the query was reset in this frame.
                unsafe { self.device.raw.cmd_write_timestamp(commands, stage, self.pool, query) };
            }
        }
    }

    /// The milliseconds between two marks of a finished frame, if it reached both.
    pub fn between(&self, start: u32, end: u32) -> Option<f64> {
        let read = |mark: u32| {
            let (mut ticks, flags) = ([0_u64], vk::QueryResultFlags::TYPE_64);
            (self.written & 1 << mark != 0).then_some(())?;
            // SAFETY: the query was reset and written by a frame that has finished.
            unsafe {
                self.device.raw.get_query_pool_results(self.pool, 2 * mark, &mut ticks, flags)
            }
            .ok()
            .map(|()| ticks[0])
        };
        Some(self.device.elapsed_ms(read(start)?, read(end)?))
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        // SAFETY: dropped only after its last frame has finished.
        unsafe { self.device.raw.destroy_query_pool(self.pool, None) };
    }
}
