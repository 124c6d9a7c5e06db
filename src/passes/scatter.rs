//! The compute rasteriser for additive points.

use super::plan;
use crate::{
    Result,
    gpu::{Launch, Recorder, Shader, Variant},
    layout::{Control, glsl::*},
    view::View,
};

/// Looks at a sample of the particles, and scatters the points if they are dense enough to pay for
/// the pixels that must then be composited and wiped.
pub fn record(recorder: &mut Recorder, view: &View, jobs: &Launch) -> Result<()> {
    let (control, variant) = (&view.scratch.control, view.shading());
    let shader =
        if recorder.device.features.int64_atomics { Shader::Scatter64 } else { Shader::Scatter };
    jobs.run_sample(recorder, shader, Variant { stage: COUNTING, ..variant })?;
    plan(recorder, Variant::stage(PLAN_SCATTER), &view.route.slice)?;
    jobs.run_as_planned(recorder, shader, Variant { stage: WRITING, ..variant }, control)
}

/// Clears what the last frame scattered, while the control block still describes that frame.
pub fn wipe(recorder: &mut Recorder, view: &View, stride: u32) -> Result<()> {
    let wipe = recorder.compute(Shader::Wipe, Variant::default())?;
    wipe.push(&stride).dispatch_indirect(&view.scratch.control, Control::dispatch_offset(RUN_WIPE));
    Ok(())
}
