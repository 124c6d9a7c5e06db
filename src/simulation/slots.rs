//! The pool of particle states that all instances share.

use std::{ops::Range, sync::Arc};

use range_alloc::RangeAllocator;

use crate::{
    Error, Result,
    gpu::{Device, Hazard, Pool, Recorder},
};

pub struct Slots {
    pub pool: Pool,
    space: RangeAllocator<u64>,
    claimed: u64,
    /// One past the last slot that was ever claimed.
    end: u64,
    /// How many the device can hold, along with what drawing them takes.
    usable: u64,
}

impl Slots {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(device, "motes particle states")?,
            space: RangeAllocator::new(0..Pool::limit(device).min(u32::MAX.into())),
            claimed: 0,
            end: 0,
            usable: 0,
        })
    }

    /// Limits further claims to what fits if each particle is drawn as `quads` quads.
    pub fn budget(&mut self, device: &Device, quads: u64, sorted: bool) {
        /// Left for the host's targets, and for textures and scratch space.
        const SPARE_SHARE: u64 = 8;
        const SORT_BYTES: u64 = 16;
        let each = Pool::ELEMENT_BYTES
            + quads * (Pool::ELEMENT_BYTES + if sorted { SORT_BYTES } else { 0 });
        let memory = device.heap_bytes - device.heap_bytes / SPARE_SHARE;
        self.usable = (memory / each).min(device.max_records(sorted) / quads);
    }

    /// Fails if `wanted` slots would not fit even with no others.
    pub fn could_hold(&self, wanted: u64) -> Result<()> {
        let usable = self.usable;
        if wanted <= usable { Ok(()) } else { Err(Error::TooManyParticles { wanted, usable }) }
    }

    pub fn claim(&mut self, count: u64) -> Result<Range<u64>> {
        if count == 0 {
            return Ok(0..0);
        }
        let wanted = self.claimed.saturating_add(count);
        let range =
            (wanted <= self.usable).then(|| self.space.allocate_range(count).ok()).flatten();
        let range = range.ok_or(Error::TooManyParticles { wanted, usable: self.usable })?;
        self.claimed = wanted;
        self.end = self.end.max(range.end);
        Ok(range)
    }

    pub fn release(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            self.claimed -= range.end - range.start;
            self.space.free_range(range);
        }
    }

    /// Gives every claimed slot its memory.
    pub fn commit(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.pool.reserve(recorder, self.end, true)
    }

    /// Copies runs of slots, each given as from, to and count.
    pub fn copy(
        &mut self,
        recorder: &mut Recorder,
        runs: impl Iterator<Item = (u64, u64, u64)>,
    ) -> Result<()> {
        self.commit(recorder)?;
        recorder.barrier(Hazard::BetweenPasses);
        runs.for_each(|(from, to, count)| self.pool.copy_within(recorder, from, to, count));
        recorder.barrier(Hazard::BetweenPasses);
        Ok(())
    }
}
