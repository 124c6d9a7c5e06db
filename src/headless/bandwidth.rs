//! How fast a device moves memory: the ceiling for a simulation step.

use ash::vk;

use super::{Gpu, submitter::Submitter};
use crate::{
    Result,
    gpu::{Buffer, Device},
};

impl Gpu {
    /// The bytes read plus the bytes written in a second, in the best of a few copies between two
    /// buffers that are too large for any cache.
    pub fn copy_bandwidth(&self) -> Result<f64> {
        // SAFETY: `self` keeps the device alive until all that is made here has gone.
        let device = unsafe { Device::new(&self.host(1), None)? };
        let bytes = (self.info().memory_bytes / 16).min(1 << 30);
        let buffer = || Buffer::on_device(&device, "bandwidth", bytes, vk::Format::UNDEFINED);
        let (from, to) = (buffer()?, buffer()?);
        let mut submitter = Submitter::new(self, &device)?;

        let mut best_ms = f64::INFINITY;
        for round in 0..8 {
            // SAFETY: the command buffer is recording, and the buffers are of one size.
            let time = submitter.run(|commands| unsafe {
                // Each transfer reads or overwrites what the last one wrote.
                let hazard = vk::MemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                    .dst_access_mask(
                        vk::AccessFlags::TRANSFER_READ | vk::AccessFlags::TRANSFER_WRITE,
                    );
                let (stage, none) =
                    (vk::PipelineStageFlags::TRANSFER, vk::DependencyFlags::empty());
                device.raw.cmd_pipeline_barrier(commands, stage, stage, none, &[hazard], &[], &[]);
                if round == 0 {
                    // Pages that were never written may all be one page of zeros.
                    device.raw.cmd_fill_buffer(commands, from.raw, 0, vk::WHOLE_SIZE, 0x1234_5678);
                } else {
                    let all = vk::BufferCopy::default().size(from.size);
                    device.raw.cmd_copy_buffer(commands, from.raw, to.raw, &[all]);
                }
                Ok(())
            })?;
            if round > 0 {
                best_ms = best_ms.min(time.gpu_ms);
            }
        }
        Ok(2.0 * from.size as f64 / (best_ms / 1e3))
    }
}
