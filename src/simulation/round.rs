//! Plans one round of simulation: the jobs that take every instance some steps further.

use glam::{DVec3, Vec3};

use super::{
    instance::Instance,
    lineage::{Family, Member},
    ring::{Piece, Ring},
    schedule::{Run, Schedule},
    slots::Slots,
};
use crate::{
    Result,
    catalog::Loaded,
    effect::{Blend, Space, limits::SUB_EMITTER_DEPTH},
    gpu::{Jobs, Recorder},
    layout::{EmitJob, Span, SpawnJob, StepJob},
};

/// The jobs of one round, in the order in which they run.
#[derive(Default)]
pub struct Round {
    pub emit: Jobs<EmitJob>,
    /// The ordinary emitters, and then each generation of sub-emitters.
    pub generations: [Generation; SUB_EMITTER_DEPTH + 1],
    /// Whether any loaded particles could leave their step to a view, and whether this update does.
    pub can_coast: bool,
    pub leaves_coasting: bool,
    /// The update's last step of particles that only coast. It is left to the first view that is
    /// prepared, or else to the next update.
    pub coasting: Jobs<StepJob>,
    /// The most steps that any job takes.
    pub steps: u32,
    /// Births at ordinary emitters, and those refused for a stated capacity, in all rounds so far.
    pub born: u64,
    pub dropped: u64,
    births: Vec<Births>,
}

#[derive(Default)]
pub struct Generation {
    pub spawn: Jobs<SpawnJob>,
    /// Emitters with no forces or colliders are kept apart, so that they never pay for any.
    pub fly: Jobs<StepJob>,
    pub simulate: Jobs<StepJob>,
}

/// A run with its place in the ring, and its source's path through its step.
struct Births {
    run: Run,
    first: u64,
    wait: i64,
    path: [DVec3; 2],
}

/// One family of one instance.
struct Turn<'a> {
    instance: &'a mut Instance,
    effect: &'a Loaded,
    family: usize,
}

pub fn span(effect: &Loaded, ring: &Ring, member: &Member, piece: Piece) -> Span {
    Span {
        first_group: 0,
        slot: ring.slot(member, piece) as u32,
        count: (piece.births * member.fan) as u32,
        emitter: effect.first_emitter + member.emitter as u32,
    }
}

/// Whether a family's step is so simple that the pass which orients it can take it on the way.
pub fn coasts(effect: &Loaded, family: &Family) -> bool {
    let index = family.root().emitter;
    let emitter = &effect.emitters[index];
    family.members.len() == 1
        && effect.motion_features[index] == 0
        && emitter.space == Space::World
        && emitter.blend != Blend::Cutout
}

impl Round {
    /// An instance whose emitters do not affect each other takes up to this many steps at once.
    const MAX_STEPS: i64 = 64;

    pub fn clear(&mut self) {
        self.emit.clear();
        for generation in &mut self.generations {
            generation.spawn.clear();
            generation.fly.clear();
            generation.simulate.clear();
        }
        self.steps = 0;
    }

    /// Adds the jobs of an instance's next round, and returns whether it had any left to take.
    /// `eye` is that of the lent depth.
    ///
    /// The host fires a burst within a step that has been taken, since the simulation runs ahead of
    /// the frame. It gets a round of no steps, in which its particles alone catch up.
    pub fn plan(
        &mut self,
        recorder: &mut Recorder,
        slots: &mut Slots,
        instance: &mut Instance,
        effect: &Loaded,
        eye: DVec3,
    ) -> Result<bool> {
        let most = if effect.lineage.lockstep { 1 } else { Self::MAX_STEPS };
        let steps = instance.steps_owed().clamp(0, most);
        if steps == 0 && instance.bursts.is_empty() {
            return Ok(false);
        }
        instance.step += steps;
        self.steps = self.steps.max(steps.max(1) as u32);
        let planned = (0..instance.sources.len()).try_for_each(|family| {
            self.plan_family(recorder, slots, Turn { instance, effect, family }, steps, eye)
        });
        if steps == 0 {
            instance.bursts.drain(..instance.bursts_due().len());
        }
        planned.map(|()| true)
    }

    fn plan_family(
        &mut self,
        recorder: &mut Recorder,
        slots: &mut Slots,
        mut turn: Turn,
        steps: i64,
        eye: DVec3,
    ) -> Result<()> {
        let fresh = turn.instance.sources[turn.family].ring.head;
        self.admit_births(&mut turn, steps);

        let Turn { instance, effect, family: index } = turn;
        let family = &effect.lineage.families[index];
        let root = &effect.emitters[family.root().emitter];
        let step = instance.step;
        let emitter_place = instance.emitter_at(root, step);
        let source = &mut instance.sources[index];
        source.ring.expire(family, step);
        let window = source.ring.window(step, family.reach);
        if let Err(error) = source.ring.fit(recorder, slots, family, window.clone(), fresh) {
            source.ring.restart(fresh);
            return Err(error);
        }
        self.born = self.born.saturating_add(source.ring.head - fresh);
        let follows = root.space == Space::World && steps > 0;
        let shift = if follows { source.follow(emitter_place) } else { Vec3::ZERO };

        let is_last = steps == 1 && instance.steps_owed() == 0 && instance.bursts.is_empty();
        let coasts =
            self.leaves_coasting && is_last && shift == Vec3::ZERO && coasts(effect, family);
        // With no particles there is no job, and so nothing to say later that the step was taken.
        let source = &mut instance.sources[index];
        source.coasts = coasts && !source.ring.is_empty();

        let source = &instance.sources[index];
        let ring = &source.ring;
        let frame = if steps > 0 {
            instance.simulated_frame(root, source)
        } else {
            instance.shown_frame(root, source)
        };
        let moving = |member: &Member| {
            ring.pieces(if steps > 0 { ring.window(step, member.reach) } else { fresh..ring.head })
        };

        for Births { run, first, wait, path } in self.births.drain(..) {
            let [from, to] =
                path.map(|place| frame.world_turn.inverse() * (place - frame.origin).as_vec3());
            // Births that did not outlast the round need no slot.
            for piece in ring.pieces(first.max(window.start)..first + run.count) {
                self.emit.push(EmitJob {
                    span: span(effect, ring, family.root(), piece),
                    turn: frame.effect_turn,
                    from,
                    seed: instance.seed_of(family.root().emitter, first >> 32),
                    to,
                    first_birth: piece.first_birth as u32,
                    first_time: run.first_time as f32,
                    interval: run.interval as f32,
                    wait: wait as f32,
                    run_offset: (piece.first_birth - first) as u32,
                });
            }
        }

        for member in &family.members {
            let generation = &mut self.generations[member.generation];
            let jobs = if coasts {
                &mut self.coasting
            } else if effect.motion_features[member.emitter] == 0 {
                &mut generation.fly
            } else {
                &mut generation.simulate
            };
            for piece in moving(member) {
                jobs.push(StepJob {
                    span: span(effect, ring, member, piece),
                    effect_turn: frame.effect_turn,
                    world_turn: frame.world_turn,
                    effect_origin: frame.effect_origin,
                    steps: steps.max(1) as u32,
                    from_eye: (frame.origin - eye).as_vec3(),
                    clock: (step - steps.max(1)) as u32,
                    shift,
                    padding: [0],
                });
            }
            let Some(parent) = member.parent.map(|parent| &family.members[parent]) else {
                continue;
            };
            for piece in moving(parent) {
                let parents = span(effect, ring, parent, piece);
                generation.spawn.push(SpawnJob {
                    span: span(effect, ring, member, piece),
                    effect_turn: frame.effect_turn,
                    world_turn: frame.world_turn,
                    parent_slot: parents.slot,
                    parent_emitter: parents.emitter,
                    brood: member.brood as u32,
                    first_fresh: (fresh.saturating_sub(piece.first_birth) * member.fan) as u32,
                    seed: instance.seed_of(member.emitter, 0),
                    padding: [0; 3],
                });
            }
        }
        Ok(())
    }

    /// Lists the births of the last `steps` steps, or the host's bursts, and counts them into the ring.
    fn admit_births(&mut self, turn: &mut Turn, steps: i64) {
        let Turn { instance, effect, family: index } = turn;
        let family = &effect.lineage.families[*index];
        let root = &effect.emitters[family.root().emitter];
        let start = instance.step - steps;

        self.births.clear();
        let fired = if steps == 0 { instance.bursts_due() } else { &[] };
        for burst in fired.iter().filter(|burst| burst.family == *index) {
            let first_time = burst.moment - (instance.step - 1) as f64;
            let run = Run { count: burst.count.into(), first_time, interval: 0.0 };
            self.births.push(Births { run, first: 0, wait: 0, path: [burst.place; 2] });
        }
        for wait in (0..steps).filter(|_| !instance.stopped && instance.feed.is_none()) {
            let step = start + wait + 1;
            Schedule(root).births(step, instance.sources[*index].throttle, |run| {
                let ends =
                    if root.space == Space::World { [step - 1, step] } else { [instance.step; 2] };
                self.births.push(Births {
                    run,
                    first: 0,
                    wait,
                    path: ends.map(|end| instance.emitter_at(root, end)),
                });
            });
        }

        let ring = &mut instance.sources[*index].ring;
        for births in &mut self.births {
            let step = start + births.wait + steps.min(1);
            if let Some(capacity) = root.capacity {
                let taken = ring.window(step, family.root().reach);
                let admitted = births
                    .run
                    .count
                    .min(u64::from(capacity).saturating_sub(taken.end - taken.start));
                self.dropped = self.dropped.saturating_add(births.run.count - admitted);
                births.run.count = admitted;
            }
            births.first = ring.head;
            if steps > 0 && step + family.reach + 1 < instance.first_seen && ring.is_empty() {
                ring.restart(ring.head + births.run.count);
            } else if births.run.count > 0 {
                ring.expire(family, step);
                ring.add(family, step, births.run.count);
            }
        }
    }
}
