//! The GPU's copy of one of the schedule's tables.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Pod;

use crate::{
    error::Result,
    gpu::{Buffer, Device, Recorder},
    layout,
    schedule::Mirror,
};

pub struct TableBuffer {
    pub buffer: Buffer,
    /// Whether it lacks only what has changed since the last upload.
    pub is_current: bool,
}

impl TableBuffer {
    /// A shader may read an emitter that no job names.
    const LEAST: u64 = size_of::<layout::Emitter>() as u64;
    /// Changes up to this size, as parameters make in every frame, go through memory that a frame keeps.
    const MOST_KEPT: usize = 1 << 20;

    pub fn new(device: &Arc<Device>, name: &'static str, format: Format) -> Result<Self> {
        Ok(Self { buffer: Buffer::on_device(device, name, Self::LEAST, format)?, is_current: true })
    }

    pub fn upload(&mut self, recorder: &mut Recorder, table: &mut Mirror<impl Pod>) -> Result<()> {
        let size = (table.bytes().len() as u64).max(Self::LEAST);
        if !(size..=2 * size).contains(&self.buffer.size) {
            // By an eighth at least, so that adding effects one by one stays linear.
            let roomy =
                if size > self.buffer.size { self.buffer.size + self.buffer.size / 8 } else { 0 };
            let buffer = &mut self.buffer;
            recorder
                .replace(buffer, size.max(roomy))
                .or_else(|_| recorder.replace(buffer, size))?;
            self.is_current = false;
        }
        let (offset, changes) = table.take_changes();
        if !std::mem::take(&mut self.is_current) {
            recorder.write(&self.buffer, 0, table.bytes())?;
        } else if (1..=Self::MOST_KEPT).contains(&changes.len()) {
            recorder.write_small(&self.buffer, offset, changes)?;
        } else {
            recorder.write(&self.buffer, offset, changes)?;
        }
        self.is_current = true;
        Ok(())
    }
}
