//! Limits on what all instances take together, and which of them give way.

use std::{
    cmp::Reverse,
    ops::{Add, AddAssign},
};

use super::{InstanceId, Schedule, instance::Instance, sleep::MOST_STEPS, slots::Slots};
use crate::error::Result;

/// Limits on what all instances take together. By default there are none but the device's.
///
/// Whole instances give way: first those of the lowest [priority](crate::Motes::set_priority), of
/// those first the ones that no view sees, and then the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The particles that the instances which are simulated have room for.
    pub particles: u64,
    /// The memory for the states of all particles, asleep or not, with their trails and attributes.
    pub state_bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { particles: u64::MAX, state_bytes: u64::MAX }
    }
}

/// What the instances took in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The instances that were simulated.
    pub awake: u32,
    /// Those that were not.
    pub asleep: u32,
    /// Those of the sleepers that a view would have drawn, but for the [`Budget`].
    pub left_out: u32,
    /// How often so far an instance has had to give up its particles.
    pub evictions: u64,
    /// What counts against [`Budget::particles`].
    pub particles: u64,
    /// What counts against [`Budget::state_bytes`].
    pub state_bytes: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub particles: u64,
    slots: u64,
}

/// Those that come first give way last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    priority: Reverse<i32>,
    is_unseen: bool,
    /// The bits of a positive float.
    distance: u64,
    id: InstanceId,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            particles: self.particles.saturating_add(other.particles),
            slots: self.slots.saturating_add(other.slots),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Budget {
    const SLOT_BYTES: u64 = 32;

    /// The most slots that there may be memory for.
    pub(crate) fn slots(&self) -> u64 {
        self.state_bytes / Self::SLOT_BYTES
    }

    /// An eighth is left for gaps between instances, so that closing those is seldom needed.
    fn allows(&self, cost: Cost) -> bool {
        cost.particles <= self.particles && cost.slots <= self.slots() - self.slots() / 8
    }
}

impl Instance {
    /// What it takes while it is awake, with what its rate and the host's bursts are about to add.
    pub(super) fn cost(&self) -> Cost {
        let mut cost = Cost { particles: self.fed.into(), slots: 0 };
        let lineage = &self.script.lineage;
        for (index, (source, family)) in self.sources.iter().zip(&lineage.families).enumerate() {
            let (ring, room) = (&source.ring, self.script.rooms[index]);
            let fired = self.bursts.iter().filter(|it| it.family == index);
            let fired: u64 = fired.map(|it| u64::from(it.count)).sum();
            let mut needed = (room as f64 * self.rate_scale.max(1.0)) as u64;
            if fired > 0 {
                let held = ring.held(self.step, family.horizon);
                needed = needed.max(held.end - held.start + fired);
            }
            // A ring that is outgrown takes half as much again.
            let held = ring.capacity().max(room);
            let births = if needed > held { needed.saturating_add(needed / 2) } else { held };
            cost += Cost {
                particles: births.saturating_mul(family.particles_per_root),
                slots: births.saturating_mul(family.slots_per_root),
            };
        }
        cost
    }

    /// What it takes while it sleeps. The slots for a host's particles and vertices are apart from
    /// both, since they are never taken away.
    fn held(&self) -> Cost {
        let slots = self.sources.iter().map(|it| it.ring.slots.end - it.ring.slots.start);
        Cost { particles: 0, slots: slots.sum() }
    }

    /// Has it sleep with no slots for its particles.
    fn evict(&mut self, slots: &mut Slots) {
        self.fall_asleep();
        self.forget_particles();
        self.give_up_slots(slots);
    }

    fn give_up_slots(&mut self, slots: &mut Slots) {
        self.sources.iter_mut().for_each(|source| source.ring.give_up(slots));
        self.is_evicted = true;
    }

    /// Gives it slots again, if it has been evicted.
    fn reinstate(&mut self, slots: &mut Slots) -> Result<()> {
        if !self.is_evicted {
            return Ok(());
        }
        let families = self.script.lineage.families.iter().zip(&self.script.rooms);
        let mut all = self.sources.iter_mut().zip(families);
        let claimed = all.try_for_each(|(it, (family, &room))| it.ring.claim(slots, family, room));
        self.is_evicted = false;
        claimed.inspect_err(|_| self.evict(slots))
    }
}

impl Schedule {
    fn rank(&self, id: InstanceId) -> Rank {
        let instance = &self.instances[id];
        let place = instance.placement.transform.position;
        let nearest =
            self.views.iter().map(|it| it.viewer.distance(place)).fold(f64::MAX, f64::min);
        // One that is playing keeps its place until another is a fifth nearer, so neither flickers.
        let distance =
            nearest * if instance.sleep.is_asleep || instance.is_new { 1.0 } else { 0.8 };
        Rank {
            priority: Reverse(instance.priority),
            is_unseen: instance.notice.seen_in != self.frame,
            distance: distance.to_bits(),
            id,
        }
    }

    /// Settles which instances this update simulates. `awake` lists those that are wanted.
    pub(super) fn ration(&mut self) {
        let (mut total, mut waits) =
            (Cost { particles: 0, slots: self.slots.arena.claimed() }, false);
        for &id in &self.awake {
            let instance = &self.instances[id];
            let cost = instance.cost();
            total += Cost { slots: cost.slots.saturating_sub(instance.held().slots), ..cost };
            waits |= instance.sleep.is_asleep;
        }
        if waits || !self.budget.allows(total) {
            total = self.ration_by_rank();
        }
        let awake = self.awake.len() as u32;
        let asleep = self.instances.len() as u32 - awake;
        self.usage = Usage { awake, asleep, left_out: 0, particles: total.particles, ..self.usage };
    }

    fn ration_by_rank(&mut self) -> Cost {
        let mut ranks = std::mem::take(&mut self.ranks);
        ranks.clear();
        ranks.extend(self.instances.keys().map(|id| self.rank(id)));
        ranks.sort_unstable();
        self.awake.clear();
        let held: u64 = self.instances.values().map(|it| it.held().slots).sum();
        let mut total = Cost { particles: 0, slots: self.slots.arena.claimed() - held };
        for Rank { id, .. } in &ranks {
            let instance = &mut self.instances[*id];
            let (playing, resting) = (instance.cost(), instance.held());
            if instance.is_wanted(self.frame) && self.budget.allows(total + playing) {
                total += playing;
                self.awake.push(*id);
                if instance.is_new && !instance.sleep.is_asleep {
                    // It moves into a gap that the others leave, so that the pool need not grow.
                    instance.give_up_slots(&mut self.slots);
                }
                continue;
            }
            let fired = instance.bursts.drain(..).map(|it| u64::from(it.count));
            self.round.dropped = fired.fold(self.round.dropped, u64::saturating_add);
            if instance.can_sleep() && self.budget.allows(total + resting) {
                total += resting;
                instance.fall_asleep();
            } else if !instance.is_evicted {
                instance.evict(&mut self.slots);
                self.usage.evictions += 1;
            }
        }
        self.ranks = ranks;
        self.awake.retain(|&id| {
            let instance = &mut self.instances[id];
            let has_slots = instance.reinstate(&mut self.slots).is_ok();
            if has_slots && instance.sleep.is_asleep {
                if instance.script.lineage.horizon > MOST_STEPS && !instance.is_new {
                    instance.restart();
                } else {
                    instance.wake();
                    self.waking.push(id);
                }
            }
            has_slots
        });
        total
    }

    /// Starts to wake those of the `seen` that sleep, as far as the budget allows. The others have
    /// been simulated by now, and may have been drawn, so only sleepers can give way to them.
    pub(super) fn admit(&mut self, seen: impl Iterator<Item = InstanceId>) {
        let mut ranks = std::mem::take(&mut self.ranks);
        ranks.clear();
        let wakes = |it: &Instance| it.sleep.is_asleep && it.script.can_sleep;
        ranks.extend(seen.filter(|&id| wakes(&self.instances[id])).map(|id| self.rank(id)));
        ranks.sort_unstable();
        let wanted = ranks.len();
        if ranks.iter().any(|rank| self.instances[rank.id].is_evicted) {
            let may_go = |it: &Instance| {
                it.sleep.is_asleep && !it.is_evicted && it.notice.seen_in != self.frame
            };
            let others = self.instances.iter().filter(|(_, it)| may_go(it));
            ranks.extend(others.map(|(id, _)| self.rank(id)));
            ranks[wanted..].sort_unstable();
        }
        let (wanted, others) = ranks.split_at(wanted);
        let mut others = others.iter().rev().peekable();
        for rank in wanted {
            let instance = &self.instances[rank.id];
            let cost = instance.cost();
            let particles = self.usage.particles.saturating_add(cost.particles);
            let more = cost.slots.saturating_sub(instance.held().slots);
            let fits = |slots: &Slots| {
                self.budget.allows(Cost { particles, slots: slots.arena.claimed() + more })
            };
            while !fits(&self.slots)
                && particles <= self.budget.particles
                && let Some(other) = others.next_if(|it| it.priority >= rank.priority)
            {
                self.instances[other.id].evict(&mut self.slots);
                self.usage.evictions += 1;
            }
            let instance = &mut self.instances[rank.id];
            let was_evicted = instance.is_evicted;
            if !fits(&self.slots) || instance.reinstate(&mut self.slots).is_err() {
                continue;
            }
            // Only an update can close the gaps in the pool.
            if was_evicted && instance.slots_mut().any(|it| it.end > self.budget.slots()) {
                instance.evict(&mut self.slots);
                continue;
            }
            instance.wake();
            self.waking.push(rank.id);
            let usage = &mut self.usage;
            (usage.awake, usage.asleep) = (usage.awake + 1, usage.asleep - 1);
            (usage.left_out, usage.particles) = (usage.left_out - 1, particles);
        }
        self.ranks = ranks;
    }
}
