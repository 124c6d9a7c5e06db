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
    /// Into which it cuts them, each with a counter for every digit.
    segments: u32,
    method: Method,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// They are few enough for one dispatch.
    Rank,
    Radix,
    Cluster,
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
        Self { pairs, segments, method: if segments == 0 { Method::Rank } else { Method::Radix } }
    }

    /// One that sorts each `CLUSTER_RUN` of pairs alone, by the lowest digit, and leaves none out.
    pub fn clustering(device: &Device, pairs: u32) -> Self {
        let segments = pairs.div_ceil(CLUSTER_RUN).next_multiple_of(device.tuning.group_size);
        Self { pairs, segments, method: Method::Cluster }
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
        pairs.after(if self.method == Method::Radix { u32::BITS / DIGIT_BITS } else { 1 })
    }

    pub fn record(self, recorder: &mut Recorder, pairs: &Pairs, counts: &Buffer) -> Result<()> {
        let [from, to] = pairs.bindings(0);
        let bindings = [from, to, (BIND_COUNTS, Binding::StorageTexels(counts))];
        let (recipe, groups) = match self.method {
            Method::Rank => (ranking(), self.pairs.div_ceil(RANKS_PER_GROUP)),
            Method::Cluster => (clustering(), self.segments / recorder.device.tuning.group_size),
            Method::Radix => return self.record_digits(recorder, pairs, counts),
        };
        recorder.bind(&recipe, &bindings)?.push(&self.pairs).dispatch([groups, 1]);
        Ok(())
    }

    fn record_digits(self, recorder: &mut Recorder, pairs: &Pairs, counts: &Buffer) -> Result<()> {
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

pub fn clustering() -> Recipe<'static> {
    Recipe::compute(shader!("cluster.comp"))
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

/// Of every pipeline that [`Sort::new`] calls for.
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
