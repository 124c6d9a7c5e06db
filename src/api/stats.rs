//! What a frame held and cost.

use slotmap::SecondaryMap;

use crate::{Raster, ViewId};

/// What the latest finished frame held and cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// All births so far. The simulation runs up to a step ahead of the frame, and that step's births
    /// count early if the frame prepared no view, or if their instance has been removed.
    pub spawned: u64,
    /// All births so far that found no room: under a stated `capacity`, or at a bouncing parent's hits.
    pub dropped: u64,
    /// The time of each pass, while [profiling](crate::Motes::set_profiling) is on.
    pub passes: Vec<PassTime>,
    /// The dispatches that the frame recorded, empty ones included.
    pub dispatches: u32,
    /// The barriers that it recorded, apart from those that profiling adds.
    pub barriers: u32,
    pub(crate) views: SecondaryMap<ViewId, ViewStats>,
    pub(crate) born_on_gpu: u64,
    pub(crate) dropped_on_gpu: u64,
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
    /// Whether [`Raster::Auto`] had nothing left to find out about such a frame.
    pub settled: bool,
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
