//! One round of the simulation: births and then motion, for each generation in turn.

use bytemuck::Pod;

use crate::{
    Result,
    catalog::Catalog,
    gpu::{Binding, Buffer, Hazard, Jobs, Recorder, Shader, Variant},
    kernels::sort::scan,
    layout::glsl::*,
    schedule::{BankJobs, BankScratch, Simulation, Steps},
};

/// The most that a step among colliders loops, in steps without them.
const COLLIDING_STEP: u32 = 8;

/// Runs the round that the simulation has just planned. The GPU counts its own births in `ledger`.
pub fn round(
    recorder: &mut Recorder,
    catalog: &Catalog,
    simulation: &mut Simulation,
    ledger: &Buffer,
    has_scene: bool,
) -> Result<()> {
    let needs = catalog.effects.values().flat_map(|effect| &effect.motion_features);
    let features = needs.fold(0, |all, one| all | one) & if has_scene { !0 } else { !SCENE_DEPTH };
    let stage = catalog.effects.values().fold(0, |all, effect| all | effect.lineage.stage);
    let chunks = simulation.chunks();
    let Simulation { round, bank_scratch, .. } = simulation;

    let own = [(BIND_BIRTHS, Binding::Buffer(ledger))];
    let plain = Pass { variant: Variant { chunks, ..Variant::default() }, steps: 1, own: &own };
    let full = Pass {
        variant: Variant { features, stage, ..plain.variant },
        steps: if stage & REBOUNDING != 0 { COLLIDING_STEP } else { 1 },
        ..plain
    };
    let replay = full.in_stage(stage & REBOUNDING | REPLAYING);
    let steps = round.steps;
    let step = |recorder: &mut Recorder, jobs: &mut Steps| {
        let fly = Pass { steps, ..plain.in_stage(stage & BANKED) };
        fly.run(recorder, "simulate", Shader::Simulate, &mut jobs.fly)?;
        let simulate = Pass { steps: steps * full.steps, ..full };
        simulate.run(recorder, "simulate", Shader::Simulate, &mut jobs.simulate)
    };

    plain.run(recorder, "emit", Shader::Emit, &mut round.emit)?;
    step(recorder, &mut round.elders)?;
    round.generations.iter_mut().try_for_each(|jobs| {
        plain.run(recorder, "spawn", Shader::Spawn, &mut jobs.spawn)?;
        replay.run(recorder, "spawn", Shader::Spawn, &mut jobs.replay)?;
        place_births(bank_scratch, recorder, &mut jobs.banks, plain, replay)?;
        step(recorder, &mut jobs.steps)
    })
}

/// Takes the step that the last update left to a view, if no view took it.
pub fn catch_up(
    recorder: &mut Recorder,
    simulation: &mut Simulation,
    ledger: &Buffer,
) -> Result<()> {
    let variant = Variant { chunks: simulation.chunks(), ..Variant::default() };
    let pass = Pass { variant, steps: 1, own: &[(BIND_BIRTHS, Binding::Buffer(ledger))] };
    pass.run(recorder, "simulate", Shader::Simulate, &mut simulation.round.coasting)?;
    simulation.end_coasting();
    // The update is about to move these states, or to replace the tables that the step read.
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// Places one generation's births in their banks.
fn place_births(
    scratch: &mut BankScratch,
    recorder: &mut Recorder,
    jobs: &mut BankJobs,
    plain: Pass,
    replay: Pass,
) -> Result<()> {
    if jobs.census.is_empty() {
        return Ok(());
    }
    let blocks = scratch.prepare(recorder, jobs)?;
    let own = &[
        plain.own[0],
        (BIND_COUNTS, Binding::StorageTexels(&scratch.counts)),
        (BIND_BITMAPS, Binding::Buffer(&scratch.bitmaps)),
        (BIND_GATES, Binding::Buffer(&scratch.gates)),
    ];
    let (plain, replay) = (Pass { own, ..plain }, Pass { own, ..replay });
    // A word holds 32 slots.
    Pass { steps: 32, ..plain }.run(recorder, "spawn", Shader::Census, &mut jobs.census)?;
    recorder.pass("spawn", None, |recorder| {
        // It sums the counts that the census wrote.
        recorder.barrier(Hazard::BetweenPasses);
        scan(recorder, &scratch.counts, 1, blocks)
    })?;
    plain.run(recorder, "spawn", Shader::Admit, &mut jobs.admit)?;
    plain.run(recorder, "emit", Shader::EmitBanked, &mut jobs.emit)?;
    replay.run(recorder, "spawn", Shader::SpawnBanked, &mut jobs.spawn)
}

#[derive(Clone, Copy)]
struct Pass<'a> {
    variant: Variant,
    /// The most that any of its items takes.
    steps: u32,
    /// Its bindings, besides the jobs.
    own: &'a [(u32, Binding<'a>)],
}

impl Pass<'_> {
    const MOST_BINDINGS: usize = 5;

    fn in_stage(self, stage: u32) -> Self {
        Self { variant: Variant { stage, ..self.variant }, ..self }
    }

    fn run(
        self,
        recorder: &mut Recorder,
        name: &'static str,
        shader: Shader,
        jobs: &mut Jobs<impl Pod>,
    ) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        recorder.pass(name, None, |recorder| {
            // Each of these reads or replaces what the one before it wrote.
            recorder.barrier(Hazard::BetweenPasses);
            let jobs = jobs.upload(recorder, self.steps)?;
            let mut bindings = [jobs.binding; Self::MOST_BINDINGS];
            let bindings = &mut bindings[..=self.own.len()];
            bindings[1..].copy_from_slice(self.own);
            jobs.run(recorder.compute(shader, self.variant, bindings)?);
            Ok(())
        })
    }
}
