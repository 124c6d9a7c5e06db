//! A stable sort of pairs by key. Those whose key is `NO_KEY` are left out, or come last.

use super::Pairs;
use crate::{
    Result,
    gpu::{Binding, Buffer, Device, Hazard, Recorder, Shader, Variant},
    layout::{Digit, glsl::*},
};

/// A sort of so many pairs, shaped for a device.
#[derive(Clone, Copy)]
pub struct Sort {
    pairs: u32,
    /// Into which a radix sort cuts them. With none, they are few enough to rank in one dispatch.
    segments: u32,
}

impl Sort {
    pub fn new(device: &Device, pairs: u32) -> Self {
        /// A thread's share stays within lavapipe's limit on loops.
        const SERIAL_SEGMENT: u32 = 1 << 14;
        /// Enough to fill a GPU. More would only lengthen the scan.
        const MAX_GROUPS: u32 = 2048;
        let tuning = &device.tuning;
        let segments = if pairs <= tuning.ranked_pairs {
            0
        } else if tuning.sorts_serially {
            pairs.div_ceil(SERIAL_SEGMENT).next_multiple_of(2 * tuning.group_size)
        } else {
            pairs.div_ceil(Self::group_size(device) * SORT_ITEMS).min(MAX_GROUPS)
        };
        Self { pairs, segments }
    }

    /// Of the workgroups that sort together.
    fn group_size(device: &Device) -> u32 {
        (SORT_SUBGROUPS * device.subgroup_size).min(MAX_GROUP_SIZE)
    }

    /// The words of scratch space that it needs. See `digit.glsl`.
    pub fn counts(self) -> u64 {
        u64::from(self.segments + 1) * u64::from(DIGITS) + 1
    }

    /// Where the sorted pairs end up.
    pub fn output(self, pairs: &Pairs) -> &Buffer {
        pairs.after(if self.segments == 0 { 1 } else { u32::BITS / DIGIT_BITS })
    }

    pub fn record(self, recorder: &mut Recorder, pairs: &Pairs, counts: &Buffer) -> Result<()> {
        if self.segments == 0 {
            let rank = recorder.compute(Shader::Rank, Variant::default(), &pairs.bindings(0))?;
            rank.push(&self.pairs).dispatch([self.pairs.div_ceil(RANKS_PER_GROUP), 1]);
            return Ok(());
        }
        let device = recorder.device;
        let (shader, group_size, groups) = if device.tuning.sorts_serially {
            (Shader::SortSerial, None, self.segments / device.tuning.group_size)
        } else {
            (Shader::Sort, Some(Self::group_size(device)), self.segments)
        };
        for pass in 0..u32::BITS / DIGIT_BITS {
            let digit =
                Digit { pairs: self.pairs, segments: self.segments, shift: pass * DIGIT_BITS };
            let [from, to] = pairs.bindings(pass);
            let bindings = [from, to, (BIND_COUNTS, Binding::StorageTexels(counts))];
            let run = |recorder: &mut Recorder, stage| {
                let variant = Variant { group_size, ..Variant::stage(stage) };
                recorder.compute(shader, variant, &bindings)?.push(&digit).dispatch([groups, 1]);
                Result::<()>::Ok(())
            };
            if pass > 0 {
                recorder.barrier(Hazard::BetweenPasses);
            }
            run(recorder, COUNTING)?;
            recorder.barrier(Hazard::BetweenPasses);
            scan(recorder, counts, DIGITS, self.segments)?;
            recorder.barrier(Hazard::BetweenPasses);
            run(recorder, WRITING)?;
        }
        Ok(())
    }
}

/// Replaces each row of counts by its running sums, and puts the rows' totals after the last.
pub fn scan(recorder: &mut Recorder, counts: &Buffer, rows: u32, columns: u32) -> Result<()> {
    let variant =
        Variant { group_size: Some(Sort::group_size(recorder.device)), ..Variant::default() };
    let scan = recorder.compute(
        Shader::Scan,
        variant,
        &[(BIND_COUNTS, Binding::StorageTexels(counts))],
    )?;
    scan.push(&columns).dispatch([rows, 1]);
    Ok(())
}
