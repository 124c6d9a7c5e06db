//! A family's state in one instance.

use glam::{DVec3, Vec3};

use super::{
    bank::Bank,
    lineage::Family,
    ring::Ring,
    timetable::{Throttle, Timetable},
};
use crate::effect::{Emitter, Space};

pub struct Source {
    pub ring: Ring,
    pub throttle: Throttle,
    /// The births that the round being planned asks for, and where the ring ended before them.
    pub asked: u64,
    pub fresh: u64,
    /// Whether its particles have yet to take the last step. See [`Round::coasting`](super::Round).
    pub coasts: bool,
    /// The point of the world from which its particles' positions are measured.
    pub anchor: DVec3,
    /// Where its emitter began.
    home: DVec3,
}

impl Source {
    /// Anchors lie on a grid this many metres apart, so that single precision is good to 0.03 mm.
    const ANCHOR_SPACING: f64 = 512.0;

    /// The births at its root that a family has room for at first.
    pub fn room(family: &Family, ancestor: &Emitter) -> u64 {
        let gain = if let Some(Bank::Hits(hits)) = family.bank { hits.gain } else { 1 };
        let asked_within = |steps| {
            Timetable(ancestor).most_within(Ring::steps_held(family, steps)).saturating_mul(gain)
        };
        family.bank.map_or(asked_within(family.horizon), |bank| bank.room(family, asked_within))
    }

    pub fn new(ring: Ring, home: DVec3) -> Self {
        Self {
            ring,
            throttle: Throttle::OPEN,
            asked: 0,
            fresh: 0,
            coasts: false,
            anchor: home,
            home,
        }
    }

    /// Starts to count the births of a round that ends with `step`.
    pub fn begin_round(&mut self, family: &Family, step: i64) {
        self.ring.expire(family, step);
        (self.asked, self.fresh) = (0, self.ring.end());
    }

    pub fn add(&mut self, family: &Family, step: i64, births: u64) {
        if births > 0 {
            self.ring.expire(family, step);
            self.ring.add(family, step, births);
            self.asked = self.asked.saturating_add(births);
        }
    }

    /// The slots' origin, in the space of the stretches along which `ancestor` gives birth.
    pub fn origin_of_births(&self, ancestor: &Emitter) -> DVec3 {
        if ancestor.space == Space::World { self.anchor } else { DVec3::ZERO }
    }

    /// Moves the anchor to the grid point nearest `emitter`, and returns by how much.
    pub fn follow(&mut self, emitter: DVec3) -> Vec3 {
        let cells = ((emitter - self.home) / Self::ANCHOR_SPACING).round();
        let nearest = self.home + cells * Self::ANCHOR_SPACING;
        (nearest - std::mem::replace(&mut self.anchor, nearest)).as_vec3()
    }
}
