//! One playing effect: its script, its place, and its families' rings.

use std::{ops::Range, sync::Arc};

use glam::Vec4;

use super::{
    EffectId, Spawn,
    bursts::Fired,
    culling::Notice,
    lineage::Family,
    placement::Placement,
    ring::Ring,
    script::Script,
    sleep::Sleep,
    slots::Slots,
    source::Source,
    tables::Place,
    timetable::{Throttle, Timetable},
    track::Track,
};
use crate::{error::Result, layout::STEPS_PER_SECOND};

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
    pub(super) held_back: f64,
    /// `now` and `step` at the end of the last update.
    pub(super) updated: (f64, i64),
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

    /// Takes the instance to have been at rest where it is.
    pub fn jump(&mut self) {
        self.placement = Placement::at_rest(self.placement.transform, self.now);
        self.breaks = self.breaks.wrapping_add(1);
        self.track.jump(self.placement.transform, self.has_started);
        if self.sleep.is_asleep {
            self.dream(true);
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
        if !self.bursts.is_empty() || self.feed.is_some() {
            return false;
        }
        if self.sleep.is_asleep {
            return self.next_script.is_none() && self.has_slept_to_its_end();
        }
        let script = self.latest_script();
        let over =
            |family: &Family| Timetable(&script.emitters()[family.ancestor]).is_over(self.step);
        self.sources.iter().all(|source| source.ring.is_empty())
            && (self.is_stopped || script.lineage.families.iter().all(over))
    }
}
