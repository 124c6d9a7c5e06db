//! One frame's events on their way to the CPU. `shaders/simulate/events.glsl` writes them.

use std::{cmp::Reverse, ops::Range, sync::Arc};

use gpu_allocator::MemoryLocation;

use crate::{
    error::Result,
    gpu::{Buffer, Device},
    layout::{EventRecord, glsl::*},
    schedule::{Event, Reporter},
};

#[derive(Default)]
pub struct EventLog {
    /// The GPU writes straight into it, since only the GPU knows how much a copy would have to move.
    pub buffer: Option<Buffer>,
    pub reporters: Vec<Reporter>,
}

impl EventLog {
    /// In a smaller first tier, chance could fill one of the others before it.
    const LEAST_ROOM: u32 = 4096;

    /// Makes room for so many events, or gives all room back. Its last frame has finished.
    pub fn make_room(&mut self, device: &Arc<Device>, events: Option<u32>) -> Result<()> {
        let room = events.map(|it| it.max(Self::LEAST_ROOM).next_multiple_of(EVENT_TIERS - 1));
        let size = room.map(|room| 2 * u64::from(room) * size_of::<EventRecord>() as u64);
        if size != self.buffer.as_ref().map(|buffer| buffer.size) {
            *self = Self::default();
            let mapped =
                |size| Buffer::mapped(device, "motes events", size, MemoryLocation::GpuToCpu);
            self.buffer = size.map(mapped).transpose()?;
        }
        Ok(())
    }

    /// The events of its finished frame in their order, given how many each tier was asked to hold.
    /// It leaves out any tier that was too small, and those before it.
    pub fn events(&mut self, asked: [u32; EVENT_TIERS as usize]) -> impl Iterator<Item = Event> {
        let records: &mut [EventRecord] = self.buffer.as_mut().map_or(&mut [], |buffer| {
            let size = buffer.size as usize;
            bytemuck::cast_slice_mut(&mut buffer.bytes_mut()[..size])
        });
        let (asked, all) = (asked.map(|count| count as usize), records.len());
        let last_full = (0..asked.len()).rfind(|&tier| asked[tier] > places_of(tier, all).len());
        let mut kept = 0;
        for (tier, count) in asked.into_iter().enumerate().skip(last_full.map_or(0, |it| it + 1)) {
            let first = places_of(tier, all).start;
            if first > kept {
                records.copy_within(first..first + count, kept);
            }
            kept += count;
        }

        // Records that agree in all of this are the same, so the threads' order leaves no trace.
        let reporter = |record: &EventRecord| self.reporters.get(record.reporter as usize);
        let key = |it: &EventRecord| {
            (reporter(it).map(|it| it.round), Reverse(it.ago.to_bits()), it.reporter, it.tag)
        };
        records[..kept].sort_unstable_by(|a, b| {
            key(a).cmp(&key(b)).then_with(|| bytemuck::bytes_of(a).cmp(bytemuck::bytes_of(b)))
        });
        records[..kept].iter().filter_map(move |record| Some(reporter(record)?.event(record)))
    }
}

/// The first tier has half of `all` the places, and the others share the rest.
fn places_of(tier: usize, all: usize) -> Range<usize> {
    let each = all / 2 / (EVENT_TIERS as usize - 1);
    let end = all / 2 + tier * each;
    if tier == 0 { 0..end } else { end - each..end }
}
