//! Which slots hold a family's particles.
//!
//! Births take slots in turn around a ring, so the CPU knows which slots can be alive without ever
//! asking the GPU, and no free list makes the order of particles depend on the order of threads.

use std::{collections::VecDeque, ops::Range};

use super::{
    lineage::{Family, Member},
    slots::Slots,
};
use crate::{Result, gpu::Recorder};

pub struct Ring {
    /// The number of the next birth at the root.
    pub head: u64,
    /// All the members' slots.
    pub slots: Range<u64>,
    /// In births at the root.
    capacity: u64,
    /// For each group of recent steps that had births: its last such step, and its first birth.
    history: VecDeque<(i64, u64)>,
}

/// Consecutive births at the root that do not wrap around the ring.
#[derive(Clone, Copy)]
pub struct Piece {
    pub first_birth: u64,
    pub births: u64,
    position: u64,
}

impl Ring {
    /// The history never has many more groups than this, however long particles live.
    const GROUPS: i64 = 256;

    /// The steps for which a birth may hold its slots.
    pub fn steps_held(family: &Family) -> i64 {
        family.reach + family.reach / Self::GROUPS
    }

    pub fn new(slots: &mut Slots, family: &Family, capacity: u64) -> Result<Self> {
        let slots = slots.claim(capacity.saturating_mul(family.fan))?;
        let groups = capacity.min(family.reach.min(Self::GROUPS) as u64 + 2);
        Ok(Self { head: 0, slots, capacity, history: VecDeque::with_capacity(groups as usize) })
    }

    /// Empties the ring, and numbers the next birth.
    pub fn restart(&mut self, head: u64) {
        self.head = head;
        self.history.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.history.is_empty()
    }

    /// Counts `births` in `step`, which is not before any step so far.
    pub fn add(&mut self, family: &Family, step: i64, births: u64) {
        let group = |step: i64| step.div_euclid(family.reach / Self::GROUPS + 1);
        match self.history.back_mut() {
            Some((last, _)) if group(*last) == group(step) => *last = step,
            _ => self.history.push_back((step, self.head)),
        }
        self.head += births;
    }

    /// Forgets the births that have left nothing behind by `step`.
    pub fn expire(&mut self, family: &Family, step: i64) {
        while self.history.pop_front_if(|(last, _)| step - *last >= family.reach).is_some() {}
    }

    /// The births of the `reach` steps up to `step`.
    pub fn window(&self, step: i64, reach: i64) -> Range<u64> {
        let oldest = self.history.partition_point(|&(last, _)| step - last >= reach);
        self.history.get(oldest).map_or(self.head, |&(_, first)| first)..self.head
    }

    /// `births`, which fit in the ring, as up to two pieces.
    pub fn pieces(&self, births: Range<u64>) -> impl Iterator<Item = Piece> + use<> {
        let count = births.end.saturating_sub(births.start);
        let position = births.start.checked_rem(self.capacity).unwrap_or(0);
        let first = Piece {
            first_birth: births.start,
            births: count.min(self.capacity - position),
            position,
        };
        let second = Piece {
            first_birth: births.start + first.births,
            births: count - first.births,
            position: 0,
        };
        [first, second].into_iter().filter(|piece| piece.births > 0)
    }

    /// The first of a member's slots for a piece. It has `piece.births · member.fan` of them.
    pub fn slot(&self, member: &Member, piece: Piece) -> u64 {
        self.slots.start + self.capacity * member.fan_before + piece.position * member.fan
    }

    /// Moves to a larger ring if `window` has outgrown this one, with the births before `fresh`.
    pub fn fit(
        &mut self,
        recorder: &mut Recorder,
        slots: &mut Slots,
        family: &Family,
        window: Range<u64>,
        fresh: u64,
    ) -> Result<()> {
        let needed = window.end - window.start;
        if needed <= self.capacity {
            return Ok(());
        }
        let generous = Self::new(slots, family, needed + needed / 2);
        let larger = generous.or_else(|_| Self::new(slots, family, needed))?;
        let copies = self.pieces(window.start..fresh).flat_map(|old| {
            let rest = move |new: Piece| Piece {
                position: old.position + new.first_birth - old.first_birth,
                ..new
            };
            larger
                .pieces(old.first_birth..old.first_birth + old.births)
                .map(move |new| (rest(new), new))
        });
        let copies =
            copies.flat_map(|pieces| family.members.iter().map(move |member| (member, pieces)));
        let copies = copies.map(|(member, (old, new))| {
            (self.slot(member, old), larger.slot(member, new), new.births * member.fan)
        });
        if let Err(error) = slots.copy(recorder, copies) {
            slots.release(larger.slots);
            return Err(error);
        }
        slots.release(std::mem::replace(&mut self.slots, larger.slots));
        self.capacity = larger.capacity;
        Ok(())
    }
}
