//! Which slots hold a family's particles.
//!
//! Births take slots in turn around a ring, so the CPU knows which slots can be alive without ever
//! asking the GPU, and no free list makes the order of particles depend on the order of threads.
//!
//! A [bank](super::bank) is a ring that never turns: its births stand for its slots, from the first.

use std::{collections::VecDeque, ops::Range};

use super::{
    lineage::{Family, Member},
    slots::{Slots, States},
};
use crate::{
    error::Result,
    layout::{Move, Span},
};

pub struct Ring {
    /// The number of the next birth at the root.
    pub head: u64,
    /// All the members' slots.
    pub slots: Range<u64>,
    /// In births at the root.
    capacity: u64,
    /// For each group of recent steps that had births: its last such step, and its first birth.
    history: VecDeque<(i64, u64)>,
    /// A copy of the first of those, which spares each view a cache miss for each instance.
    oldest: Option<(i64, u64)>,
    /// For a bank, how many of its root's slots are in use.
    banked: Option<u64>,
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

    /// The steps whose births a window of `horizon` may hold.
    pub fn steps_held(family: &Family, horizon: i64) -> i64 {
        horizon + family.horizon / Self::GROUPS
    }

    pub fn new(slots: &mut Slots, family: &Family, capacity: u64) -> Result<Self> {
        let slots = slots.claim(capacity.saturating_mul(family.slots_per_root))?;
        let banked = family.bank.map(|_| 0);
        let most = if banked.is_some() { u64::MAX } else { capacity };
        let groups = most.min(family.horizon.min(Self::GROUPS) as u64 + 2);
        let history = VecDeque::with_capacity(groups as usize);
        Ok(Self { head: 0, slots, capacity, history, oldest: None, banked })
    }

    /// Empties the ring, and numbers the next birth.
    pub fn restart(&mut self, head: u64) {
        self.head = head;
        self.history.clear();
        self.oldest = None;
        self.banked = self.banked.map(|_| 0);
    }

    /// Gives its slots back. It is empty.
    pub fn give_up(&mut self, slots: &mut Slots) {
        slots.release(std::mem::take(&mut self.slots));
        self.capacity = 0;
    }

    /// Takes slots again after that.
    pub fn claim(&mut self, slots: &mut Slots, family: &Family, capacity: u64) -> Result<()> {
        self.slots = slots.claim(capacity.saturating_mul(family.slots_per_root))?;
        self.capacity = capacity;
        Ok(())
    }

    pub fn is_bank(&self) -> bool {
        self.banked.is_some()
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn is_empty(&self) -> bool {
        self.history.is_empty()
    }

    /// Whether its births leave nothing behind by `step`.
    pub fn is_spent_by(&self, family: &Family, step: i64) -> bool {
        self.history.back().is_none_or(|(last, _)| step - last >= family.horizon)
    }

    /// Counts `births` in `step`, which is not before any step so far.
    pub fn add(&mut self, family: &Family, step: i64, births: u64) {
        let group = |step: i64| step.div_euclid(family.horizon / Self::GROUPS + 1);
        match self.history.back_mut() {
            Some((last, _)) if group(*last) == group(step) => *last = step,
            _ => self.history.push_back((step, self.head)),
        }
        self.oldest = self.history.front().copied();
        self.head = self.head.saturating_add(births);
        if let Some(bank) = family.bank {
            let room = bank.room(family, |steps| self.head - self.window(step, steps).start);
            self.banked = self.banked.max(Some(room));
        }
    }

    /// Forgets the births that have left nothing behind by `step`.
    pub fn expire(&mut self, family: &Family, step: i64) {
        while self.history.pop_front_if(|(last, _)| step - *last >= family.horizon).is_some() {}
        self.oldest = self.history.front().copied();
        if self.is_empty() {
            self.restart(self.head);
        }
    }

    /// The births of the `horizon` steps up to `step`.
    fn window(&self, step: i64, horizon: i64) -> Range<u64> {
        let is_over = |&(last, _): &(i64, u64)| step - last >= horizon;
        let oldest = match self.oldest {
            Some(group) if is_over(&group) => {
                self.history.get(self.history.partition_point(is_over)).copied()
            }
            oldest => oldest,
        };
        oldest.map_or(self.head, |(_, first)| first)..self.head
    }

    /// Those whose slots may be in use at `step`, in a member with this `horizon`.
    pub fn held(&self, step: i64, horizon: i64) -> Range<u64> {
        self.banked.map_or_else(|| self.window(step, horizon), |used| 0..used)
    }

    /// Where those end.
    pub fn end(&self) -> u64 {
        self.banked.unwrap_or(self.head)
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

    /// The first of a member's slots for a piece. It has `piece.births · member.slots_per_root` of them.
    pub fn slot(&self, member: &Member, piece: Piece) -> u64 {
        self.slots.start
            + self.capacity * member.slots_before
            + piece.position * member.slots_per_root
    }

    /// The first of all a member's slots. With it, where `births` start among them, how many those
    /// take, and how many there are.
    pub fn stretch(&self, member: &Member, births: Range<u64>) -> (u64, [u64; 3]) {
        let at_root = [births.start % self.capacity, births.end - births.start, self.capacity];
        (
            self.slots.start + self.capacity * member.slots_before,
            at_root.map(|it| it * member.slots_per_root),
        )
    }

    /// A piece's particles, of an effect whose emitters start at `first_emitter`.
    pub fn span(&self, member: &Member, piece: Piece, first_emitter: u32) -> Span {
        Span {
            first_group: 0,
            slot: self.slot(member, piece) as u32,
            count: (piece.births * member.slots_per_root) as u32,
            emitter: first_emitter + member.emitter as u32,
        }
    }

    /// The first of the slots for a member's particles, and how many there are.
    pub fn extent(&self, member: &Member) -> [u32; 2] {
        let first = self.slots.start + self.capacity * member.slots_before;
        [first as u32, (self.capacity * member.slots_per_root) as u32]
    }

    /// The slots from each of a member's particles to its history, and from each of those to the next.
    pub fn to_history(&self, member: &Member) -> [u32; 2] {
        let [_, stride] = self.extent(member);
        [stride * member.state_slots(), stride]
    }

    /// The slots from each of a member's particles to its extras; 0 if it keeps none.
    pub fn to_extras(&self, member: &Member) -> u32 {
        (self.capacity * member.slots_per_root) as u32 * u32::from(member.keeps_extras)
    }

    /// The same to its departure.
    pub fn to_departure(&self, member: &Member) -> u32 {
        let own = (self.capacity * member.slots_per_root) as u32 + self.to_extras(member);
        own * u32::from(member.departs)
    }

    /// Moves to a larger ring if `window` has outgrown this one, with the births before `fresh`.
    pub fn fit(
        &mut self,
        slots: &mut Slots,
        states: &mut impl States,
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
        let copies = self.moves(&larger, family, window.start..fresh);
        if let Err(error) = states.rearrange(slots.arena.end(), copies) {
            slots.release(larger.slots);
            return Err(error);
        }
        slots.release(std::mem::replace(&mut self.slots, larger.slots));
        self.capacity = larger.capacity;
        Ok(())
    }

    /// The runs of slots that take `births` to another ring.
    fn moves(
        &self,
        other: &Self,
        family: &Family,
        births: Range<u64>,
    ) -> impl Iterator<Item = Move> {
        let pairs = self.pieces(births).flat_map(|old| {
            let rest = move |new: Piece| Piece {
                position: old.position + new.first_birth - old.first_birth,
                ..new
            };
            other
                .pieces(old.first_birth..old.first_birth + old.births)
                .map(move |new| (rest(new), new))
        });
        pairs.flat_map(move |(old, new)| {
            family.members.iter().flat_map(move |member| {
                // Departures last for one step only.
                let history = member.state_slots()..member.state_slots() + member.history.slots();
                (0..=u32::from(member.keeps_extras)).chain(history).map(move |plane| Move {
                    from: self.slot(member, old) + u64::from(plane * self.extent(member)[1]),
                    to: other.slot(member, new) + u64::from(plane * other.extent(member)[1]),
                    count: new.births * member.slots_per_root,
                })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        compile::Programs,
        effect::{Effect, seeded},
        schedule::lineage::Lineage,
    };

    fn family(lifetime: f32) -> Family {
        let toml = format!(
            "[[emitter]]\nname = 'a'\nlifetime = {lifetime}
             [[emitter]]\nspawn_on = {{ death = 'a' }}\nburst = 3\nlifetime = 0.05"
        );
        let effect = Effect::from_toml(&toml, ".").unwrap();
        Lineage::of(&effect, &Programs::of(&effect, &[None, None])).families.remove(0)
    }

    fn ring(family: &Family, start: u64, capacity: u64) -> Ring {
        let slots = start..start + capacity * family.slots_per_root;
        Ring { head: 0, slots, capacity, history: VecDeque::new(), oldest: None, banked: None }
    }

    /// Every slot of `births`, by member and then by birth.
    fn slots_of(ring: &Ring, family: &Family, births: Range<u64>) -> Vec<u64> {
        let of_member = |member| {
            ring.pieces(births.clone()).flat_map(move |piece| {
                let first = ring.slot(member, piece);
                first..first + piece.births * member.slots_per_root
            })
        };
        family.members.iter().flat_map(of_member).collect()
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn a_window_holds_all_recent_births_and_none_past_their_hold(
            lifetime in 0.001..20.0_f32,
            first_step in -100..100_i64,
            events in prop::collection::vec((0..12_i64, 1..9_u64), 1..600),
        ) {
            let family = family(lifetime);
            let (mut ring, mut step, mut born_at) = (ring(&family, 0, 1), first_step, Vec::new());
            for (wait, births) in events {
                step += wait;
                ring.expire(&family, step);
                ring.add(&family, step, births);
                born_at.extend((0..births).map(|_| step));
                let older = |steps| born_at.partition_point(|&at| step - at >= steps) as u64;
                let window = ring.window(step, family.horizon);
                prop_assert_eq!(window.end, born_at.len() as u64);
                let allowed = older(Ring::steps_held(&family, family.horizon))..=older(family.horizon);
                prop_assert!(allowed.contains(&window.start));
                prop_assert!(ring.history.len() as i64 <= Ring::GROUPS + 2);
            }
        }

        #[test]
        fn births_have_slots_of_their_own_and_keep_their_order_in_a_larger_ring(
            first in 0..1_u64 << 40,
            (count, spare, growth) in (0..50_u64, 1..20_u64, 1..50_u64),
        ) {
            let (family, births) = (family(1.0), first..first + count);
            let old = ring(&family, 7, count + spare);
            let new = ring(&family, 1000, count + spare + growth);
            let [from, to] = [&old, &new].map(|ring| slots_of(ring, &family, births.clone()));
            let distinct = std::collections::HashSet::<_>::from_iter(&from);
            prop_assert_eq!(distinct.len() as u64, count * family.slots_per_root);
            prop_assert!(from.iter().all(|slot| old.slots.contains(slot)));

            let moves = old.moves(&new, &family, births);
            let mut moved = Vec::from_iter(moves.flat_map(|m| (m.from..m.from + m.count).zip(m.to..)));
            let mut expected = Vec::from_iter(from.into_iter().zip(to));
            moved.sort_unstable();
            expected.sort_unstable();
            prop_assert_eq!(moved, expected);
        }
    }
}
