//! The compute rasteriser for additive points.

use super::plan;
use crate::{
    Result,
    gpu::{Buffer, Launch, Recorder, Shader, Variant},
    layout::{Control, Slice, glsl::*},
};

/// Looks at a sample of the particles, and scatters the points if they are dense enough to pay for
/// the pixels that must then be composited and wiped.
pub fn record(
    recorder: &mut Recorder,
    jobs: &Launch,
    variant: Variant,
    control: &Buffer,
    slice: &Slice,
) -> Result<()> {
    let shader =
        if recorder.device.features.int64_atomics { Shader::Scatter64 } else { Shader::Scatter };
    jobs.run_sample(recorder, shader, Variant { stage: COUNTING, ..variant })?;
    plan(recorder, Variant::stage(PLAN_SCATTER), slice)?;
    jobs.run_as_planned(recorder, shader, Variant { stage: WRITING, ..variant }, control)
}

/// Clears what the last frame scattered, while `control` still describes that frame.
pub fn wipe(recorder: &mut Recorder, control: &Buffer, stride: u32) -> Result<()> {
    let wipe = recorder.compute(Shader::Wipe, Variant::default())?;
    wipe.push(&stride).dispatch_indirect(control, Control::dispatch_offset(RUN_WIPE));
    Ok(())
}
