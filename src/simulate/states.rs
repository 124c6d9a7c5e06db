//! The memory behind the schedule's slots.

use crate::{
    error::Result,
    gpu::{Hazard, Pool, Recorder},
    layout::Move,
    schedule::{Instance, Schedule, States},
};

pub struct StatePool<'a, 'r> {
    pub pool: &'a mut Pool,
    pub recorder: &'a mut Recorder<'r>,
}

impl StatePool<'_, '_> {
    /// Gives every claimed slot its memory. First it closes the gaps between them, if that is worth
    /// it or the budget calls for it, and there is memory for a second pool.
    pub fn fit(&mut self, schedule: &mut Schedule) -> Result<()> {
        let (arena, capacity) = (&mut schedule.slots.arena, self.pool.capacity());
        let ceiling = schedule.budget.slots();
        let is_over = capacity.max(arena.end()) > ceiling && arena.claimed() <= ceiling;
        if (is_over || arena.is_sparse(capacity, Pool::ELEMENT_BYTES))
            && let Ok(mut smaller) = self.pool.emptied(self.recorder.device)
            && smaller.reserve(self.recorder, arena.claimed(), false).is_ok()
        {
            let old = std::mem::replace(self.pool, smaller);
            let claimed = schedule.instances.values_mut().flat_map(Instance::slots_mut);
            self.copy_from(&old, arena.compact(claimed, capacity));
            self.recorder.frame.retire(old);
        }
        self.pool.ceiling = ceiling;
        self.pool.reserve(self.recorder, arena.end(), true)
    }

    fn copy_from(&self, source: &Pool, moves: impl IntoIterator<Item = Move>) {
        // The copies read the states that the last round wrote.
        self.recorder.barrier(Hazard::BetweenPasses);
        moves.into_iter().for_each(|run| self.pool.copy_from(self.recorder, source, run));
        // The next round reads what they wrote, and a feed may overwrite it.
        self.recorder.barrier(Hazard::BetweenPasses);
    }
}

impl States for StatePool<'_, '_> {
    fn rearrange(&mut self, end: u64, moves: impl Iterator<Item = Move>) -> Result<()> {
        self.pool.reserve(self.recorder, end, true)?;
        self.copy_from(self.pool, moves);
        Ok(())
    }
}
