//! Plans one round of simulation: the jobs that take every instance some steps further.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::{
    InstanceId,
    bank::{Bank, BankJobs, Roll},
    births::Births,
    events::{Reporters, Steps},
    instance::Instance,
    lineage::{Family, Member},
    ring::{Piece, Ring},
    script::Script,
    slots::{Slots, States},
    source::Source,
};
use crate::{
    compile::{Look, Physics, Program},
    effect::{Space, limits::SUB_EMITTER_DEPTH},
    error::Result,
    layout::{
        EmitJob, Jobs, JobsBy, Setting, Span, SpawnJob, StepJob,
        glsl::{ABSENT, EVERYONE, LATECOMERS, NEWBORN},
    },
};

/// The jobs of one round, in the order in which they run.
#[derive(Default)]
pub struct Round {
    pub emit: JobsBy<Program, EmitJob>,
    /// Particles under a stated capacity move before its births, since their deaths make room.
    pub elders: Steps,
    /// The ordinary emitters, and then each generation of sub-emitters.
    pub generations: [Generation; SUB_EMITTER_DEPTH + 1],
    /// Whether this update leaves to a view the steps that it can.
    pub leaves_coasting: bool,
    /// The update's last step of particles that only coast. It is left to the first view that is
    /// prepared, or else to the next update.
    pub coasting: Jobs<Span>,
    /// The most steps that any job takes.
    pub steps: u32,
    /// The births, and the dropped births, that the CPU has counted in all rounds so far.
    pub born: u64,
    pub dropped: u64,
    /// Of the jobs with events, in all this update's rounds.
    pub reporters: Reporters,
    births: Vec<Births>,
    block_words: u32,
}

#[derive(Default)]
pub struct Generation {
    pub spawn: JobsBy<Program, SpawnJob>,
    pub banks: BankJobs,
    pub steps: Steps,
}

/// One family of one instance in a round, once its births have their room.
struct Part<'a> {
    id: InstanceId,
    instance: &'a Instance,
    script: &'a Script,
    family: &'a Family,
    source: &'a Source,
    /// 0 where the host's bursts catch up.
    steps: i64,
    eye: DVec3,
    /// How far the slots' origin has just moved.
    shift: Vec3,
}

impl Round {
    /// An instance whose emitters do not affect each other takes up to this many steps at once.
    const MAX_STEPS: i64 = 64;

    pub fn new(block_words: u32) -> Self {
        Self { block_words, ..Self::default() }
    }

    /// Lets go of the programs that it has lists for, some of which may be gone.
    pub fn forget_programs(&mut self) {
        (self.emit, self.elders, self.generations) = Default::default();
    }

    pub fn clear(&mut self) {
        self.emit.clear();
        self.elders.clear();
        for generation in &mut self.generations {
            generation.spawn.clear();
            generation.banks.clear();
            generation.steps.clear();
        }
        self.steps = 0;
        self.reporters.round += 1;
    }

    /// Adds the jobs of an instance's next round, and returns whether it had any left to take.
    /// `eye` is that of the lent depth.
    ///
    /// The host fires a burst within a step that has been taken, since the simulation runs ahead of
    /// the frame. It gets a round of no steps, in which its particles alone catch up.
    pub fn plan(
        &mut self,
        slots: &mut Slots,
        states: &mut impl States,
        (id, instance): (InstanceId, &mut Instance),
        eye: DVec3,
    ) -> Result<bool> {
        if instance.steps_owed() <= 0 && instance.bursts.is_empty() {
            return Ok(false);
        }
        let script = &*instance.script.clone();
        // A job has one place for the forces and colliders, whatever its steps.
        let drags_them = instance.placement.is_moving()
            && script
                .compiled
                .programs
                .iter()
                .any(|it| it.step.physics.intersects(Physics::PLACED));
        let most = if script.lineage.lockstep || drags_them { 1 } else { Self::MAX_STEPS };
        // A longer round leaves out the particles that do not outlast it, and so their events.
        let most = most.min(instance.quiet_steps().max(1));
        let steps = instance.steps_owed().clamp(0, most);
        instance.take_steps(steps);
        self.steps = self.steps.max(steps.max(1) as u32);
        let planned = script.lineage.families.iter().enumerate().try_for_each(|(index, family)| {
            self.count_births(instance, script, index, steps);
            self.make_room(slots, states, &mut instance.sources[index], family, instance.step)?;

            let ancestor = &script.emitters()[family.ancestor];
            let follows = ancestor.space == Space::World && steps > 0;
            let shift = if follows {
                instance.sources[index].follow(instance.placement.place_of(ancestor, instance.step))
            } else {
                Vec3::ZERO
            };
            let is_last = steps == 1 && instance.steps_owed() == 0 && instance.bursts.is_empty();
            let may_coast =
                self.leaves_coasting && instance.notice.may_coast && is_last && shift == Vec3::ZERO;
            // With no particles there is no job, and so nothing to say later that the step was taken.
            let source = &mut instance.sources[index];
            let look = script.compiled.materials[family.root().emitter].look;
            source.coasts = may_coast && look.contains(Look::COASTING) && !source.ring.is_empty();

            let source = &instance.sources[index];
            let part = Part { id, instance, script, family, source, steps, eye, shift };
            self.plan_root(&part);
            if source.coasts {
                for piece in source.ring.pieces(part.moving(source, family.root())) {
                    self.coasting.push(part.span(family.root(), piece));
                }
            } else {
                let setting = part.setting();
                family.members.iter().for_each(|member| self.plan_member(&part, setting, member));
            }
            Ok(())
        });
        if steps == 0 {
            instance.bursts.drain(..instance.bursts_due().len());
        }
        planned.map(|()| true)
    }

    /// Lists the births of a family's last `steps` steps, and counts them into its ring.
    fn count_births(&mut self, instance: &mut Instance, script: &Script, index: usize, steps: i64) {
        let family = &script.lineage.families[index];
        let (step, first_seen) = (instance.step, instance.first_seen());
        if let Some(Bank::Hits(hits)) = family.bank {
            let asked = instance.sources[script.lineage.places[family.ancestor].0].asked;
            let admitted = hits.capacity.map_or(asked, |it| asked.min(it.most_within(1)));
            let source = &mut instance.sources[index];
            source.begin_round(family, step);
            return source.add(family, step, admitted.saturating_mul(hits.gain));
        }
        Births::list(&mut self.births, instance, index, &script.emitters()[family.ancestor], steps);
        let source = &mut instance.sources[index];
        source.begin_round(family, step);
        for births in &self.births {
            let step = step - steps.max(1) + births.wait + 1;
            if steps > 0 && step + family.horizon + 1 < first_seen && source.ring.is_empty() {
                source.ring.restart(source.ring.head + births.run.count);
            } else {
                source.add(family, step, births.run.count);
            }
        }
    }

    fn make_room(
        &mut self,
        slots: &mut Slots,
        states: &mut impl States,
        source: &mut Source,
        family: &Family,
        step: i64,
    ) -> Result<()> {
        let Source { ring, fresh, .. } = source;
        ring.expire(family, step);
        let held = ring.held(step, family.horizon);
        if let Err(error) = ring.fit(slots, states, family, held, *fresh) {
            ring.restart(if family.bank.is_some() { ring.head } else { *fresh });
            return Err(error);
        }
        if family.bank.is_none() {
            self.born = self.born.saturating_add(ring.head - *fresh);
        }
        Ok(())
    }

    /// Adds the jobs of the births at a family's root.
    fn plan_root(&mut self, part: &Part) {
        let &Part { instance, script, family, source, .. } = part;
        let (ring, root) = (&source.ring, family.root());
        let held = ring.held(instance.step, family.horizon);
        let origin = source.origin_of_births(&script.emitters()[family.ancestor]);
        let program = &script.compiled.programs[root.emitter].spawn;
        let job = |births: &Births, span, from| EmitJob {
            to_extras: ring.to_extras(root),
            vertices: instance.vertex_slots.clone().next().map_or(ABSENT, |slot| slot as u32),
            ..births.job(span, from, origin, instance.seed_of(root.emitter, births.first >> 32))
        };
        let Some(bank) = family.bank else {
            for births in &self.births {
                // Births that did not outlast the round need no slot.
                let lasting = births.first.max(held.start)..births.first + births.run.count;
                for piece in ring.pieces(lasting) {
                    self.emit.of(program).push(job(
                        births,
                        part.span(root, piece),
                        piece.first_birth,
                    ));
                }
            }
            return;
        };

        let Some(whole) = ring.pieces(held).next() else { return };
        let roll = Roll {
            span: part.span(root, whole),
            to_extras: ring.to_extras(root),
            first_fresh: source.fresh as u32,
            hold: family.hold(),
            block_words: self.block_words,
        };
        let banks = &mut self.generations[root.generation].banks;
        match bank {
            Bank::Capacity(capacity) if source.asked > 0 => {
                let job = |births: &Births, span| job(births, span, births.first);
                let dropped = banks.admit(&roll, program, capacity, &self.births, job);
                self.dropped = self.dropped.saturating_add(dropped);
            }
            Bank::Capacity(_) => {}
            Bank::Hits(hits) => {
                let parent = &script.lineage.families[hits.parent.0].members[hits.parent.1];
                let parents = &instance.sources[hits.parent.0];
                let moving = part.moving(parents, parent);
                if !moving.is_empty() {
                    let (first, stretch) = parents.ring.stretch(parent, moving);
                    let births = SpawnJob {
                        setting: part.setting(),
                        parent_slot: first as u32,
                        children_each: script.emitters()[root.emitter].burst,
                        ..part.spawn_job(roll.span, root, &parents.ring, parent)
                    };
                    banks.spawn(&roll, program, births, stretch.map(|slots| slots as u32));
                }
            }
        }
    }

    /// Adds the jobs of a member's steps, and of its births to a parent in the same family.
    fn plan_member(&mut self, part: &Part, setting: Setting, member: &Member) {
        let &Part { id, instance, script, family, source, steps, .. } = part;
        let ring = &source.ring;
        let generation = &mut self.generations[member.generation];
        let programs = &script.compiled.programs[member.emitter];
        let step_job = |piece, who| StepJob {
            span: part.span(member, piece),
            setting,
            shift: part.shift,
            who,
            to_departure: ring.to_departure(member),
            to_extras: ring.to_extras(member),
            to_history: ring.to_history(member),
        };

        let is_gated = member.generation == 0 && family.bank.is_some() && source.asked > 0;
        let who = match family.bank {
            Some(_) if steps == 0 => LATECOMERS,
            _ if is_gated => NEWBORN,
            _ => EVERYONE,
        };
        let report = self.reporters.enlist((id, instance), member.emitter, || {
            let ancestor = &script.emitters()[family.ancestor];
            instance.placement.stepped_frames(ancestor, source.anchor, instance.step)
        });
        for piece in ring.pieces(0..source.fresh).filter(|_| who == NEWBORN) {
            self.elders.push(&programs.step, step_job(piece, EVERYONE), report);
        }
        for job in ring.pieces(part.moving(source, member)).map(|piece| step_job(piece, who)) {
            generation.steps.push(&programs.step, job, report);
        }

        let Some(parent) = member.parent.map(|parent| &family.members[parent]) else { return };
        let jobs = generation.spawn.of(&programs.spawn);
        for piece in ring.pieces(part.moving(source, parent)) {
            jobs.push(SpawnJob {
                setting,
                parent_slot: ring.slot(parent, piece) as u32,
                first_fresh: (source.fresh.saturating_sub(piece.first_birth)
                    * member.slots_per_root) as u32,
                ..part.spawn_job(part.span(member, piece), member, ring, parent)
            });
        }
    }
}

impl Part<'_> {
    fn setting(&self) -> Setting {
        let (Instance { placement, step, .. }, steps) = (self.instance, self.steps.max(1));
        let ancestor = &self.script.emitters()[self.family.ancestor];
        placement.setting(ancestor, self.source.anchor, *step, steps, self.eye)
    }

    fn span(&self, member: &Member, piece: Piece) -> Span {
        self.source.ring.span(member, piece, self.instance.first_emitter)
    }

    /// The births at a source's root whose descendants in `member` may move in this round.
    fn moving(&self, source: &Source, member: &Member) -> Range<u64> {
        let held = source.ring.held(self.instance.step, member.horizon);
        match self.steps {
            0 if source.asked == 0 => 0..0,
            0 if !source.ring.is_bank() => source.fresh..held.end,
            _ => held,
        }
    }

    /// All of a job but for its setting and where its parents are. `ring` is theirs.
    fn spawn_job(&self, span: Span, member: &Member, ring: &Ring, parent: &Member) -> SpawnJob {
        SpawnJob {
            span,
            parent_emitter: self.instance.first_emitter + parent.emitter as u32,
            to_departure: ring.to_departure(parent),
            to_extras: ring.to_extras(parent),
            children_each: member.children_each as u32,
            seed: self.instance.seed_of(member.emitter, 0),
            to_own_extras: self.source.ring.to_extras(member),
            ..SpawnJob::default()
        }
    }
}
