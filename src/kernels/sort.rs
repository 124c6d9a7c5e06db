//! A stable sort of pairs by key. Those whose key is `NO_KEY` are left out, or come last.

use super::Pairs;
use crate::{
    error::Result,
    gpu::{Binding, Buffer, Device, Hazard, Recipe, Recorder, shader},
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
            let rank = recorder.bind(&ranking(), &pairs.bindings(0))?;
            rank.push(&self.pairs).dispatch([self.pairs.div_ceil(RANKS_PER_GROUP), 1]);
            return Ok(());
        }
        let device = recorder.device;
        let tuning = &device.tuning;
        let groups = self.segments / if tuning.sorts_serially { tuning.group_size } else { 1 };
        for pass in 0..u32::BITS / DIGIT_BITS {
            let digit =
                Digit { pairs: self.pairs, segments: self.segments, shift: pass * DIGIT_BITS };
            let [from, to] = pairs.bindings(pass);
            let bindings = [from, to, (BIND_COUNTS, Binding::StorageTexels(counts))];
            let run = |recorder: &mut Recorder, phase| {
                recorder
                    .bind(&sorting(device, phase), &bindings)?
                    .push(&digit)
                    .dispatch([groups, 1]);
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

fn ranking() -> Recipe<'static> {
    Recipe::compute(shader!("rank.comp"))
}

fn sorting(device: &Device, phase: u32) -> Recipe<'static> {
    let recipe = if device.tuning.sorts_serially {
        Recipe::compute(shader!("sort_serial.comp"))
    } else {
        Recipe::compute(shader!("sort.comp")).with(ID_GROUP_SIZE, Sort::group_size(device))
    };
    recipe.with(ID_PHASE, phase)
}

pub fn scanning(device: &Device) -> Recipe<'static> {
    Recipe::compute(shader!("scan.comp")).with(ID_GROUP_SIZE, Sort::group_size(device))
}

/// Of every pipeline that a [`Sort`] uses.
pub fn recipes(device: &Device) -> [Recipe<'static>; 4] {
    [ranking(), sorting(device, COUNTING), scanning(device), sorting(device, WRITING)]
}

/// Replaces each row of counts by its running sums, and puts the rows' totals after the last.
pub fn scan(recorder: &mut Recorder, counts: &Buffer, rows: u32, columns: u32) -> Result<()> {
    let bindings = [(BIND_COUNTS, Binding::StorageTexels(counts))];
    let scan = recorder.bind(&scanning(recorder.device), &bindings)?;
    scan.push(&columns).dispatch([rows, 1]);
    Ok(())
}
