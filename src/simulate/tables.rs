//! The GPU's copy of one of the schedule's tables.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Pod;

use crate::{
    error::Result,
    gpu::{Buffer, Device, Recorder},
    layout::{self, is_worth_shrinking},
    schedule::Mirror,
};

pub struct TableBuffer {
    pub buffer: Buffer,
    /// Whether it lacks only what has changed since the last upload.
    pub is_current: bool,
}

impl TableBuffer {
    /// Changes up to this size, as parameters make in every frame, go through memory that a frame keeps.
    const MOST_KEPT: usize = 1 << 20;

    pub fn new(device: &Arc<Device>, name: &'static str, format: Format) -> Result<Self> {
        let buffer = Buffer::on_device(device, name, size_of::<layout::Emitter>() as u64, format)?;
        Ok(Self { buffer, is_current: true })
    }

    pub fn upload(&mut self, recorder: &mut Recorder, table: &mut Mirror<impl Pod>) -> Result<()> {
        let size = table.bytes().len() as u64;
        if size > self.buffer.size || is_worth_shrinking(size, self.buffer.size) {
            // With room to spare, so that adding effects one by one stays linear.
            let roomy = (size + size / 2).max(size_of::<layout::Emitter>() as u64);
            let other = self.buffer.resized(roomy).or_else(|_| self.buffer.resized(size))?;
            recorder.frame.retire(std::mem::replace(&mut self.buffer, other));
            self.is_current = false;
        }
        let changes = table.take_changes();
        let stale = if std::mem::take(&mut self.is_current) { changes } else { 0..size as usize };
        let (offset, bytes) = (stale.start as u64, &table.bytes()[stale]);
        if (1..=Self::MOST_KEPT).contains(&bytes.len()) {
            let staged = recorder.frame.upload(bytes)?;
            recorder.copy((staged.buffer, staged.offset), (self.buffer.raw, offset), staged.range);
        } else {
            recorder.write(&self.buffer, offset, bytes)?;
        }
        self.is_current = true;
        Ok(())
    }
}
