//! One frame's timestamp queries.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::Result;

/// Times the passes of one frame.
pub struct Timer {
    pool: vk::QueryPool,
    /// Each has two queries: its start and its end.
    passes: Vec<(&'static str, Option<u64>)>,
    running: bool,
    device: Arc<Device>,
}

impl Timer {
    /// Passes beyond this many in a frame, as in a long pre-warm, go untimed.
    const MAX_PASSES: usize = 512;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let pool = device.timestamps(2 * Self::MAX_PASSES as u32)?;
        Ok(Self { pool, passes: Vec::new(), running: false, device: device.clone() })
    }

    /// Starts a pass, outside any render pass, once all before it has finished.
    pub fn start(&mut self, commands: vk::CommandBuffer, name: &'static str, owner: Option<u64>) {
        if self.device.timestamp_bits == 0 || self.passes.len() == Self::MAX_PASSES {
            return;
        }
        let query = 2 * self.passes.len() as u32;
        // SAFETY: the command buffer is recording, and the last frame to use these queries has finished.
        unsafe { self.device.raw.cmd_reset_query_pool(commands, self.pool, query, 2) };
        self.stamp(commands, query);
        self.passes.push((name, owner));
        self.running = true;
    }

    pub fn stop(&mut self, commands: vk::CommandBuffer) {
        if std::mem::take(&mut self.running) {
            self.stamp(commands, 2 * self.passes.len() as u32 - 1);
        }
    }

    fn stamp(&self, commands: vk::CommandBuffer, query: u32) {
        use vk::PipelineStageFlags as Stage;
        let device = &self.device.raw;
        let none = vk::DependencyFlags::empty();
        let drain = || {
            // SAFETY: the command buffer is recording, outside a render pass.
            unsafe {
                device.cmd_pipeline_barrier(
                    commands,
                    Stage::ALL_COMMANDS,
                    Stage::ALL_COMMANDS,
                    none,
                    &[],
                    &[],
                    &[],
                )
            }
        };
        // The first barrier keeps passes from overlapping. The second makes lavapipe read its clock
        // now, and not when it next flushes.
        drain();
        // SAFETY: the query has just been reset.
        unsafe { device.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, self.pool, query) };
        drain();
    }

    /// Gives `each` the name, the owner and the milliseconds of every pass of a finished frame.
    pub fn collect(&mut self, mut each: impl FnMut(&'static str, Option<u64>, f64)) -> Result<()> {
        if self.passes.is_empty() {
            return Ok(());
        }
        let mut stamps = [0_u64; 2 * Self::MAX_PASSES];
        let stamps = &mut stamps[..2 * self.passes.len()];
        // SAFETY: the queries were reset and written by a frame that has finished.
        match unsafe {
            self.device.raw.get_query_pool_results(
                self.pool,
                0,
                stamps,
                vk::QueryResultFlags::TYPE_64,
            )
        } {
            // The host began a pass and never ended it.
            Err(vk::Result::NOT_READY) => self.passes.clear(),
            result => result?,
        }
        for ((name, owner), stamps) in self.passes.drain(..).zip(stamps.chunks(2)) {
            each(name, owner, self.device.elapsed_ms(stamps[0], stamps[1]));
        }
        Ok(())
    }

    /// Forgets passes whose commands will never run.
    pub fn forget(&mut self) {
        self.passes.clear();
        self.running = false;
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: dropped with the whole system, after its last frame has finished.
        unsafe { self.device.raw.destroy_query_pool(self.pool, None) };
    }
}
