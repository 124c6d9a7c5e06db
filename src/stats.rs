//! Counts and times, read back without a stall.

use std::sync::Arc;

use gpu_allocator::MemoryLocation;
use slotmap::SecondaryMap;

use crate::{
    Raster, Result, ViewId,
    gpu::{Buffer, Device, Hazard, Recorder},
    layout::{Control, glsl},
};

/// What the latest finished frame held and cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// All births so far. The simulation runs up to a step ahead of the frame, and that step's births
    /// count early if the frame prepared no view, or if their instance has been removed.
    pub spawned: u64,
    /// All births so far that an emitter's stated `capacity` refused.
    pub dropped: u64,
    /// The time of each pass, while [profiling](crate::Motes::set_profiling) is on.
    pub passes: Vec<PassTime>,
    /// The dispatches that the frame recorded, empty ones included.
    pub dispatches: u32,
    /// The barriers that it recorded, apart from those that profiling adds.
    pub barriers: u32,
    views: SecondaryMap<ViewId, ViewStats>,
    born_to_sub_emitters: u64,
}

/// What one view saw in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewStats {
    /// Live particles, in view or not.
    pub alive: u64,
    /// Those that were not culled.
    pub visible: u64,
    /// The rasteriser that drew them: `Quads` or `Compute`.
    pub raster: Raster,
}

/// The GPU's time in one pass of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// Also its label in a debugger.
    pub name: &'static str,
    /// The view that it was for, or `None` for the simulation.
    pub view: Option<ViewId>,
    /// In milliseconds.
    pub ms: f64,
}

impl Stats {
    /// What `view` saw, if that frame prepared it.
    pub fn view(&self, view: ViewId) -> Option<ViewStats> {
        self.views.get(view).copied()
    }
}

/// One frame's counts on their way back: four words from the simulation, and four from each view.
pub(crate) struct Readback {
    buffer: Buffer,
    views: Vec<ViewId>,
    /// The CPU's own totals of births and of dropped births. `None` while no frame is pending.
    totals: Option<(u64, u64)>,
}

impl Readback {
    /// The most views that one frame can prepare.
    pub const MAX_VIEWS: usize = 255;
    const ROW_BYTES: u64 = 16;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let size = (Self::MAX_VIEWS as u64 + 1) * Self::ROW_BYTES;
        let buffer = Buffer::mapped(device, "motes readback", size, MemoryLocation::GpuToCpu)?;
        Ok(Self { buffer, views: Vec::new(), totals: None })
    }

    fn request(&self, recorder: &Recorder, from: &Buffer, offset: usize) {
        let row = self.views.len() as u64;
        recorder.copy(
            (from.raw, offset as u64),
            (self.buffer.raw, row * Self::ROW_BYTES),
            Self::ROW_BYTES,
        );
        recorder.barrier(Hazard::BeforeReadback);
    }

    pub fn request_births(
        &mut self,
        recorder: &Recorder,
        births: &Buffer,
        born: u64,
        dropped: u64,
    ) {
        self.totals = Some((born, dropped));
        self.request(recorder, births, 0);
    }

    pub fn request_view(&mut self, recorder: &Recorder, view: ViewId, control: &Buffer) {
        if self.views.len() < Self::MAX_VIEWS {
            self.views.push(view);
            self.request(recorder, control, std::mem::offset_of!(Control, alive));
        }
    }

    /// Whether an update has begun its frame.
    pub fn is_pending(&self) -> bool {
        self.totals.is_some()
    }

    /// Puts the counts of its finished frame into `stats`. Returns whether it had a frame.
    pub fn collect(&mut self, stats: &mut Stats) -> bool {
        let Some((born, dropped)) = self.totals.take() else { return false };
        let rows = self.buffer.bytes().chunks(Self::ROW_BYTES as usize);
        let mut rows = rows.map(|row| bytemuck::pod_read_unaligned::<[u32; 4]>(row).map(u64::from));
        stats.born_to_sub_emitters += rows.next().map_or(0, |row| row[0]);
        stats.views.clear();
        // The simulation runs up to a step ahead of the frame, and has counted that step's births.
        let mut early = 0;
        for (view, [alive, visible, unborn, raster]) in self.views.drain(..).zip(rows) {
            let raster = if raster == u64::from(glsl::RASTER_COMPUTE) {
                Raster::Compute
            } else {
                Raster::Quads
            };
            stats.views.insert(view, ViewStats { alive, visible, raster });
            early = unborn;
        }
        stats.spawned = born.saturating_add(stats.born_to_sub_emitters).saturating_sub(early);
        stats.dropped = dropped;
        true
    }

    /// Forgets a frame that will never run.
    pub fn forget(&mut self) {
        self.totals = None;
        self.views.clear();
    }
}
