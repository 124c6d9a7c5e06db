//! The compute rasteriser for additive points.

use crate::{
    Result,
    gpu::{Buffer, Launch, Recorder, Shader, Variant},
    layout::{Control, glsl::RUN_WIPE},
};

pub fn record(recorder: &mut Recorder, jobs: &Launch, variant: Variant) -> Result<()> {
    let shader =
        if recorder.device.features.int64_atomics { Shader::Scatter64 } else { Shader::Scatter };
    jobs.run(recorder, shader, variant)
}

/// Clears what the last frame scattered, while `control` still describes that frame.
pub fn wipe(recorder: &mut Recorder, control: &Buffer, stride: u32) -> Result<()> {
    let wipe = recorder.compute(Shader::Wipe, Variant::default())?;
    wipe.push(&stride).dispatch_indirect(control, Control::dispatch_offset(RUN_WIPE));
    Ok(())
}
