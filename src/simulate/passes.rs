//! One round of the simulation: births and then motion, for each generation in turn.

use bytemuck::Pod;

use super::banks::BankScratch;
use crate::{
    compile::{Compiled, Physics, Program, is_at_hits},
    error::Result,
    gpu::{Binding, Bindings, Buffer, Device, Hazard, Recipe, Recorder, Shader, shader},
    kernels::sort::{scan, scanning},
    layout::{AreaJob, Jobs, JobsBy, StepJob, glsl::*},
    schedule::{BankJobs, Round, Steps},
};

const EMIT: Shader = shader!("emit.comp");
const AREAS: Shader = shader!("areas.comp");
const SPAWN: Shader = shader!("spawn.comp");
const SIMULATE: Shader = shader!("simulate.comp");
const REPORTING: Shader = shader!("simulate_reporting.comp");
const CENSUS: Shader = shader!("census.comp");
const ADMIT: Shader = shader!("admit.comp");
const EMIT_BANKED: Shader = shader!("emit_banked.comp");
const SPAWN_BANKED: Shader = shader!("spawn_banked.comp");

/// What their pipelines depend on, besides the programs.
#[derive(Clone, Copy)]
pub struct Passes<'a> {
    pub chunks: u32,
    /// Which of its depth and its fields the host has lent.
    pub lent: Physics,
    /// Those of the host's fields.
    pub fields: &'a Bindings<'a>,
}

/// Of every pipeline that an effect's simulation can use.
pub fn recipes<'a>(device: &Device, effect: &'a Compiled, chunks: u32) -> Vec<Recipe<'a>> {
    let mut recipes = Vec::new();
    let felt = effect.programs.iter().map(|it| it.step.physics & Physics::LENT);
    let all = Physics::from_iter(felt).bits();
    let subsets = std::iter::successors(Some(all), |&it| Some(it.checked_sub(1)? & all));
    for passes in
        subsets.map(|bits| Passes { chunks, lent: Physics::from_bits_retain(bits), fields: &[] })
    {
        recipes.extend(effect.reads_vertices().then(|| passes.plain(AREAS)));
        for (emitter, programs) in effect.effect.emitters.iter().zip(&effect.programs) {
            let stepping = if emitter.has_events() { REPORTING } else { SIMULATE };
            recipes.push(passes.running(stepping, &programs.step));
            if programs.step.physics.contains(Physics::BANKED) {
                recipes.extend([CENSUS, ADMIT].map(|shader| passes.plain(shader)));
                recipes.push(scanning(device));
            }
            if emitter.spawn_on.is_some() {
                let is_banked = is_at_hits(emitter) && programs.spawn.rebounds();
                recipes.push(
                    passes.running(if is_banked { SPAWN_BANKED } else { SPAWN }, &programs.spawn),
                );
            } else {
                let shader = if emitter.capacity.is_some() { EMIT_BANKED } else { EMIT };
                recipes.push(passes.running(shader, &programs.spawn));
            }
        }
    }
    recipes
}

impl Passes<'_> {
    fn plain(self, shader: Shader) -> Recipe<'static> {
        Recipe::compute(shader).with(ID_CHUNKS, self.chunks)
    }

    fn running<'p>(self, shader: Shader, program: &'p Program) -> Recipe<'p> {
        let physics = program.physics - (Physics::LENT - self.lent);
        self.plain(shader).with(ID_PHYSICS, physics.bits()).linking(program.code.as_slice())
    }

    /// Sums the areas of the host's triangles, before the update's first round that has births on any.
    pub(super) fn measure(
        self,
        recorder: &mut Recorder,
        levels: &mut [Jobs<AreaJob>],
        round: &Round,
    ) -> Result<()> {
        let programs = round.emit.iter().map(|it| it.0);
        let mut programs = programs.chain(round.generations[0].banks.emit.iter().map(|it| it.0));
        if !programs.any(|program| program.physics.contains(Physics::HOST_VERTICES)) {
            return Ok(());
        }
        levels.iter_mut().try_for_each(|jobs| {
            // A node has eight children.
            self.run(recorder, "emit", AREAS, &[], jobs, 8).map(|()| jobs.clear())
        })
    }

    /// The GPU counts its own births and its events in `ledger`. There is a `log` if it can have events.
    pub(super) fn round(
        self,
        recorder: &mut Recorder,
        round: &mut Round,
        (ledger, log): (&Buffer, Option<&Buffer>),
        banks: &mut BankScratch,
    ) -> Result<()> {
        let own = &[(BIND_BIRTHS, Binding::Buffer(ledger))];
        let step = |recorder: &mut Recorder, jobs: &mut Steps| {
            self.run_each(recorder, "simulate", SIMULATE, own, &mut jobs.plain, round.steps)?;
            log.map_or(Ok(()), |log| {
                let own = &[own[0], (BIND_EVENTS, Binding::Buffer(log))];
                self.run_each(
                    recorder,
                    "simulate",
                    REPORTING,
                    own,
                    &mut jobs.reporting,
                    round.steps,
                )
            })
        };
        self.run_each(recorder, "emit", EMIT, own, &mut round.emit, 1)?;
        step(recorder, &mut round.elders)?;
        round.generations.iter_mut().try_for_each(|jobs| {
            self.run_each(recorder, "spawn", SPAWN, own, &mut jobs.spawn, 1)?;
            self.place_births(recorder, &mut jobs.banks, ledger, banks)?;
            step(recorder, &mut jobs.steps)
        })
    }

    /// One step of particles that feel no force and hit nothing.
    pub(super) fn coast(self, recorder: &mut Recorder, jobs: &mut Jobs<StepJob>) -> Result<()> {
        self.run(recorder, "simulate", SIMULATE, &[], jobs, 1)
    }

    /// Places one generation's births in their banks.
    fn place_births(
        self,
        recorder: &mut Recorder,
        jobs: &mut BankJobs,
        ledger: &Buffer,
        scratch: &mut BankScratch,
    ) -> Result<()> {
        if jobs.census.is_empty() {
            return Ok(());
        }
        let blocks = scratch.prepare(recorder, jobs)?;
        let own = &[
            (BIND_BIRTHS, Binding::Buffer(ledger)),
            (BIND_COUNTS, Binding::StorageTexels(&scratch.counts)),
            (BIND_BITMAPS, Binding::Buffer(&scratch.bitmaps)),
            (BIND_GATES, Binding::Buffer(&scratch.gates)),
        ];
        // A word holds 32 slots.
        self.run(recorder, "spawn", CENSUS, own, &mut jobs.census, 32)?;
        pass(recorder, "spawn", |recorder| scan(recorder, &scratch.counts, 1, blocks))?;
        self.run(recorder, "spawn", ADMIT, own, &mut jobs.admit, 1)?;
        self.run_each(recorder, "emit", EMIT_BANKED, own, &mut jobs.emit, 1)?;
        self.run_each(recorder, "spawn", SPAWN_BANKED, own, &mut jobs.spawn, 1)
    }

    /// A pass whose shader is the same for every program. Each item takes up to `steps` steps.
    fn run(
        self,
        recorder: &mut Recorder,
        name: &'static str,
        shader: Shader,
        own: &Bindings,
        jobs: &mut Jobs<impl Pod>,
        steps: u32,
    ) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        pass(recorder, name, |recorder| recorder.launch(&self.plain(shader), own, jobs, steps))
    }

    /// A pass with a dispatch for each program.
    fn run_each(
        self,
        recorder: &mut Recorder,
        name: &'static str,
        shader: Shader,
        own: &Bindings,
        jobs: &mut JobsBy<Program, impl Pod + Default>,
        steps: u32,
    ) -> Result<()> {
        /// The most that a step loops among colliders, or is let loop in users' code, in plain steps.
        const LONG_STEP: u32 = 8;
        jobs.iter_mut().try_for_each(|(program, jobs)| {
            let marches = program.physics.intersects(Physics::FIELD_COLLIDERS);
            let each =
                if program.rebounds() || marches || program.code.is_some() { LONG_STEP } else { 1 };
            let recipe = self.running(shader, program);
            pass(recorder, name, |recorder| {
                recorder.launch_with(&recipe, [own, self.fields], jobs, steps * each)
            })
        })
    }
}

fn pass(
    recorder: &mut Recorder,
    name: &'static str,
    body: impl FnOnce(&mut Recorder) -> Result<()>,
) -> Result<()> {
    recorder.pass(name, |recorder| {
        // Each reads or replaces what the one before it wrote.
        recorder.barrier(Hazard::BetweenPasses);
        body(recorder)
    })
}
