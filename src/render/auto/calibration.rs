//! Timings of the rasterisers, and what they imply for other frames.

use serde::{Deserialize, Serialize};

use crate::{layout::Survey, render::Raster};

/// What a frame asks of a rasteriser. Its cost is taken to be a fixed part, and a part in
/// proportion to each of these; but nothing is assumed about how large any part is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workload {
    pub records: f32,
    /// One for a point, and two for any other quad on screen.
    pub triangles: f32,
    /// The pixels in all the quads' boxes, and in the one box around them.
    pub area: f32,
    pub extent: f32,
}

impl Workload {
    pub fn of(survey: &Survey, records: u64) -> Self {
        let triangles = 2.0 * survey.quads as f32 - survey.points as f32;
        Self { records: records as f32, triangles, area: survey.area, extent: survey.pixels }
    }

    /// With `factor` times the particles in the same space.
    pub fn scaled(self, factor: f32) -> Self {
        let [records, triangles, area] =
            [self.records, self.triangles, self.area].map(|x| x * factor);
        Self { records, triangles, area, ..self }
    }

    /// The least and the greatest ratio of its parts to `other`'s, with 1 for the fixed part.
    fn ratios(&self, raster: Raster, other: &Self) -> (f32, f32) {
        // What is less than a workgroup, or a patch of the screen, counts as that much.
        let ratio = |a: f32, b: f32, least: f32| (a + least) / (b + least);
        let ratios = [
            ratio(self.records, other.records, 64.0),
            ratio(self.triangles, other.triangles, 64.0),
            ratio(self.area, other.area, 4096.0),
            if raster == Raster::Compute { ratio(self.extent, other.extent, 4096.0) } else { 1.0 },
        ];
        ratios.into_iter().fold((1.0, 1.0), |(low, high), x| (x.min(low), x.max(high)))
    }
}

/// The least and the most that a frame can take, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    /// For `workload`, given that `timed` took `ms`.
    pub fn from(raster: Raster, timed: &Workload, ms: f32, workload: &Workload) -> Self {
        let (low, high) = workload.ratios(raster, timed);
        Self { low: ms * low, high: ms * high }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Timing {
    context: u64,
    quads: bool,
    workload: Workload,
    ms: f32,
}

impl Timing {
    fn is_of(&self, context: u64, raster: Raster) -> bool {
        self.context == context && self.quads == (raster == Raster::Quads)
    }
}

/// What [`Raster::Auto`] has learnt of one device and driver. Save it in any `serde` format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Calibration {
    device: [u32; 3],
    /// The latest last.
    timings: Vec<Timing>,
}

impl Calibration {
    const MOST_TIMINGS: usize = 256;
    /// Of those, for one rasteriser in one context. So the incumbent's never crowd out the other's.
    const MOST_ALIKE: usize = 16;
    /// Workloads within this factor are one, and timings within it agree.
    const SAME: f32 = 1.05;

    pub(crate) fn new(device: [u32; 3]) -> Self {
        Self { device, timings: Vec::with_capacity(Self::MOST_TIMINGS) }
    }

    pub(crate) fn restore(&mut self, saved: &Self) -> bool {
        if saved.device == self.device {
            let sane = saved.timings.iter().filter(|timing| {
                let Workload { records, triangles, area, extent } = timing.workload;
                [records, triangles, area, extent, timing.ms]
                    .iter()
                    .all(|x| (0.0..f32::MAX).contains(x))
            });
            self.timings.clear();
            self.timings.extend(sane.take(Self::MOST_TIMINGS));
        }
        saved.device == self.device
    }

    pub(crate) fn has_timed(&self, context: u64, raster: Raster) -> bool {
        self.timings.iter().any(|timing| timing.is_of(context, raster))
    }

    pub(crate) fn bounds(&self, context: u64, raster: Raster, workload: &Workload) -> Bounds {
        let alike = self.timings.iter().filter(|timing| timing.is_of(context, raster));
        let each = alike.map(|timing| Bounds::from(raster, &timing.workload, timing.ms, workload));
        let all = each.fold(Bounds { low: 0.0, high: f32::INFINITY }, |all, one| Bounds {
            low: all.low.max(one.low),
            high: all.high.min(one.high),
        });
        Bounds { low: all.low.min(all.high), high: all.high.max(all.low) }
    }

    /// Keeps a timing, in place of any that it repeats or contradicts.
    pub(crate) fn note(&mut self, context: u64, raster: Raster, workload: Workload, ms: f32) {
        self.timings.retain(|old| {
            let Bounds { low, high } = Bounds::from(raster, &old.workload, old.ms, &workload);
            let is_repeated = high <= low * Self::SAME;
            let agrees = (low / Self::SAME..=high * Self::SAME).contains(&ms);
            !old.is_of(context, raster) || (agrees && !is_repeated)
        });
        let mut alike = (0..self.timings.len()).filter(|&i| self.timings[i].is_of(context, raster));
        let oldest = alike.next().filter(|_| alike.count() + 1 >= Self::MOST_ALIKE);
        if let Some(index) = oldest.or((self.timings.len() == Self::MOST_TIMINGS).then_some(0)) {
            self.timings.remove(index);
        }
        self.timings.push(Timing { context, quads: raster == Raster::Quads, workload, ms });
    }
}
