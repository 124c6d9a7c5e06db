//! One playing effect: its clock, its place, and its families' rings.

use std::{f64::consts::TAU, ops::Range};

use glam::{DVec3, Quat, Vec3, Vec4};

use super::{
    STEPS_PER_SECOND,
    ring::Ring,
    schedule::{Schedule, Throttle},
    slots::Slots,
};
use crate::{
    EffectId, Emitter, Feed, Result, Spawn, Transform,
    catalog::Loaded,
    effect::{Motion, Space},
    layout::glsl::TICKS_PER_STEP,
};

pub struct Instance {
    pub effect: EffectId,
    pub transform: Transform,
    pub tint: Vec4,
    pub stopped: bool,
    /// The first step that the host may show.
    pub first_seen: i64,
    pub sources: Vec<Source>,
    /// The bursts that the host has fired since the last update, in order.
    pub bursts: Vec<Fired>,
    pub feed: Option<Feed>,
    pub feed_slots: Range<u64>,
    /// How many of those the last update filled.
    pub fed: u32,
    /// The last step simulated. It is at or just after `now`.
    pub step: i64,
    /// The moment that frames show, in steps.
    pub now: f64,
    /// An earlier position and its moment, from which the host's motion is inferred.
    earlier: (DVec3, f64),
    /// `now` and `step` at the end of the last update.
    updated: (f64, i64),
    seed: u64,
}

/// A burst of the host's.
pub struct Fired {
    pub family: usize,
    pub place: DVec3,
    pub count: u32,
    /// In steps.
    pub moment: f64,
}

/// A family's state in one instance.
pub struct Source {
    pub ring: Ring,
    pub throttle: Throttle,
    /// The point of the world from which its particles' positions are measured.
    pub anchor: DVec3,
    /// Whether its particles have yet to take the last step. See [`Round::coasting`](super::Round).
    pub coasts: bool,
    /// Where its emitter began.
    home: DVec3,
}

/// How a family's slots relate to the effect and to the world.
pub struct Frame {
    /// The slots' origin in the world.
    pub origin: DVec3,
    pub effect_origin: Vec3,
    pub effect_turn: Quat,
    pub world_turn: Quat,
}

/// Where an ordinary emitter is within its effect, `steps` into it.
fn emitter_position(emitter: &Emitter, steps: f64) -> DVec3 {
    let seconds = steps / STEPS_PER_SECOND;
    emitter.position
        + match emitter.motion {
            None => DVec3::ZERO,
            Some(Motion::Linear { velocity }) => velocity.as_dvec3() * seconds,
            Some(Motion::Orbit { radius, period, axis }) => {
                let axis = axis.normalize();
                let start = crate::billboard::perpendicular(axis) * radius;
                let (sin, cos) = (TAU * seconds / f64::from(period)).sin_cos();
                start.as_dvec3() * cos + axis.cross(start).as_dvec3() * sin
            }
        }
}

impl Source {
    /// Anchors lie on a grid this many metres apart, so that single precision is good to 0.03 mm.
    const ANCHOR_SPACING: f64 = 512.0;

    /// Moves the anchor to the grid point nearest `emitter`, and returns by how much.
    pub fn follow(&mut self, emitter: DVec3) -> Vec3 {
        let anchor = self.home
            + ((emitter - self.home) / Self::ANCHOR_SPACING).round() * Self::ANCHOR_SPACING;
        (anchor - std::mem::replace(&mut self.anchor, anchor)).as_vec3()
    }
}

impl Instance {
    pub fn new(id: EffectId, effect: &Loaded, spawn: &Spawn, slots: &mut Slots) -> Result<Self> {
        let mut instance = Self {
            effect: id,
            transform: spawn.transform,
            tint: Vec4::ONE,
            stopped: false,
            first_seen: if spawn.unseen_until > 0.0 && effect.lineage.history.is_some() {
                (spawn.unseen_until * STEPS_PER_SECOND) as i64
            } else {
                i64::MIN
            },
            sources: Vec::with_capacity(effect.lineage.families.len()),
            bursts: Vec::new(),
            feed: None,
            feed_slots: 0..0,
            fed: 0,
            step: 0,
            now: 0.0,
            earlier: (spawn.transform.position, 0.0),
            updated: (0.0, 0),
            seed: spawn.seed,
        };
        for family in &effect.lineage.families {
            let root = &effect.emitters[family.root().emitter];
            let steps = Ring::steps_held(family);
            let generations = (steps as u64).div_ceil(family.root().reach as u64);
            let stated =
                root.capacity.map_or(u64::MAX, |capacity| u64::from(capacity) * generations);
            match Ring::new(slots, family, Schedule(root).most_within(steps).min(stated)) {
                Ok(ring) => {
                    let home = spawn.transform.apply(root.position);
                    instance.sources.push(Source {
                        ring,
                        throttle: Throttle::OPEN,
                        anchor: home,
                        coasts: false,
                        home,
                    });
                }
                Err(error) => {
                    instance.release(slots);
                    return Err(error);
                }
            }
        }
        instance.restart(effect, spawn.time);
        Ok(instance)
    }

    /// Sets the clock to `seconds`, with no particles.
    pub fn restart(&mut self, effect: &Loaded, seconds: f64) {
        self.now = seconds * STEPS_PER_SECOND;
        self.step = if seconds > 0.0 { self.now as i64 } else { effect.lineage.start };
        self.updated = (self.now, self.step);
        self.forget_motion();
        self.bursts.clear();
        for (source, family) in self.sources.iter_mut().zip(&effect.lineage.families) {
            source
                .ring
                .restart(Schedule(&effect.emitters[family.root().emitter]).born_by(self.step));
        }
    }

    /// Every range of slots that it has claimed.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Range<u64>> {
        self.sources.iter_mut().map(|source| &mut source.ring.slots).chain([&mut self.feed_slots])
    }

    pub fn release(self, slots: &mut Slots) {
        self.sources.into_iter().for_each(|source| slots.release(source.ring.slots));
        slots.release(self.feed_slots);
    }

    /// The slots that it holds for one of its emitters.
    pub fn slots_of(&self, effect: &Loaded, emitter: usize) -> u64 {
        let (family, member) = effect.lineage.places[emitter];
        self.sources[family].ring.capacity() * effect.lineage.families[family].members[member].fan
    }

    /// `now` to the nearest tick, so that the rate at which time is fed in cannot show.
    pub fn moment(&self) -> f64 {
        (self.now * f64::from(TICKS_PER_STEP)).round() / f64::from(TICKS_PER_STEP)
    }

    /// The steps to take before the host's next burst, or else before the frame.
    pub fn steps_owed(&self) -> i64 {
        self.bursts.first().map_or(self.moment(), |burst| burst.moment).ceil() as i64 - self.step
    }

    /// The host's bursts that fall within the steps taken so far.
    pub fn bursts_due(&self) -> &[Fired] {
        &self.bursts[..self.bursts.partition_point(|burst| burst.moment <= self.step as f64)]
    }

    /// Takes the instance to have been at rest where it is.
    pub fn forget_motion(&mut self) {
        self.earlier = (self.transform.position, self.now);
    }

    /// Ends an update. Between steps the host's motion builds up, so that at any frame rate it is
    /// measured over about a step; a move in no time at all is a jump.
    pub fn end_update(&mut self) {
        let (now, step) = std::mem::replace(&mut self.updated, (self.now, self.step));
        if step != self.step || now == self.now {
            self.forget_motion();
        }
    }

    /// The steps by which the simulation is ahead of the frame.
    pub fn lag(&self) -> f32 {
        (self.step as f64 - self.moment()).max(0.0) as f32
    }

    /// The transform at a moment of this update, taking the host's motion to be steady.
    fn transform_at(&self, steps: f64) -> Transform {
        let (position, then) = self.earlier;
        if self.now - then < f64::from(TICKS_PER_STEP).recip() {
            return self.transform;
        }
        // A step ends after its frame, so the share can pass 1.
        let share = ((steps - then) / (self.now - then)).max(0.0);
        let position = position + (self.transform.position - position) * share;
        Transform { position, ..self.transform }
    }

    /// Where an ordinary emitter is in the world at the end of `step`.
    pub fn emitter_at(&self, root: &Emitter, step: i64) -> DVec3 {
        self.transform_at(step as f64).apply(emitter_position(root, step as f64))
    }

    /// A family's frame at the end of the last step.
    pub fn simulated_frame(&self, root: &Emitter, source: &Source) -> Frame {
        Self::frame(self.transform_at(self.step as f64), root, source, self.step as f64)
    }

    /// A family's frame at the moment that is shown.
    pub fn shown_frame(&self, root: &Emitter, source: &Source) -> Frame {
        Self::frame(self.transform, root, source, self.moment())
    }

    fn frame(transform: Transform, root: &Emitter, source: &Source, steps: f64) -> Frame {
        match root.space {
            Space::World => Frame {
                origin: source.anchor,
                effect_origin: (transform.position - source.anchor).as_vec3(),
                effect_turn: transform.rotation,
                world_turn: Quat::IDENTITY,
            },
            Space::Local => {
                let position = emitter_position(root, steps);
                Frame {
                    origin: transform.apply(position),
                    effect_origin: -position.as_vec3(),
                    effect_turn: Quat::IDENTITY,
                    world_turn: transform.rotation,
                }
            }
        }
    }

    /// The seed of one of its emitters, by SplitMix64. `era` is the top half of the birth counter.
    pub fn seed_of(&self, emitter: usize, era: u64) -> u32 {
        let mix = |x: u64| {
            let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ x >> 31
        };
        mix(mix(self.seed) ^ (era << 32 | emitter as u64)) as u32
    }

    pub fn is_finished(&self, effect: &Loaded) -> bool {
        let over = |family: &super::lineage::Family| {
            Schedule(&effect.emitters[family.root().emitter]).is_over(self.step)
        };
        self.bursts.is_empty()
            && self.feed.is_none()
            && self.sources.iter().all(|source| source.ring.is_empty())
            && (self.stopped || effect.lineage.families.iter().all(over))
    }

    pub fn set_rate(&mut self, effect: &Loaded, scale: f64) {
        for (source, family) in self.sources.iter_mut().zip(&effect.lineage.families) {
            let schedule = Schedule(&effect.emitters[family.root().emitter]);
            source.throttle = schedule.rescale(source.throttle, self.step, scale);
        }
    }
}
