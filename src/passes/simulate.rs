//! One round of the simulation: births, motion, and then each generation of sub-emitters.

use bytemuck::Pod;

use crate::{
    Result,
    gpu::{Hazard, Jobs, Recorder, Shader, Variant},
    simulation::Round,
};

/// `variant` holds the forces and colliders that any emitter has.
pub fn record(recorder: &mut Recorder, round: &mut Round, variant: Variant) -> Result<()> {
    let plain = Variant { features: 0, ..variant };
    run(recorder, "emit", &mut round.emit, 1, Shader::Emit, plain)?;
    run(recorder, "simulate", &mut round.fly, round.steps, Shader::Simulate, plain)?;
    run(recorder, "simulate", &mut round.simulate, round.steps, Shader::Simulate, variant)?;
    round
        .spawn
        .iter_mut()
        .try_for_each(|jobs| run(recorder, "spawn", jobs, 1, Shader::Spawn, plain))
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
