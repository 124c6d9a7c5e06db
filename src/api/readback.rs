//! A frame's counts on their way back to the CPU, which reads them late and so never waits.

use std::{mem::offset_of, sync::Arc};

use gpu_allocator::MemoryLocation;

use super::{Stats, ViewId, ViewStats, events::EventQueue};
use crate::{
    error::Result,
    gpu::{Buffer, Device, Hazard, Recorder},
    layout::{Control, Ledger, Survey},
    render::{Raster, Takes, View, photometer::Photometer},
    schedule::Usage,
    simulate::EventLog,
};

/// The GPU's ledger of births, and then a survey for each batch of each view.
pub struct Readback {
    pub events: EventLog,
    pub photometer: Photometer,
    buffer: Buffer,
    pub usage: Usage,
    views: Vec<Prepared>,
    /// The CPU's own totals of births and of dropped births. `None` while no frame is pending.
    totals: Option<(u64, u64)>,
}

struct Prepared {
    view: ViewId,
    /// What the CPU knows of it.
    stats: ViewStats,
    /// Whether it saw the particles that distort, or all the others.
    distorts: bool,
    /// Whether it had cut-outs or meshes, and blended particles.
    has: [bool; 2],
}

impl Readback {
    /// The most views that one frame can prepare.
    pub const MAX_VIEWS: usize = 255;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let size = Self::offset(Self::MAX_VIEWS, 0) as u64;
        let buffer = Buffer::mapped(device, "motes readback", size, MemoryLocation::GpuToCpu)?;
        Ok(Self {
            events: EventLog::default(),
            photometer: Photometer::default(),
            buffer,
            usage: Usage::default(),
            views: Vec::new(),
            totals: None,
        })
    }

    fn offset(view: usize, batch: usize) -> usize {
        size_of::<Ledger>() + (2 * view + batch) * size_of::<Survey>()
    }

    pub fn request_births(
        &mut self,
        recorder: &Recorder,
        births: &Buffer,
        born: u64,
        dropped: u64,
    ) {
        self.totals = Some((born, dropped));
        // The simulation has just counted them.
        recorder.barrier(Hazard::BetweenPasses);
        recorder.copy((births.raw, 0), (self.buffer.raw, 0), size_of::<Ledger>() as u64);
        recorder.barrier(Hazard::BeforeReadback);
    }

    pub fn request_view(&mut self, recorder: &Recorder, view: ViewId, state: &View) {
        let (route, controls) = (&state.route, state.controls());
        if self.views.len() == Self::MAX_VIEWS {
            return;
        }
        // The plans have just written the surveys.
        recorder.barrier(Hazard::BetweenPasses);
        for (batch, control) in controls.iter().enumerate().filter_map(|(i, it)| Some((i, (*it)?)))
        {
            let to = (self.buffer.raw, Self::offset(self.views.len(), batch) as u64);
            recorder.copy(
                (control.raw, offset_of!(Control, survey) as u64),
                to,
                size_of::<Survey>() as u64,
            );
        }
        recorder.barrier(Hazard::BeforeReadback);
        let (instances, thinned_out) = (state.seen.len() as u32, state.batches.thinned_out);
        self.views.push(Prepared {
            view,
            stats: ViewStats {
                instances,
                thinned_out,
                raster: route.raster,
                ..ViewStats::default()
            },
            distorts: route.takes(Takes::DISTORTION),
            has: controls.map(|control| control.is_some()),
        });
    }

    /// Whether an update has begun its frame.
    pub fn is_pending(&self) -> bool {
        self.totals.is_some()
    }

    /// Puts the counts of its finished frame into `stats`, and its events into `queue`. Returns whether it had a frame.
    ///
    /// `learn` is given each view's blended particles, and says whether that view has settled.
    pub fn collect(
        &mut self,
        (stats, queue): (&mut Stats, &mut EventQueue),
        mut learn: impl FnMut(ViewId, Raster, Survey) -> bool,
    ) -> bool {
        let Some((born, dropped)) = self.totals.take() else { return false };
        let bytes = self.buffer.bytes();
        let ledger: Ledger = bytemuck::pod_read_unaligned(&bytes[..size_of::<Ledger>()]);
        let refused = u64::from(ledger.dropped_high) << 32 | u64::from(ledger.dropped_low);
        stats.born_on_gpu += u64::from(ledger.born);
        stats.dropped_on_gpu = stats.dropped_on_gpu.saturating_add(refused);
        let all_events = ledger.events.into_iter().map(u64::from).sum();
        stats.events_dropped += queue.add(self.events.events(ledger.events), all_events);
        stats.lights.clear();
        stats.lights.extend(self.photometer.lights());
        stats.usage = self.usage;
        stats.views.clear();
        // The simulation runs up to a step ahead of the frame, and has counted that step's births.
        let mut early = [0; 2];
        for (index, Prepared { view, stats: known, distorts, has }) in
            self.views.drain(..).enumerate()
        {
            let surveys = [0, 1].map(|batch| {
                let held = &bytes[Self::offset(index, batch)..][..size_of::<Survey>()];
                has[batch].then(|| bytemuck::pod_read_unaligned::<Survey>(held))
            });
            let sum = |count: fn(&Survey) -> u32| {
                surveys.iter().flatten().map(count).map(u64::from).sum()
            };
            let settled = surveys[1].is_none_or(|survey| learn(view, known.raster, survey));
            let (alive, visible) = (sum(|survey| survey.alive), sum(|survey| survey.visible));
            stats.views.insert(view, ViewStats { alive, visible, settled, ..known });
            early[usize::from(distorts)] = sum(|survey| survey.unborn);
        }
        stats.spawned = born.saturating_add(stats.born_on_gpu).saturating_sub(early.iter().sum());
        stats.dropped = dropped.saturating_add(stats.dropped_on_gpu);
        true
    }

    /// Forgets a frame that will never run.
    pub fn forget(&mut self) {
        self.totals = None;
        self.views.clear();
    }
}
