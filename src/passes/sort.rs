//! A stable radix sort of the pairs that `plan.comp` last counted out.

use super::scan;
use crate::{
    Result,
    gpu::{Buffer, Hazard, Recorder, Shader, Variant},
    layout::{Control, Digit, Slice, glsl::*},
};

pub fn by_depth(recorder: &mut Recorder, control: &Buffer, slice: &Slice) -> Result<()> {
    record(recorder, control, [0, slice.records], 32)
}

/// A slice has at most two digits' worth of tiles.
pub fn by_tile(recorder: &mut Recorder, control: &Buffer, slice: &Slice) -> Result<()> {
    let bits = 2 * recorder.device.tuning.digit_bits;
    record(recorder, control, [slice.entries, slice.entries + slice.max_entries], bits)
}

/// Sorts by the lowest `bits` of the keys. Each digit moves the pairs from one of `sides` to the
/// other, starting from the first.
fn record(recorder: &mut Recorder, control: &Buffer, mut sides: [u32; 2], bits: u32) -> Result<()> {
    for shift in (0..bits).step_by(recorder.device.tuning.digit_bits as usize) {
        let digit = Digit { from: sides[0], to: sides[1], shift };
        let run = |recorder: &mut Recorder, stage| {
            let sort = recorder.compute(Shader::Sort, Variant::stage(stage))?;
            sort.push(&digit).dispatch_indirect(control, Control::dispatch_offset(RUN_SORT));
            Result::<()>::Ok(())
        };
        run(recorder, COUNTING)?;
        scan(recorder, control, RUN_SORT_SCAN)?;
        run(recorder, WRITING)?;
        recorder.barrier(Hazard::BetweenPasses);
        sides.reverse();
    }
    Ok(())
}
