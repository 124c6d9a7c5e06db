//! Counts the invocations of vertex shaders.

use ash::vk;

use super::{Commands, Gpu};
use crate::error::Result;

pub struct VertexCounter {
    pool: vk::QueryPool,
    gpu: Gpu,
}

impl VertexCounter {
    /// `None` if the device cannot count.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if !gpu.counts_vertices() {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(vk::QueryPipelineStatisticFlags::VERTEX_SHADER_INVOCATIONS)
            .query_count(1);
        // SAFETY: the feature is enabled.
        let pool = unsafe { gpu.device().create_query_pool(&info, None)? };
        Ok(Some(Self { pool, gpu: gpu.clone() }))
    }

    /// Counts those of the render passes that `passes` records, in a frame that is waited for.
    pub fn count<R>(&self, commands: &Commands, passes: impl FnOnce() -> R) -> R {
        let (device, raw) = (commands.device(), commands.raw);
        // SAFETY: the buffer is outside a render pass, and the last frame has finished.
        unsafe {
            device.cmd_reset_query_pool(raw, self.pool, 0, 1);
            device.cmd_begin_query(raw, self.pool, 0, vk::QueryControlFlags::empty());
        }
        let recorded = passes();
        // SAFETY: the query was just begun.
        unsafe { device.cmd_end_query(raw, self.pool, 0) };
        recorded
    }

    /// What the last frame to count, which has finished, counted.
    pub fn read(&self) -> Result<u64> {
        let mut count = [0];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the query has ended in a frame that was submitted.
        unsafe { self.gpu.device().get_query_pool_results(self.pool, 0, &mut count, flags)? };
        Ok(count[0])
    }
}

impl Drop for VertexCounter {
    fn drop(&mut self) {
        // SAFETY: the last frame was waited for.
        unsafe { self.gpu.device().destroy_query_pool(self.pool, None) };
    }
}
