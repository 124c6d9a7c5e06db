//! The schedule's tables on the GPU.

use std::sync::Arc;

use ash::vk::{BufferCopy, Format};
use bytemuck::Pod;
use glam::UVec4;
use slotmap::SecondaryMap;

use super::Samples;
use crate::{
    error::Result,
    gpu::{Buffer, Device, Recorder},
    layout,
    schedule::{EffectId, Schedule, Table},
};

/// One effect's.
struct Held {
    samples: Vec<Arc<Samples>>,
    are_copied: bool,
}

pub struct TableBuffers {
    pub emitters: TableBuffer,
    pub rows: TableBuffer,
    samples: SecondaryMap<EffectId, Held>,
    /// Whether the latest upload failed, or its frame will never run.
    pub is_lost: bool,
}

impl TableBuffers {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            emitters: TableBuffer::new(device, "motes emitters", Format::UNDEFINED)?,
            rows: TableBuffer::new(device, "motes tables", Format::R32G32B32A32_UINT)?,
            samples: SecondaryMap::new(),
            is_lost: false,
        })
    }

    /// For an effect that has just been added, replaced or removed.
    pub fn set_samples(&mut self, effect: EffectId, samples: Vec<Arc<Samples>>) {
        self.samples.remove(effect);
        if !samples.is_empty() {
            self.samples.insert(effect, Held { samples, are_copied: false });
        }
    }

    /// Records what the schedule has placed since the last upload.
    pub fn upload(&mut self, recorder: &mut Recorder, schedule: &mut Schedule) -> Result<()> {
        let is_new = schedule.tables.rows.is_new();
        self.is_lost = true;
        self.emitters.upload(recorder, &mut schedule.tables.emitters)?;
        self.rows.upload(recorder, &mut schedule.tables.rows)?;
        for (effect, held) in self.samples.iter_mut().filter(|(_, it)| is_new || !it.are_copied) {
            let mut offset = schedule.samples_offset(effect);
            for samples in &held.samples {
                let size = u64::from(samples.rows) * size_of::<UVec4>() as u64;
                recorder.copy((samples.buffer.raw, 0), (self.rows.buffer.raw, offset), size);
                recorder.frame.retire(samples.clone());
                offset += size;
            }
            held.are_copied = true;
        }
        self.is_lost = false;
        Ok(())
    }
}

pub struct TableBuffer {
    pub buffer: Buffer,
    /// Kept for its memory.
    regions: Vec<BufferCopy>,
}

impl TableBuffer {
    /// A shader may read an emitter that no job names.
    const LEAST: u64 = size_of::<layout::Emitter>() as u64;

    fn new(device: &Arc<Device>, name: &'static str, format: Format) -> Result<Self> {
        let buffer = Buffer::on_device(device, name, Self::LEAST, format)?;
        Ok(Self { buffer, regions: Vec::new() })
    }

    fn upload(&mut self, recorder: &mut Recorder, table: &mut Table<impl Pod>) -> Result<()> {
        let size = table.size().max(Self::LEAST);
        if !(size..=2 * size).contains(&self.buffer.size) {
            let resize = if table.is_new() { Recorder::replace } else { Recorder::grow };
            // An eighth to spare, so that adding effects one by one stays linear.
            resize(recorder, &mut self.buffer, size + size / 8)
                .or_else(|_| resize(recorder, &mut self.buffer, size))?;
        }
        let (bytes, places) = table.changes();
        recorder.scatter(&self.buffer, bytes, places, &mut self.regions)?;
        table.clear_changes();
        Ok(())
    }
}
