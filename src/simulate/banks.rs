//! The buffers in which the GPU finds a bank's vacant slots. See `shaders/simulate/bank.glsl`.

use std::sync::Arc;

use ash::vk::Format;

use crate::{
    error::Result,
    gpu::{Buffer, Device, Hazard, Recorder},
    schedule::BankJobs,
};

/// Each generation fills them anew.
pub struct BankScratch {
    pub bitmaps: Buffer,
    pub counts: Buffer,
    pub gates: Buffer,
}

impl BankScratch {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            bitmaps: Buffer::on_device(device, "motes bank bitmaps", 0, Format::UNDEFINED)?,
            counts: Buffer::on_device(device, "motes bank counts", 0, Format::R32_UINT)?,
            gates: Buffer::on_device(device, "motes bank gates", 0, Format::UNDEFINED)?,
        })
    }

    /// Makes room for `jobs`, copies in their gates, and returns how many blocks their bitmaps have.
    pub fn prepare(&mut self, recorder: &mut Recorder, jobs: &BankJobs) -> Result<u32> {
        let blocks = jobs.words / recorder.device.tuning.group_size;
        let gates: &[u8] = bytemuck::cast_slice(&jobs.gates);
        for (buffer, bytes) in [
            (&mut self.bitmaps, 8 * u64::from(jobs.words)),
            (&mut self.counts, 4 * u64::from(blocks + 1)),
            (&mut self.gates, gates.len() as u64),
        ] {
            if buffer.size < bytes {
                recorder.replace_if_smaller(buffer, bytes + bytes / 2)?;
            }
        }
        if !gates.is_empty() {
            // The last round's passes may still be using theirs.
            recorder.barrier(Hazard::BetweenPasses);
            recorder.write_small(&self.gates, 0, gates)?;
        }
        Ok(blocks)
    }
}
