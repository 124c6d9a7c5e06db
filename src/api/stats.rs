//! What a frame held and cost.

use slotmap::{KeyData, SecondaryMap};

use crate::{
    effect::Light,
    error::Result,
    gpu::Frame,
    render::Raster,
    schedule::{InstanceId, Usage},
};

slotmap::new_key_type! {
    /// A view of a [`Motes`](super::Motes)' particles.
    pub struct ViewId;
}

/// What the latest finished frame held and cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// All births so far. The simulation runs up to a step ahead of the frame, and that step's births
    /// count early if the frame prepared no view, or if their instance has been removed.
    pub spawned: u64,
    /// All births so far that found no room: under a stated `capacity`, or at a bouncing parent's hits.
    pub dropped: u64,
    /// All events so far that the host will never get, for want of [capacity](crate::Motes::set_event_capacity).
    pub events_dropped: u64,
    /// The time of each pass, while [profiling](crate::Motes::set_profiling) is on.
    pub passes: Vec<PassTime>,
    /// The dispatches that the frame recorded, empty ones included.
    pub dispatches: u32,
    /// The barriers that it recorded, apart from those that profiling adds.
    pub barriers: u32,
    /// The pipelines that its recording had to build, since no [`Loader`](super::Loader) had.
    pub pipelines_built: u32,
    /// The instances that were awake and asleep, and what they took of the budget.
    pub usage: Usage,
    pub(crate) views: SecondaryMap<ViewId, ViewStats>,
    pub(crate) lights: SecondaryMap<InstanceId, Light>,
    pub(crate) born_on_gpu: u64,
    pub(crate) dropped_on_gpu: u64,
}

/// What one view saw in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewStats {
    /// The instances that it did not cull.
    pub instances: u32,
    /// The slots for their particles that it passed over, to thin them.
    pub thinned_out: u64,
    /// The live particles in their other slots, in view or not.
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

    /// The point light that an instance's emitters with [`gives_light`](crate::Emitter::gives_light)
    /// amounted to in that frame, in the world's space. There is none while they are dark.
    pub fn light(&self, instance: InstanceId) -> Option<Light> {
        self.lights.get(instance).copied()
    }

    /// The same for every instance that had one. Some may have been removed since.
    pub fn lights(&self) -> impl Iterator<Item = (InstanceId, Light)> {
        self.lights.iter().map(|(instance, light)| (instance, *light))
    }

    /// Takes those of a finished frame. Passes with the same name and view add up.
    pub(super) fn take_costs(&mut self, frame: &mut Frame) -> Result<()> {
        (self.dispatches, self.barriers) = (frame.dispatches.get(), frame.barriers.get());
        self.pipelines_built = frame.pipelines_built;
        self.passes.clear();
        frame.timer.collect(|name, owner, ms| {
            let view = owner.map(|id| KeyData::from_ffi(id).into());
            match self.passes.iter_mut().find(|time| (time.name, time.view) == (name, view)) {
                Some(time) => time.ms += ms,
                None => self.passes.push(PassTime { name, view, ms }),
            }
        })
    }
}
