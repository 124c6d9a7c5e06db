//! One round of the simulation: births and then motion, for each generation in turn.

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
