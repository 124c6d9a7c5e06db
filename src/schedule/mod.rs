//! The CPU's side of the simulation: clocks, birth schedules and slots. It never sees a particle.

mod bank;
mod births;
mod instance;
mod lineage;
mod path;
mod ring;
mod round;
mod slots;
mod spawn;
mod timetable;

use std::sync::Arc;

use glam::{DVec3, Quat};
use slotmap::SlotMap;

pub use self::{
    bank::{BankJobs, BankScratch},
    instance::Instance,
    lineage::Lineage,
    round::Steps,
    spawn::{FedParticle, Feed, Spawn, Transform},
};
use self::{round::Round, slots::Slots};
use crate::{
    Billboard, EffectId, Emitter, Error, InstanceId, Result,
    catalog::{Catalog, Loaded},
    gpu::{Binding, Device, Recorder},
    layout::{Span, glsl},
};

/// Fixed steps in each second.
pub const STEPS_PER_SECOND: f64 = glsl::STEPS_PER_SECOND as f64;

/// A lifetime in steps, to the nearest tick: 0.1 s is then 6 steps, and not a hair more.
pub fn lifetime_in_steps(seconds: f32) -> f32 {
    let ticks = f64::from(glsl::TICKS_PER_STEP);
    ((f64::from(seconds) * STEPS_PER_SECOND * ticks).round() / ticks) as f32
}

/// The quads that each of an emitter's particles is drawn as, in a given mode.
pub fn quads_each(emitter: &Emitter, mode: Billboard) -> u32 {
    if mode == Billboard::Cross { 2 + u32::from(emitter.cap.is_some()) } else { 1 }
}

/// Slots of one emitter that may hold live particles.
pub struct Window<'a> {
    pub instance: &'a Instance,
    pub emitter: &'a Emitter,
    pub span: Span,
    /// The slots' origin in the world.
    pub origin: DVec3,
    pub world_turn: Quat,
    pub fed: bool,
    /// Whether they have yet to take the last step.
    pub coasts: bool,
}

pub struct Simulation {
    pub instances: SlotMap<InstanceId, Instance>,
    pub round: Round,
    pub bank_scratch: BankScratch,
    slots: Slots,
    device: Arc<Device>,
}

impl Simulation {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let slots = Slots::new(device)?;
        Ok(Self {
            instances: SlotMap::default(),
            round: Round::default(),
            bank_scratch: BankScratch::new(device)?,
            slots,
            device: device.clone(),
        })
    }

    pub fn get(&mut self, id: InstanceId) -> Result<&mut Instance> {
        self.instances.get_mut(id).ok_or(Error::Stale("instance"))
    }

    /// Reckons the device's room as if all particles were like the cheapest in `effect`.
    fn budget_for(&mut self, effect: &Loaded) {
        let quads =
            effect.emitters.iter().map(|emitter| quads_each(emitter, emitter.billboard)).min();
        self.slots.budget(&self.device, quads.unwrap_or(1).into(), effect.occludes);
    }

    pub fn spawn(&mut self, id: EffectId, effect: &Loaded, spawn: &Spawn) -> Result<InstanceId> {
        self.budget_for(effect);
        let instance = Instance::new(id, effect, spawn, &mut self.slots)?;
        let skipped = instance.sources.iter().map(|source| source.ring.head);
        self.round.born = skipped.fold(self.round.born, u64::saturating_add);
        Ok(self.instances.insert(instance))
    }

    pub fn remove(&mut self, id: InstanceId) -> Result<()> {
        self.instances.remove(id).ok_or(Error::Stale("instance"))?.release(&mut self.slots);
        Ok(())
    }

    /// Has an emitter give birth to `count` particles about `place`, at the moment last shown.
    pub fn burst(
        &mut self,
        catalog: &Catalog,
        id: InstanceId,
        emitter: usize,
        place: DVec3,
        count: u32,
    ) -> Result<()> {
        let instance = self.instances.get_mut(id).ok_or(Error::Stale("instance"))?;
        let effect = &catalog.effects[instance.effect];
        let Some(root) = effect.emitters.get(emitter).filter(|it| it.spawn_on.is_none()) else {
            return Err(Error::Invalid(format!(
                "the effect has no emitter {emitter}, or it is a sub-emitter"
            )));
        };
        let (family, _) = effect.lineage.places[emitter];
        let admitted = root.capacity.map_or(count, |most| most.min(count));
        self.slots.could_hold(
            effect.lineage.families[family].slots_per_root.saturating_mul(admitted.into()),
        )?;
        instance.fire(family, root, place, count);
        Ok(())
    }

    pub fn set_feed(&mut self, id: InstanceId, feed: Option<Feed>) -> Result<()> {
        let instance = self.instances.get_mut(id).ok_or(Error::Stale("instance"))?;
        let count = feed.map_or(0, |feed| feed.count.into());
        if count > instance.feed_slots.end - instance.feed_slots.start {
            self.slots.release(std::mem::take(&mut instance.feed_slots));
            (instance.feed, instance.fed) = (None, 0);
            instance.feed_slots =
                self.slots.claim(count + count / 4).or_else(|_| self.slots.claim(count))?;
        }
        instance.feed = feed;
        Ok(())
    }

    /// Moves every clock on, gives new instances their memory, and copies in the hosts' particles.
    pub fn begin_update(
        &mut self,
        recorder: &mut Recorder,
        catalog: &Catalog,
        seconds: f64,
    ) -> Result<()> {
        self.slots.shrink(recorder, self.instances.values_mut().flat_map(Instance::slots_mut));
        self.slots.commit(recorder)?;
        for instance in self.instances.values_mut() {
            instance.begin_update(&catalog.effects[instance.effect], seconds * STEPS_PER_SECOND);
            instance.fed = instance.feed.map_or(0, |feed| feed.count);
            if let Some(Feed { buffer, offset, count }) = instance.feed {
                self.slots.pool.copy_in(
                    recorder,
                    buffer,
                    offset,
                    instance.feed_slots.start,
                    count.into(),
                );
            }
        }
        Ok(())
    }

    /// Plans the next round into `self.round`, and returns whether there is one.
    ///
    /// An instance that outgrows the device loses its particles and sets `failure`. The rest go on.
    pub fn next_round(
        &mut self,
        recorder: &mut Recorder,
        catalog: &Catalog,
        eye: DVec3,
        failure: &mut Result<()>,
    ) -> bool {
        self.round.clear();
        let mut busy = false;
        for instance in self.instances.values_mut() {
            match self.round.plan(
                recorder,
                &mut self.slots,
                instance,
                &catalog.effects[instance.effect],
                eye,
            ) {
                Ok(true) => busy = true,
                Ok(false) => {}
                Err(error) => {
                    (busy, *failure) = (true, Err(error));
                    instance
                        .sources
                        .iter_mut()
                        .for_each(|source| source.ring.restart(source.ring.head));
                }
            }
        }
        if !busy {
            self.instances.values_mut().for_each(Instance::end_update);
        }
        busy
    }

    /// Calls `each` with every window, in the order in which particles at equal depth are drawn.
    pub fn windows(&self, catalog: &Catalog, mut each: impl FnMut(Window)) {
        for instance in self.instances.values() {
            let effect = &catalog.effects[instance.effect];
            for (emitter, &(index, member)) in effect.emitters.iter().zip(&effect.lineage.places) {
                let (family, source) = (&effect.lineage.families[index], &instance.sources[index]);
                let member = &family.members[member];
                let frame = instance.shown_frame(&effect.emitters[family.ancestor], source);
                for piece in source.ring.pieces(source.ring.held(instance.step, member.horizon)) {
                    let span = round::span(effect, &source.ring, member, piece);
                    each(Window {
                        instance,
                        emitter,
                        span,
                        origin: frame.origin,
                        world_turn: frame.world_turn,
                        fed: false,
                        coasts: source.coasts,
                    });
                }
            }
            if let Some(emitter) = effect.emitters.first().filter(|_| instance.fed > 0) {
                let slot = instance.feed_slots.start as u32;
                let span = Span {
                    first_group: 0,
                    slot,
                    count: instance.fed,
                    emitter: effect.first_emitter,
                };
                let crate::Transform { position: origin, rotation: world_turn } =
                    instance.transform;
                each(Window {
                    instance,
                    emitter,
                    span,
                    origin,
                    world_turn,
                    fed: true,
                    coasts: false,
                });
            }
        }
    }

    /// Whether any loaded effect has particles whose step can be left to a view.
    pub fn can_coast(catalog: &Catalog) -> bool {
        let mut effects = catalog.effects.values();
        effects.any(|effect| {
            effect.lineage.families.iter().any(|family| round::coasts(effect, family))
        })
    }

    /// Says that the step which was left has been taken, or never will be.
    pub fn end_coasting(&mut self) {
        if !self.round.coasting.is_empty() {
            self.round.coasting.clear();
            let sources = self.instances.values_mut().flat_map(|instance| &mut instance.sources);
            sources.for_each(|source| source.coasts = false);
        }
    }

    pub fn claimed_slots(&self) -> u64 {
        self.slots.claimed()
    }

    pub fn chunks(&self) -> u32 {
        self.slots.pool.chunks.len() as u32
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); 2] {
        let pool = &self.slots.pool;
        [
            (glsl::BIND_STATES, Binding::Pool(pool)),
            (glsl::BIND_STATE_TEXELS, Binding::PoolTexels(pool)),
        ]
    }
}
