//! One frame's timestamp queries.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::{PassTime, Result, ViewId};

/// Times the passes of one frame. Passes with the same name and view add up.
pub struct Timer {
    pool: vk::QueryPool,
    /// Each has two queries: its start and its end.
    passes: Vec<(&'static str, Option<ViewId>)>,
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
    pub fn start(&mut self, commands: vk::CommandBuffer, name: &'static str, view: Option<ViewId>) {
        if self.device.timestamp_bits == 0 || self.passes.len() == Self::MAX_PASSES {
            return;
        }
        let query = 2 * self.passes.len() as u32;
        // SAFETY: the command buffer is recording, and the last frame to use these queries has finished.
        unsafe { self.device.raw.cmd_reset_query_pool(commands, self.pool, query, 2) };
        self.stamp(commands, query);
        self.passes.push((name, view));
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

    /// Moves the times of a finished frame into `times`.
    pub fn collect(&mut self, times: &mut Vec<PassTime>) -> Result<()> {
        times.clear();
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
        for ((name, view), stamps) in self.passes.drain(..).zip(stamps.chunks(2)) {
            let ms = self.device.elapsed_ms(stamps[0], stamps[1]);
            match times.iter_mut().find(|time| (time.name, time.view) == (name, view)) {
                Some(time) => time.ms += ms,
                None => times.push(PassTime { name, view, ms }),
            }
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
