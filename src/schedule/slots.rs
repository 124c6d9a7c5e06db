//! The pool of particle states that all instances share.

use std::{ops::Range, sync::Arc};

use crate::{
    Error, Result,
    gpu::{Arena, Device, Hazard, Move, Pool, Recorder},
};

pub struct Slots {
    pub pool: Pool,
    arena: Arena,
    /// How many the device can hold, along with what drawing them takes.
    usable: u64,
}

impl Slots {
    const NAME: &str = "motes particle states";

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(device, Self::NAME)?,
            arena: Arena::new(Pool::limit(device).min(u32::MAX.into())),
            usable: 0,
        })
    }

    /// Limits further claims to what fits if each particle is drawn as `quads` quads.
    pub fn budget(&mut self, device: &Device, quads: u64, sorted: bool) {
        const SORT_BYTES: u64 = 16;
        let each = Pool::ELEMENT_BYTES
            + quads * (Pool::ELEMENT_BYTES + if sorted { SORT_BYTES } else { 0 });
        self.usable = (device.usable_bytes() / each).min(device.max_records(sorted) / quads);
    }

    /// Fails if `wanted` slots would not fit even with no others.
    pub fn could_hold(&self, wanted: u64) -> Result<()> {
        let usable = self.usable;
        if wanted <= usable { Ok(()) } else { Err(Error::TooManyParticles { wanted, usable }) }
    }

    /// The slots that instances hold.
    pub fn claimed(&self) -> u64 {
        self.arena.claimed()
    }

    pub fn claim(&mut self, count: u64) -> Result<Range<u64>> {
        if count == 0 {
            return Ok(0..0);
        }
        let wanted = self.claimed().saturating_add(count);
        let range = (wanted <= self.usable).then(|| self.arena.claim(count)).flatten();
        range.ok_or(Error::TooManyParticles { wanted, usable: self.usable })
    }

    pub fn release(&mut self, range: Range<u64>) {
        self.arena.release(range);
    }

    /// Gives every claimed slot its memory.
    pub fn commit(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.pool.reserve(recorder, self.arena.end(), true)
    }

    /// Moves `ranges`, which are all that are claimed, to a pool with no gaps, if that is worth it
    /// and there is memory for one.
    pub fn shrink<'a>(
        &mut self,
        recorder: &mut Recorder,
        ranges: impl Iterator<Item = &'a mut Range<u64>>,
    ) {
        let capacity = self.pool.capacity();
        if self.arena.is_sparse(capacity, Pool::ELEMENT_BYTES)
            && let Ok(mut smaller) = Pool::new(recorder.device, Self::NAME)
            && smaller.reserve(recorder, self.claimed(), false).is_ok()
        {
            let old = std::mem::replace(&mut self.pool, smaller);
            let moves = self.arena.compact(ranges, capacity);
            self.copy_from(recorder, &old, moves);
            recorder.frame.retire(old);
        }
    }

    /// Copies slots to others that do not overlap them.
    pub fn copy(
        &mut self,
        recorder: &mut Recorder,
        moves: impl Iterator<Item = Move>,
    ) -> Result<()> {
        self.commit(recorder)?;
        self.copy_from(recorder, &self.pool, moves);
        Ok(())
    }

    fn copy_from(&self, recorder: &Recorder, source: &Pool, moves: impl IntoIterator<Item = Move>) {
        // The copies read the states that the last round wrote.
        recorder.barrier(Hazard::BetweenPasses);
        moves.into_iter().for_each(|run| self.pool.copy_from(recorder, source, run));
        // The next round reads what they wrote, and a feed may overwrite it.
        recorder.barrier(Hazard::BetweenPasses);
    }
}
