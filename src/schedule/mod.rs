//! Clocks, births and slots: a plan for each step. It never sees a particle. No Vulkan here.

mod bank;
mod births;
mod budget;
mod bursts;
mod clock;
mod culling;
mod events;
mod instance;
mod lights;
mod lineage;
mod path;
mod placement;
mod ring;
mod round;
mod script;
mod sight;
mod sleep;
mod slots;
mod source;
mod spawn;
mod tables;
mod timetable;
mod track;
mod window;

use std::sync::Arc;

use glam::DVec3;
use slotmap::SlotMap;

pub use self::{
    bank::BankJobs,
    budget::{Budget, Usage},
    culling::Seen,
    events::{Event, Reporter, Steps},
    instance::Instance,
    placement::Frame,
    round::Round,
    script::{Choices, Script},
    sight::{Detail, Frustum, Sight},
    slots::States,
    spawn::{Spawn, Transform},
    tables::Table,
    window::Window,
};
use self::{
    budget::Rank,
    lights::HostLights,
    slots::Slots,
    tables::{Place, TableStore},
};
use crate::{
    error::{Error, Result},
    layout::{Arena, STEPS_PER_SECOND},
};

slotmap::new_key_type! {
    /// An effect that a [`Motes`](crate::Motes) has loaded.
    pub struct EffectId;
    /// One playing of an effect.
    pub struct InstanceId;
}

struct Loaded {
    script: Arc<Script>,
    /// Of its tables, from the next update on.
    place: Option<Place>,
}

/// The host's calls change what the next update finds, and never what this frame's views draw.
pub struct Schedule {
    effects: SlotMap<EffectId, Loaded>,
    pub instances: SlotMap<InstanceId, Instance>,
    pub slots: Slots,
    pub tables: TableStore,
    pub lights: HostLights,
    pub round: Round,
    /// Why an instance lost its particles in this update. The rest go on.
    pub failure: Option<Error>,

    /// The one in force, and that from the next update.
    pub budget: Budget,
    pub next_budget: Budget,
    pub usage: Usage,
    /// The instances that this update simulates, and whether it has yet to finish that.
    awake: Vec<InstanceId>,
    is_updating: bool,
    /// Sleepers that are catching up, those that must before the next update, and those that may.
    waking: Vec<InstanceId>,
    disturbed: Vec<InstanceId>,
    near: Vec<InstanceId>,
    /// The number of the last frame that had views, those views, and whether that is this frame.
    frame: i64,
    views: Vec<Frustum>,
    has_new_views: bool,
    /// Kept for its memory.
    ranks: Vec<Rank>,
}

impl Schedule {
    /// A block of a bank's bitmaps has `block_words`.
    pub fn new(most_slots: u64, block_words: u32) -> Self {
        Self {
            effects: SlotMap::default(),
            instances: SlotMap::default(),
            slots: Slots { arena: Arena::new(most_slots.min(u32::MAX.into())), usable: 0 },
            tables: TableStore::default(),
            lights: HostLights::default(),
            round: Round::new(block_words),
            failure: None,
            budget: Budget::default(),
            next_budget: Budget::default(),
            usage: Usage::default(),
            awake: Vec::new(),
            is_updating: false,
            waking: Vec::new(),
            disturbed: Vec::new(),
            near: Vec::new(),
            frame: 0,
            views: Vec::new(),
            has_new_views: false,
            ranks: Vec::new(),
        }
    }

    pub fn script(&self, id: EffectId) -> Result<&Arc<Script>> {
        Ok(&self.effects.get(id).ok_or(Error::Stale("effect"))?.script)
    }

    pub fn instance(&self, id: InstanceId) -> Result<&Instance> {
        self.instances.get(id).ok_or(Error::Stale("instance"))
    }

    pub fn instance_mut(&mut self, id: InstanceId) -> Result<&mut Instance> {
        self.instances.get_mut(id).ok_or(Error::Stale("instance"))
    }

    /// Whether any effect has an emitter with events.
    pub fn has_events(&self) -> bool {
        self.effects.values().any(|effect| effect.script.compiled.has_events)
    }

    pub fn add_effect(&mut self, script: Arc<Script>) -> EffectId {
        self.effects.insert(Loaded { script, place: None })
    }

    pub fn replace_effect(&mut self, id: EffectId, script: Arc<Script>) -> Result<()> {
        self.check_room(&script)?;
        let effect = self.effects.get_mut(id).ok_or(Error::Stale("effect"))?;
        self.tables.remove(effect.place.take());
        for (own, instance) in self.instances.iter_mut().filter(|(_, it)| it.effect == id) {
            instance.next_script =
                Some(instance.latest_script().recast(&script, instance.has_started));
            self.disturbed.extend(instance.sleep.is_asleep.then_some(own));
        }
        effect.script = script;
        Ok(())
    }

    pub fn remove_effect(&mut self, id: EffectId) -> Result<()> {
        self.tables.remove(self.effects.remove(id).ok_or(Error::Stale("effect"))?.place);
        self.remove_where(|instance| instance.effect == id);
        Ok(())
    }

    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> Result<InstanceId> {
        let instance = Instance::new(effect, self.script(effect)?.clone(), spawn, &mut self.slots)?;
        Ok(self.instances.insert(instance))
    }

    pub fn remove(&mut self, id: InstanceId) -> Result<()> {
        let mut instance = self.instances.remove(id).ok_or(Error::Stale("instance"))?;
        instance.release(&mut self.slots);
        self.tables.remove(instance.place);
        Ok(())
    }

    fn remove_where(&mut self, goes: impl Fn(&Instance) -> bool) {
        self.instances.retain(|_, instance| {
            let goes = goes(instance);
            if goes {
                instance.release(&mut self.slots);
                self.tables.remove(instance.place.take());
            }
            !goes
        });
    }

    /// Changes what has been chosen for an instance. After an error, nothing has changed.
    pub fn choose(
        &mut self,
        id: InstanceId,
        change: impl FnOnce(&Script, &mut Choices) -> Result<()>,
    ) -> Result<()> {
        let instance = self.instance(id)?;
        let latest = instance.latest_script();
        let mut choices = latest.choices.clone();
        change(latest, &mut choices)?;
        if choices != latest.choices {
            let is_same_effect = Arc::ptr_eq(&latest.compiled, &instance.script.compiled);
            let earlier = if is_same_effect { &instance.script } else { latest };
            let earlier = instance.has_started.then_some(&**earlier);
            let script = Script::new(latest.compiled.clone(), choices, earlier)?;
            self.check_room(&script)?;
            self.instances[id].next_script = Some(Arc::new(script));
            self.disturb(id);
        }
        Ok(())
    }

    fn check_room(&self, script: &Script) -> Result<()> {
        let families = script.lineage.families.iter().zip(&script.rooms);
        let rooms = families.map(|(family, room)| room.saturating_mul(family.slots_per_root));
        self.slots.could_hold(rooms.fold(0, u64::saturating_add))
    }

    /// Has an emitter give birth to `count` particles about `place`, at the moment last shown.
    pub fn burst(
        &mut self,
        id: InstanceId,
        emitter: usize,
        place: DVec3,
        count: u32,
    ) -> Result<()> {
        let instance = self.instances.get_mut(id).ok_or(Error::Stale("instance"))?;
        let script = instance.latest_script().clone();
        let Some(root) = script.emitters().get(emitter).filter(|it| it.spawn_on.is_none()) else {
            return Err(Error::Invalid(format!(
                "the effect has no emitter {emitter}, or it is a sub-emitter"
            )));
        };
        if !root.enabled {
            return Ok(());
        }
        let (family, _) = script.lineage.places[emitter];
        let admitted = root.capacity.map_or(count, |most| most.min(count));
        let each = script.lineage.families[family].slots_per_root;
        self.slots.could_hold(each.saturating_mul(admitted.into()))?;
        instance.fire(family, root, place, count);
        self.disturb(id);
        Ok(())
    }

    /// Makes room for `count` of the host's own particles, or ends that.
    pub fn set_feed(&mut self, id: InstanceId, count: Option<u32>) -> Result<()> {
        let instance = self.instances.get_mut(id).ok_or(Error::Stale("instance"))?;
        let needed = count.unwrap_or(0).into();
        if needed > instance.feed_slots.end - instance.feed_slots.start {
            self.slots.release(std::mem::take(&mut instance.feed_slots));
            (instance.feed, instance.fed) = (None, 0);
            instance.feed_slots =
                self.slots.claim(needed + needed / 4).or_else(|_| self.slots.claim(needed))?;
        }
        (instance.feed, instance.track.has_changed) = (count, true);
        self.disturb(id);
        Ok(())
    }

    /// Gives an instance just so many slots for the host's vertices.
    pub fn set_vertex_room(&mut self, id: InstanceId, count: u64) -> Result<()> {
        let slots = &mut self.instances.get_mut(id).ok_or(Error::Stale("instance"))?.vertex_slots;
        if slots.end - slots.start != count {
            self.slots.release(std::mem::take(slots));
            *slots = self.slots.claim(count)?;
        }
        Ok(())
    }

    /// Has the next update place all tables afresh.
    pub fn forget_tables(&mut self) {
        self.tables = TableStore::default();
        self.lights.lose_place();
        self.effects.values_mut().for_each(|effect| effect.place = None);
        self.instances.values_mut().for_each(|instance| instance.place = None);
    }

    /// The byte of the rows at which an effect's samples start, once an update has begun.
    pub fn samples_offset(&self, id: EffectId) -> u64 {
        let Loaded { script, place } = &self.effects[id];
        self.tables.samples_offset(&script.tables, place.as_ref().expect("an update has placed it"))
    }

    /// Takes up the host's changes, and moves every clock on.
    pub fn begin_update(&mut self, seconds: f64) {
        self.remove_where(|it| it.removes_itself && it.has_started && it.is_finished());
        self.round.reporters.clear();
        if self.tables.is_sparse() {
            self.forget_tables();
        }
        self.lights.update(&mut self.tables);
        for Loaded { script, place } in self.effects.values_mut() {
            place.get_or_insert_with(|| self.tables.add(&script.tables, None));
        }
        self.awake.clear();
        (self.is_updating, self.has_new_views, self.budget) = (true, false, self.next_budget);
        for (id, instance) in &mut self.instances {
            if let Some(script) = instance.next_script.take() {
                self.tables.remove(instance.place.take());
                self.failure =
                    instance.take_up(script, &mut self.slots).err().or(self.failure.take());
            }
            let Loaded { script, place: shared } = &self.effects[instance.effect];
            let shared = shared.as_ref();
            if instance.place.is_none() && !instance.script.is_plain() {
                let effect = shared.map(|place| (&*script.tables, place));
                instance.place = Some(self.tables.add(&instance.script.tables, effect));
            }
            instance.first_emitter =
                instance.place.as_ref().or(shared).map_or(0, Place::first_emitter);
            if !instance.has_started {
                let skipped = instance.sources.iter().map(|source| source.ring.head);
                self.round.born = skipped.fold(self.round.born, u64::saturating_add);
            }
            instance.begin_update(seconds * STEPS_PER_SECOND);
            if instance.heed(self.frame, &self.views) {
                self.awake.push(id);
            }
        }
        self.ration();
    }

    /// Plans the next round into `self.round`, and returns whether there is one.
    /// `eye` is that of the lent depth.
    pub fn next_round(&mut self, states: &mut impl States, eye: DVec3) -> bool {
        self.round.clear();
        self.waking.retain(|&id| {
            self.instances.get_mut(id).is_some_and(|instance| {
                let is_behind = instance.replay();
                let skipped = std::mem::take(&mut instance.sleep.skipped);
                self.round.born = self.round.born.saturating_add_signed(skipped);
                is_behind
            })
        });
        let awake = if self.is_updating { &self.awake[..] } else { &[] };
        let mut busy = false;
        for &id in if self.waking.is_empty() { awake } else { &self.waking } {
            let instance = &mut self.instances[id];
            busy |= self.round.plan(&mut self.slots, states, (id, instance), eye).unwrap_or_else(
                |error| {
                    self.failure = Some(error);
                    instance.sources.iter_mut().for_each(|it| it.ring.restart(it.ring.head));
                    true
                },
            );
        }
        if !busy {
            awake.iter().for_each(|&id| self.instances[id].end_update());
            self.is_updating = false;
        }
        busy
    }

    /// Says that the step which was left to a view has been taken, or never will be.
    pub fn end_coasting(&mut self) {
        if !self.round.coasting.is_empty() {
            self.round.coasting.clear();
            for &id in &self.awake {
                let sources = self.instances.get_mut(id).into_iter().flat_map(|it| &mut it.sources);
                sources.for_each(|source| source.coasts = false);
            }
        }
    }
}
