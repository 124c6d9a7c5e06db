//! One file for each pass. `crate::frame` puts them in order.

pub mod composite;
pub mod layers;
pub mod orient;
pub mod quads;
pub mod scatter;
pub mod simulate;
pub mod sort;
pub mod tiles;

use crate::{
    Result,
    gpu::{Buffer, Hazard, Recorder, Shader, Variant},
    layout::{Control, Slice, glsl::*},
};

/// Has the GPU work out the arguments of later passes, and waits for them. See `plan.comp`.
pub fn plan(recorder: &mut Recorder, variant: Variant, slice: &Slice) -> Result<()> {
    recorder.barrier(Hazard::BetweenPasses);
    recorder.compute(Shader::Plan, variant)?.push(slice).dispatch([1, 1]);
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// Turns the counts that the last dispatch wrote into running sums, for the next. See `scan.comp`.
fn scan(recorder: &mut Recorder, control: &Buffer, dispatch: u32) -> Result<()> {
    for stage in [COUNTING, WRITING] {
        recorder.barrier(Hazard::BetweenPasses);
        let scan = recorder.compute(Shader::Scan, Variant::stage(stage))?;
        scan.push(&dispatch).dispatch_indirect(control, Control::dispatch_offset(dispatch));
    }
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}
