//! One playing effect: its clock, its place, and its families' rings.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3, Vec4};

use super::{
    STEPS_PER_SECOND,
    bank::Bank,
    lifetime_in_steps,
    lineage::Family,
    path::{Arc, Path, Travel},
    ring::Ring,
    slots::Slots,
    timetable::{Throttle, Timetable},
};
use crate::{
    EffectId, Emitter, Feed, Result, Spawn, Transform,
    catalog::Loaded,
    effect::Space,
    layout::{Displacement, Setting, glsl::TICKS_PER_STEP},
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
    /// Whether the host has asked for an exact moment since the last update.
    pub is_seeking: bool,
    /// Whether it has yet to have its first update, from time 0 and in view.
    is_new: bool,
    /// The steps by which its first frame was held back, which the next update makes up.
    held_back: f64,
    /// An earlier transform and its moment, from which the host's motion is inferred.
    earlier: (Transform, f64),
    /// The transform at the start and the end of the last step.
    stepped: [Transform; 2],
    /// `now`, `step` and `transform` at the end of the last update.
    updated: (f64, i64, Transform),
    seed: u64,
}

/// A burst of the host's.
pub struct Fired {
    pub family: usize,
    /// In the world, or about the emitter if its space is local.
    pub arc: Arc,
    pub count: u32,
    /// In steps.
    pub moment: f64,
    /// How many were fired before it since the last update.
    turn: usize,
}

/// A family's state in one instance.
pub struct Source {
    pub ring: Ring,
    pub throttle: Throttle,
    /// The births that the round being planned asks for, and where the ring ended before them.
    pub asked: u64,
    pub fresh: u64,
    /// Whether its particles have yet to take the last step. See [`Round::coasting`](super::Round).
    pub coasts: bool,
    /// The point of the world from which its particles' positions are measured.
    anchor: DVec3,
    /// Where its emitter began.
    home: DVec3,
}

/// How a family's slots lie in the world.
pub struct Frame {
    pub origin: DVec3,
    pub world_turn: Quat,
}

fn to_nearest_tick(steps: f64) -> f64 {
    (steps * f64::from(TICKS_PER_STEP)).round() / f64::from(TICKS_PER_STEP)
}

/// The moment at which to show a birth that might be dead by `now`: half-way through its life.
fn glimpse(emitter: &Emitter, birth: f64, now: f64) -> Option<f64> {
    let life = f64::from(lifetime_in_steps(emitter.lifetime.min));
    (birth + life <= to_nearest_tick(now)).then_some(birth + 0.5 * life)
}

/// That of a body that goes from one transform to another, in a space whose origin is `origin`.
fn displacement([from, to]: [Transform; 2], origin: DVec3) -> Displacement {
    if from == to {
        return Displacement::default();
    }
    let turn = (to.rotation.as_dquat() * from.rotation.as_dquat().conjugate()).normalize();
    let shift = (to.position - origin) - turn * (from.position - origin);
    Displacement { turn: turn.as_quat(), shift: shift.as_vec3(), padding: [0] }
}

impl Source {
    /// Anchors lie on a grid this many metres apart, so that single precision is good to 0.03 mm.
    const ANCHOR_SPACING: f64 = 512.0;

    fn new(effect: &Loaded, family: &Family, spawn: &Spawn, slots: &mut Slots) -> Result<Self> {
        let ancestor = &effect.emitters[family.ancestor];
        let gain = if let Some(Bank::Hits(hits)) = family.bank { hits.gain } else { 1 };
        let asked_within = |steps| {
            Timetable(ancestor).most_within(Ring::steps_held(family, steps)).saturating_mul(gain)
        };
        let room = family
            .bank
            .map_or(asked_within(family.horizon), |bank| bank.room(family, asked_within));
        let home = spawn.transform.apply(ancestor.position);
        Ok(Self {
            ring: Ring::new(slots, family, room)?,
            throttle: Throttle::OPEN,
            asked: 0,
            fresh: 0,
            coasts: false,
            anchor: home,
            home,
        })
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

    /// The slots' origin, in the space of the arcs along which `ancestor` gives birth.
    pub fn origin_of_births(&self, ancestor: &Emitter) -> DVec3 {
        if ancestor.space == Space::World { self.anchor } else { DVec3::ZERO }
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
            is_seeking: false,
            is_new: spawn.time == 0.0 && spawn.unseen_until <= 0.0,
            held_back: 0.0,
            earlier: (spawn.transform, 0.0),
            stepped: [spawn.transform; 2],
            updated: (0.0, 0, spawn.transform),
            seed: spawn.seed,
        };
        for family in &effect.lineage.families {
            match Source::new(effect, family, spawn, slots) {
                Ok(source) => instance.sources.push(source),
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
        self.updated = (self.now, self.step, self.transform);
        self.held_back = 0.0;
        self.jump();
        self.bursts.clear();
        for (source, family) in self.sources.iter_mut().zip(&effect.lineage.families) {
            // A sub-emitter has no schedule, whatever its `burst`.
            let root = &effect.emitters[family.root().emitter];
            let is_scheduled = root.spawn_on.is_none();
            source.ring.restart(if is_scheduled { Timetable(root).born_by(self.step) } else { 0 });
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
        self.sources[family].ring.capacity()
            * effect.lineage.families[family].members[member].slots_per_root
    }

    /// `now` to the nearest tick, so that the rate at which time is fed in cannot show.
    pub fn moment(&self) -> f64 {
        to_nearest_tick(self.now)
    }

    /// The steps to take before the host's next burst, or else before the frame.
    pub fn steps_owed(&self) -> i64 {
        self.bursts.first().map_or(self.moment(), |burst| burst.moment).ceil() as i64 - self.step
    }

    /// The host's bursts that fall within the steps taken so far.
    pub fn bursts_due(&self) -> &[Fired] {
        &self.bursts[..self.bursts.partition_point(|burst| burst.moment <= self.step as f64)]
    }

    /// Has the root of a family give birth about `place`, as the instance lies now.
    pub fn fire(&mut self, family: usize, root: &Emitter, place: DVec3, count: u32) {
        let arc = match root.space {
            Space::World => Arc::still(place, self.transform.rotation),
            Space::Local => {
                let frame = self.shown_frame(root, &self.sources[family]);
                Arc::still(
                    frame.world_turn.as_dquat().conjugate() * (place - frame.origin),
                    Quat::IDENTITY,
                )
            }
        };
        self.bursts.push(Fired {
            family,
            arc,
            count,
            moment: self.moment(),
            turn: self.bursts.len(),
        });
    }

    /// Takes the instance to have been at rest where it is.
    pub fn jump(&mut self) {
        self.earlier = (self.transform, self.now);
        self.stepped = [self.transform; 2];
    }

    /// Moves the clock on by `steps`. What the host has just spawned or fired is alive in the frame,
    /// however short its life: a new instance is held back for this frame, and a burst is put off.
    pub fn begin_update(&mut self, effect: &Loaded, steps: f64) {
        self.now += std::mem::take(&mut self.held_back) + steps;
        if self.now == self.updated.0 && self.transform != self.updated.2 {
            self.jump();
        }
        let is_new = std::mem::take(&mut self.is_new);
        if std::mem::take(&mut self.is_seeking) {
            return;
        }
        let now = self.now;
        if is_new {
            let ordinary = effect.emitters.iter().filter(|emitter| emitter.spawn_on.is_none());
            let glimpses =
                ordinary.filter_map(|it| glimpse(it, Timetable(it).first_flash(now)?, now));
            self.now = glimpses.fold(now, f64::min);
            self.held_back = now - self.now;
        }
        for burst in &mut self.bursts {
            let root = &effect.emitters[effect.lineage.families[burst.family].ancestor];
            if let Some(glimpse) = glimpse(root, burst.moment, self.now) {
                burst.moment = to_nearest_tick(burst.moment + self.now - glimpse);
            }
        }
        self.bursts
            .sort_unstable_by(|a, b| a.moment.total_cmp(&b.moment).then(a.turn.cmp(&b.turn)));
    }

    /// Ends an update. Between steps the host's motion builds up, so that at any frame rate it is
    /// measured over about a step.
    pub fn end_update(&mut self) {
        let (now, step, _) =
            std::mem::replace(&mut self.updated, (self.now, self.step, self.transform));
        if step != self.step || now == self.now {
            self.earlier = (self.transform, self.now);
        }
    }

    /// The steps by which the simulation is ahead of the frame.
    pub fn lag(&self) -> f32 {
        (self.step as f64 - self.moment()).max(0.0) as f32
    }

    /// The host's motion in this update.
    pub fn travel(&self) -> Travel {
        Travel::between(self.earlier, (self.transform, self.now))
    }

    /// Whether any step to come in this update may move it.
    pub fn is_moving(&self) -> bool {
        [self.earlier.0, self.stepped[1]] != [self.transform; 2]
    }

    pub fn take_steps(&mut self, steps: i64) {
        if steps > 0 {
            self.step += steps;
            self.stepped = [self.stepped[1], self.travel().at(self.step as f64)];
        }
    }

    /// Moves a family's anchor to the grid point nearest its ancestor, and returns by how much.
    pub fn follow(&mut self, family: usize, ancestor: &Emitter) -> Vec3 {
        let step = self.step as f64;
        let emitter = self.stepped[1].apply(Path::at(ancestor, step).position(step));
        let Source { anchor, home, .. } = &mut self.sources[family];
        let cells = ((emitter - *home) / Source::ANCHOR_SPACING).round();
        let nearest = *home + cells * Source::ANCHOR_SPACING;
        (nearest - std::mem::replace(anchor, nearest)).as_vec3()
    }

    /// A family's setting in the last `steps` steps. `eye` is that of the lent depth.
    pub fn setting(&self, ancestor: &Emitter, source: &Source, steps: i64, eye: DVec3) -> Setting {
        let (step, transform) = (self.step as f64, self.stepped[1]);
        let frame = Self::frame(transform, ancestor, source, step);
        let setting = Setting {
            world_turn: frame.world_turn,
            steps: steps as u32,
            from_eye: (frame.origin - eye).as_vec3(),
            clock: (self.step - steps) as u32,
            ..Setting::default()
        };
        if ancestor.space == Space::World {
            return Setting {
                effect_turn: transform.rotation,
                solids: displacement(self.stepped, source.anchor),
                effect_origin: (transform.position - source.anchor).as_vec3(),
                ..setting
            };
        }
        // A cycle's restart is a jump, which takes the particles along and sweeps nothing.
        let path = Path::at(ancestor, step);
        let places = [step - 1.0, step].map(|moment| path.position(moment));
        // Where the slots see a point of the world, which is near so that little is rounded.
        let scene = [0, 1].map(|end| {
            let rotation = self.stepped[end].rotation.conjugate();
            let offset = frame.origin - self.stepped[end].position;
            Transform { position: rotation.as_dquat() * offset - places[end], rotation }
        });
        Setting {
            solids: displacement(places.map(|place| (-place).into()), DVec3::ZERO),
            scene: displacement(scene, DVec3::ZERO),
            effect_origin: -places[1].as_vec3(),
            ..setting
        }
    }

    /// A family's frame at the moment that is shown.
    pub fn shown_frame(&self, ancestor: &Emitter, source: &Source) -> Frame {
        Self::frame(self.transform, ancestor, source, self.moment())
    }

    fn frame(transform: Transform, ancestor: &Emitter, source: &Source, moment: f64) -> Frame {
        match ancestor.space {
            Space::World => Frame { origin: source.anchor, world_turn: Quat::IDENTITY },
            Space::Local => Frame {
                origin: transform.apply(Path::at(ancestor, moment).position(moment)),
                world_turn: transform.rotation,
            },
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
        let over =
            |family: &Family| Timetable(&effect.emitters[family.ancestor]).is_over(self.step);
        self.bursts.is_empty()
            && self.feed.is_none()
            && self.sources.iter().all(|source| source.ring.is_empty())
            && (self.stopped || effect.lineage.families.iter().all(over))
    }

    pub fn set_rate(&mut self, effect: &Loaded, scale: f64) {
        for (source, family) in self.sources.iter_mut().zip(&effect.lineage.families) {
            let timetable = Timetable(&effect.emitters[family.ancestor]);
            source.throttle = timetable.rescale(source.throttle, self.step, scale);
        }
    }
}
