//! One round of the simulation: births and then motion, for each generation in turn.

use bytemuck::Pod;

use crate::{
    Result,
    catalog::Catalog,
    gpu::{Hazard, Jobs, Recorder, Shader, Variant},
    layout::glsl::SCENE_DEPTH,
    simulation::Simulation,
};

/// Runs the round that the simulation has just planned.
pub fn record(
    recorder: &mut Recorder,
    catalog: &Catalog,
    simulation: &mut Simulation,
    has_scene: bool,
) -> Result<()> {
    let needs = catalog.effects.values().flat_map(|effect| &effect.motion_features);
    let features = needs.fold(0, |all, one| all | one) & if has_scene { !0 } else { !SCENE_DEPTH };
    let variant = Variant { features, chunks: simulation.chunks(), ..Variant::default() };
    let round = &mut simulation.round;
    let plain = Variant { features: 0, ..variant };
    run(recorder, "emit", &mut round.emit, 1, Shader::Emit, plain)?;
    round.generations.iter_mut().try_for_each(|jobs| {
        run(recorder, "spawn", &mut jobs.spawn, 1, Shader::Spawn, plain)?;
        run(recorder, "simulate", &mut jobs.fly, round.steps, Shader::Simulate, plain)?;
        run(recorder, "simulate", &mut jobs.simulate, round.steps, Shader::Simulate, variant)
    })
}

fn run(
    recorder: &mut Recorder,
    name: &'static str,
    jobs: &mut Jobs<impl Pod>,
    steps: u32,
    shader: Shader,
    variant: Variant,
) -> Result<()> {
    if jobs.is_empty() {
        return Ok(());
    }
    recorder.pass(name, None, |recorder| {
        // Each of these reads or replaces the states that the one before it wrote.
        recorder.barrier(Hazard::BetweenPasses);
        jobs.upload(recorder, steps)?.run(recorder, shader, variant)
    })
}
