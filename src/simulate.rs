//! One round of the simulation: births and then motion, for each generation in turn.

use bytemuck::Pod;

use crate::{
    Result,
    catalog::Catalog,
    gpu::{Binding, Buffer, Hazard, Jobs, Recorder, Shader, Variant},
    layout::glsl::{BIND_BIRTHS, SCENE_DEPTH},
    simulation::Simulation,
};

/// Runs the round that the simulation has just planned. Sub-emitters count theirs in `births`.
pub fn round(
    recorder: &mut Recorder,
    catalog: &Catalog,
    simulation: &mut Simulation,
    births: &Buffer,
    has_scene: bool,
) -> Result<()> {
    let needs = catalog.effects.values().flat_map(|effect| &effect.motion_features);
    let features = needs.fold(0, |all, one| all | one) & if has_scene { !0 } else { !SCENE_DEPTH };
    let plain = Variant { chunks: simulation.chunks(), ..Variant::default() };
    let round = &mut simulation.round;
    let pass = |name, shader, variant, steps| Pass { name, shader, variant, steps, births };
    pass("emit", Shader::Emit, plain, 1).run(recorder, &mut round.emit)?;
    round.generations.iter_mut().try_for_each(|jobs| {
        pass("spawn", Shader::Spawn, plain, 1).run(recorder, &mut jobs.spawn)?;
        pass("simulate", Shader::Simulate, plain, round.steps).run(recorder, &mut jobs.fly)?;
        pass("simulate", Shader::Simulate, Variant { features, ..plain }, round.steps)
            .run(recorder, &mut jobs.simulate)
    })
}

/// Takes the step that the last update left to a view, if no view took it.
pub fn catch_up(
    recorder: &mut Recorder,
    simulation: &mut Simulation,
    births: &Buffer,
) -> Result<()> {
    let variant = Variant { chunks: simulation.chunks(), ..Variant::default() };
    let pass = Pass { name: "simulate", shader: Shader::Simulate, variant, steps: 1, births };
    pass.run(recorder, &mut simulation.round.coasting)?;
    simulation.end_coasting();
    // The update is about to move these states, or to replace the tables that the step read.
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

struct Pass<'a> {
    name: &'static str,
    shader: Shader,
    variant: Variant,
    /// The most that any of its items takes.
    steps: u32,
    births: &'a Buffer,
}

impl Pass<'_> {
    fn run(&self, recorder: &mut Recorder, jobs: &mut Jobs<impl Pod>) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        recorder.pass(self.name, None, |recorder| {
            // Each of these reads or replaces the states that the one before it wrote.
            recorder.barrier(Hazard::BetweenPasses);
            let jobs = jobs.upload(recorder, self.steps)?;
            let bindings = [jobs.binding, (BIND_BIRTHS, Binding::Buffer(self.births))];
            jobs.run(recorder.compute(self.shader, self.variant, &bindings)?);
            Ok(())
        })
    }
}
