//! One playing effect: its script, its clock, its place, and its families' rings.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Quat, Vec4};

use super::{
    EffectId, Spawn,
    culling::Notice,
    lineage::Family,
    path::Stretch,
    placement::{Frame, Placement},
    ring::Ring,
    script::Script,
    sleep::Sleep,
    slots::Slots,
    source::Source,
    tables::Place,
    timetable::{Throttle, Timetable},
    track::Track,
};
use crate::{
    effect::{Emitter, Space},
    error::Result,
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP, lifetime_in_steps},
};

pub struct Instance {
    pub effect: EffectId,
    pub script: Arc<Script>,
    /// Takes over at the next update.
    pub next_script: Option<Arc<Script>>,
    /// Of the script's tables, if they are its own; and where its emitters are, whosever they are.
    pub place: Option<Place>,
    pub first_emitter: u32,

    pub placement: Placement,
    pub tint: Vec4,
    /// Multiplies the time that each update adds.
    pub speed: f64,
    pub is_paused: bool,
    pub is_stopped: bool,
    pub removes_itself: bool,
    /// Whether the host wants whatever events and light its emitters report.
    pub is_reporting: bool,
    /// Where it started, or where its last seek ended. Steps up to there have no events.
    pub(super) quiet_until: f64,
    /// Multiplies each ordinary emitter's rate.
    pub(super) rate_scale: f64,
    /// How often it has jumped or been throttled to nothing. Each begins a new strand of a ribbon.
    pub breaks: u32,

    pub sources: Vec<Source>,
    /// The bursts that the host has fired since the last update, in order.
    pub bursts: Vec<Fired>,
    /// How many of its own particles the host gives it, if it does.
    pub feed: Option<u32>,
    pub feed_slots: Range<u64>,
    /// How many of those the last update filled.
    pub fed: u32,
    /// Where each update copies the host's vertices.
    pub vertex_slots: Range<u64>,

    /// The last step simulated. It is at or just after `now`.
    pub step: i64,
    /// The moment that frames show, in steps.
    pub now: f64,
    /// Whether the host has asked for an exact moment since the last update.
    pub is_seeking: bool,
    /// Whether it has had an update.
    pub has_started: bool,
    /// The steps by which its first frame was held back, which the next update makes up.
    held_back: f64,
    /// `now` and `step` at the end of the last update.
    updated: (f64, i64),
    pub(super) spawn: Spawn,

    pub track: Track,
    pub notice: Notice,
    pub sleep: Sleep,
    pub priority: i32,
    /// Whether this update is its first.
    pub(super) is_new: bool,
    /// Whether the budget has taken its rings' slots.
    pub(super) is_evicted: bool,
}

/// A burst of the host's.
pub struct Fired {
    pub family: usize,
    /// In the world, or about the emitter if its space is local.
    pub stretch: Stretch,
    pub count: u32,
    /// In steps.
    pub moment: f64,
    /// How many were fired before it since the last update.
    order: usize,
}

/// The nearest to a moment that is not negative. A cast is one instruction, where `round` may be a call.
fn ticks(steps: f64) -> i64 {
    (steps * f64::from(TICKS_PER_STEP) + 0.5) as i64
}

fn to_nearest_tick(steps: f64) -> f64 {
    ticks(steps) as f64 / f64::from(TICKS_PER_STEP)
}

/// The step that ends at a moment's nearest tick, or next after it.
pub fn step_of(moment: f64) -> i64 {
    (ticks(moment) + i64::from(TICKS_PER_STEP) - 1) / i64::from(TICKS_PER_STEP)
}

/// The moment at which to show a birth that might be dead by `now`: half-way through its life.
fn glimpse(emitter: &Emitter, birth: f64, now: f64) -> Option<f64> {
    let life = f64::from(lifetime_in_steps(emitter.lifetime.min));
    (birth + life <= to_nearest_tick(now)).then_some(birth + 0.5 * life)
}

impl Instance {
    pub fn new(
        effect: EffectId,
        script: Arc<Script>,
        spawn: Spawn,
        slots: &mut Slots,
    ) -> Result<Self> {
        let now = spawn.time * STEPS_PER_SECOND;
        let mut instance = Self {
            effect,
            script,
            next_script: None,
            place: None,
            first_emitter: 0,
            placement: Placement::at_rest(spawn.transform, now),
            tint: Vec4::ONE,
            speed: 1.0,
            is_paused: false,
            is_stopped: false,
            removes_itself: false,
            is_reporting: true,
            quiet_until: now.max(spawn.unseen_until * STEPS_PER_SECOND),
            rate_scale: 1.0,
            breaks: 0,
            sources: Vec::new(),
            bursts: Vec::new(),
            feed: None,
            feed_slots: 0..0,
            fed: 0,
            vertex_slots: 0..0,
            step: 0,
            now,
            is_seeking: false,
            has_started: false,
            held_back: 0.0,
            updated: (now, 0),
            spawn,
            track: Track::new(spawn.transform, now),
            notice: Notice::new(),
            sleep: Sleep::new(),
            priority: 0,
            is_new: false,
            is_evicted: false,
        };
        let claimed = instance.claim_rings(slots);
        instance.empty_rings();
        claimed.inspect_err(|_| instance.release(slots)).map(|()| instance)
    }

    /// Gives each family a ring in place of any that it had. One that does not fit gets no room.
    fn claim_rings(&mut self, slots: &mut Slots) -> Result<()> {
        self.sources.drain(..).for_each(|source| slots.release(source.ring.slots));
        self.is_evicted = false;
        let mut outcome = Ok(());
        for (family, &room) in self.script.lineage.families.iter().zip(&self.script.rooms) {
            let ancestor = &self.script.emitters()[family.ancestor];
            let ring = Ring::new(slots, family, room).or_else(|error| {
                outcome = std::mem::replace(&mut outcome, Ok(())).and(Err(error));
                Ring::new(slots, family, 0)
            })?;
            self.sources.push(Source::new(ring, self.spawn.transform.apply(ancestor.position)));
        }
        outcome
    }

    /// The step before its first.
    pub(super) fn first_step(&self) -> i64 {
        let start = self.spawn.time * STEPS_PER_SECOND;
        if start > 0.0 { start as i64 } else { self.script.lineage.start }
    }

    /// Puts the simulation at the instance's start, with no particles.
    fn empty_rings(&mut self) {
        let lineage = &self.script.lineage;
        self.step = self.first_step();
        self.updated.1 = self.step;
        for (source, family) in self.sources.iter_mut().zip(&lineage.families) {
            // A sub-emitter has no timetable, whatever its `burst`.
            let root = &self.script.emitters()[family.root().emitter];
            let is_scheduled = root.spawn_on.is_none();
            source.ring.restart(if is_scheduled { Timetable(root).born_by(self.step) } else { 0 });
            source.throttle = Throttle::OPEN;
        }
        self.set_rate(self.rate_scale);
    }

    /// Starts again from time 0, where it is.
    pub fn restart(&mut self) {
        let transform = self.placement.transform;
        self.spawn = Spawn { transform, seed: self.spawn.seed, ..Spawn::default() };
        self.quiet_until = 0.0;
        (self.now, self.held_back, self.updated) = (0.0, 0.0, (0.0, 0));
        (self.track, self.is_evicted) = (Track::new(transform, 0.0), false);
        self.sleep.reset();
        self.jump();
        self.bursts.clear();
        self.empty_rings();
    }

    /// The script that it is to play from the next update.
    pub fn latest_script(&self) -> &Arc<Script> {
        self.next_script.as_ref().unwrap_or(&self.script)
    }

    /// Goes over to `script`. Its particles live on if they can, and otherwise it starts again.
    pub fn take_up(&mut self, script: Arc<Script>, slots: &mut Slots) -> Result<()> {
        let earlier = std::mem::replace(&mut self.script, script);
        self.track.has_changed = true;
        if self.has_started && self.script.continues(&earlier) {
            self.retime(&earlier, self.throttled_rate());
            if !self.script.encloses(&earlier) {
                self.track.lose();
            }
            return Ok(());
        }
        // Those that were fired at another effect may name families that this one lacks.
        let families = &self.script.lineage.families;
        self.bursts.retain(|it| families.get(it.family).is_some_and(Family::is_ordinary));
        self.spawn.transform = self.placement.transform;
        let claimed = self.claim_rings(slots);
        if self.has_started {
            self.restart();
        } else {
            self.empty_rings();
        }
        claimed
    }

    pub fn set_rate(&mut self, scale: f64) {
        self.breaks = self.breaks.wrapping_add((scale == 0.0 && self.rate_scale > 0.0).into());
        self.rate_scale = scale;
        self.track.has_changed |= scale > self.notice.top_rate;
        self.notice.top_rate = self.notice.top_rate.max(scale);
        if !self.sleep.is_asleep {
            self.retime(&self.script.clone(), scale);
        }
    }

    /// Has births go on from the count that they reached under `earlier`, at `scale` times the
    /// present rates.
    pub(super) fn retime(&mut self, earlier: &Script, scale: f64) {
        for (source, family) in self.sources.iter_mut().zip(&self.script.lineage.families) {
            let [old, new] =
                [earlier, &self.script].map(|it| Timetable(&it.emitters()[family.ancestor]));
            source.throttle = new.carry_on(old, source.throttle, self.step, scale);
        }
    }

    /// Every range of slots that it has claimed.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Range<u64>> {
        self.sources
            .iter_mut()
            .map(|source| &mut source.ring.slots)
            .chain([&mut self.feed_slots, &mut self.vertex_slots])
    }

    pub fn release(&mut self, slots: &mut Slots) {
        self.slots_mut().for_each(|range| slots.release(std::mem::take(range)));
    }

    /// The particles of one of its emitters that it has room for.
    pub fn room_for(&self, emitter: usize) -> u64 {
        let lineage = &self.script.lineage;
        let (family, member) = lineage.places[emitter];
        self.sources[family].ring.capacity()
            * lineage.families[family].members[member].slots_per_root
    }

    /// The first step that the host may show.
    pub fn first_seen(&self) -> i64 {
        let skips = self.spawn.unseen_until > 0.0 && self.script.lineage.history.is_some();
        if skips { (self.spawn.unseen_until * STEPS_PER_SECOND) as i64 } else { i64::MIN }
    }

    /// `now` to the nearest tick, so that the rate at which time is fed in cannot show.
    pub fn moment(&self) -> f64 {
        to_nearest_tick(self.now)
    }

    /// The steps to take before the host's next burst, or else before the frame.
    pub fn steps_owed(&self) -> i64 {
        step_of(self.bursts.first().map_or(self.now, |burst| burst.moment)) - self.step
    }

    /// How many more steps will have no events. It is negative if the last one had them.
    pub fn quiet_steps(&self) -> i64 {
        let is_heard = self.is_reporting && self.script.compiled.has_events;
        if is_heard { (self.quiet_until as i64).saturating_sub(self.step) } else { i64::MAX }
    }

    /// The host's bursts that fall within the steps taken so far.
    pub fn bursts_due(&self) -> &[Fired] {
        &self.bursts[..self.bursts.partition_point(|burst| burst.moment <= self.step as f64)]
    }

    /// Has the root of a family give birth about `place`, as the instance lies now.
    pub fn fire(&mut self, family: usize, root: &Emitter, place: DVec3, count: u32) {
        let moment = self.moment();
        self.track.fire(place, root.space);
        let stretch = match root.space {
            Space::World => Stretch::still(place, self.placement.transform.rotation),
            Space::Local => {
                let Frame { origin, world_rotation, .. } =
                    self.placement.shown_frame(root, DVec3::ZERO, moment);
                Stretch::still(
                    world_rotation.as_dquat().conjugate() * (place - origin),
                    Quat::IDENTITY,
                )
            }
        };
        self.bursts.push(Fired { family, stretch, count, moment, order: self.bursts.len() });
    }

    /// Takes the instance to have been at rest where it is.
    pub fn jump(&mut self) {
        self.placement = Placement::at_rest(self.placement.transform, self.now);
        self.breaks = self.breaks.wrapping_add(1);
        self.track.jump(self.placement.transform, self.has_started);
        if self.sleep.is_asleep {
            self.dream(true);
        }
    }

    /// Moves the clock on by `steps` of the host's.
    pub fn begin_update(&mut self, steps: f64) {
        if self.is_seeking {
            self.quiet_until = self.quiet_until.max(self.moment());
        }
        if !self.is_paused {
            self.now += std::mem::take(&mut self.held_back) + steps * self.speed;
        }
        if self.track.is_jump(self.placement.transform, self.now) {
            self.jump();
        }
        self.fed = self.feed.unwrap_or(0);
        self.is_new = !std::mem::replace(&mut self.has_started, true);
        if !std::mem::take(&mut self.is_seeking) && (self.is_new || !self.bursts.is_empty()) {
            self.keep_in_sight();
        }
        self.measure();
        if self.sleep.is_asleep {
            self.dream(false);
        }
    }

    /// What it has just spawned or fired is alive in the frame, however short its life: a new
    /// instance is held back for this frame, and a burst is put off.
    fn keep_in_sight(&mut self) {
        let (now, script) = (self.now, &self.script);
        if self.is_new && self.spawn.time == 0.0 && self.spawn.unseen_until <= 0.0 {
            let ordinary = script.emitters().iter().filter(|emitter| emitter.spawn_on.is_none());
            let glimpses =
                ordinary.filter_map(|it| glimpse(it, Timetable(it).first_flash(now)?, now));
            self.now = glimpses.fold(now, f64::min);
            self.held_back = now - self.now;
        }
        for burst in &mut self.bursts {
            let root = &script.emitters()[script.lineage.families[burst.family].ancestor];
            if let Some(glimpse) = glimpse(root, burst.moment, self.now) {
                burst.moment = to_nearest_tick(burst.moment + self.now - glimpse);
            }
        }
        self.bursts
            .sort_unstable_by(|a, b| a.moment.total_cmp(&b.moment).then(a.order.cmp(&b.order)));
    }

    /// Ends an update. Between steps the host's motion builds up, so that at any frame rate it is
    /// measured over about a step.
    pub fn end_update(&mut self) {
        let (now, step) = std::mem::replace(&mut self.updated, (self.now, self.step));
        if step != self.step || now == self.now {
            self.placement.mark(self.now);
        }
    }

    /// The steps by which the simulation is ahead of the frame.
    pub fn lag(&self) -> f32 {
        (self.step as f64 - self.moment()).max(0.0) as f32
    }

    /// The frame's moment in ticks, which wrap around.
    pub fn clock(&self) -> u32 {
        ticks(self.now) as u32
    }

    pub fn take_steps(&mut self, steps: i64) {
        if steps > 0 {
            self.step += steps;
            self.placement.step_to(self.step, self.now);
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
        mix(mix(self.spawn.seed) ^ (era << 32 | emitter as u64)) as u32
    }

    pub fn is_finished(&self) -> bool {
        if self.sleep.is_asleep {
            let is_idle =
                self.bursts.is_empty() && self.feed.is_none() && self.next_script.is_none();
            return is_idle && self.has_slept_to_its_end();
        }
        let script = self.latest_script();
        let over =
            |family: &Family| Timetable(&script.emitters()[family.ancestor]).is_over(self.step);
        self.bursts.is_empty()
            && self.feed.is_none()
            && self.sources.iter().all(|source| source.ring.is_empty())
            && (self.is_stopped || script.lineage.families.iter().all(over))
    }
}
