//! The particle system as a host sees it. This is the boundary at which raw handles come in.

mod culling;
mod distortion;
mod effects;
mod events;
mod fields;
mod host_mesh;
mod instances;
mod lending;
mod lights;
mod loader;
mod passes;
mod readback;
mod recording;
mod shading;
mod stats;
mod views;

use std::sync::Arc;

use slotmap::SlotMap;

use self::{events::EventQueue, readback::Readback};
pub use self::{
    host_mesh::HostMesh,
    lending::HostImage,
    loader::{Loader, ReadyEffect},
    passes::Shadow,
    stats::{PassTime, Stats, ViewId, ViewStats},
};
use crate::{
    error::{Result, require},
    gpu::{Device, DeviceAllocator, Frame, Host, Pipelines, Stock, Tuning},
    render::{Progress, Scene, View, auto::Calibration},
};

/// A particle system on the host's device: any number of effects, instances and views.
///
/// It records into the host's command buffers, and never submits, waits or prints. Each frame is
/// [`update`](Self::update), and then for each view [`begin_view`](Self::begin_view),
/// [`draw_opaque`](Self::draw_opaque), [`prepare`](Self::prepare) and [`draw`](Self::draw).
pub struct Motes {
    scene: Scene,
    /// Whether any has been removed or replaced since the last update.
    has_lost_effects: bool,
    /// Likewise, any view's shading hook.
    has_lost_hooks: bool,
    /// What `auto` has learnt, and whether it goes by that and learns more.
    calibration: Calibration,
    learns: bool,
    views: SlotMap<ViewId, View>,
    /// One for each frame in flight, and the index of the one being recorded.
    frames: Vec<(Frame, Readback)>,
    current: usize,
    /// Whether the last update began a frame, which has not been abandoned.
    in_frame: bool,
    loader: Loader,
    stats: Stats,
    events: EventQueue,
    profiling: bool,
    /// Whether the host has begun a pass of its own and not ended it.
    in_pass: bool,
    device: Arc<Device>,
}

impl Motes {
    /// A system with no effects and no views.
    ///
    /// # Safety
    ///
    /// The host's handles are valid, its `features` are enabled, and its device outlives the system,
    /// its [`Loader`]s and their effects. A pipeline cache is not externally synchronised.
    /// The system is dropped only when every frame that it recorded has finished.
    pub unsafe fn new(host: &Host<impl DeviceAllocator + Clone>) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::with_tuning(host, None) }
    }

    /// The same, with a tuning in place of the one for the device's type.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub unsafe fn with_tuning(
        host: &Host<impl DeviceAllocator + Clone>,
        tuning: Option<Tuning>,
    ) -> Result<Self> {
        require(
            (1..=16).contains(&host.frames_in_flight),
            "`frames_in_flight` must be from 1 to 16",
        )?;
        // SAFETY: the caller vouches for the handles and their lifetime.
        let device = unsafe { Device::new(host, tuning)? };
        let frame = |index| Ok((Frame::new(&device, index as usize)?, Readback::new(&device)?));
        let scene = Scene::new(&device)?;
        let pipelines = Pipelines::new(&device, host.pipeline_cache, &Scene::slots())?;
        Ok(Self {
            loader: Loader::new(&device, pipelines, scene.textures.loader()),
            scene,
            has_lost_effects: false,
            has_lost_hooks: false,
            calibration: Calibration::new(device.identity),
            learns: true,
            views: SlotMap::default(),
            frames: (0..host.frames_in_flight).map(frame).collect::<Result<_>>()?,
            current: 0,
            in_frame: false,
            stats: Stats::default(),
            events: EventQueue::default(),
            profiling: false,
            in_pass: false,
            device,
        })
    }

    /// Takes pipelines from `stock`, and leaves its own there. All who share it have the same host.
    pub(crate) fn share_pipelines(&self, stock: &Arc<Stock>) {
        self.loader.0.pipelines.stock.get_or_init(|| stock.clone());
    }

    /// Times each pass from now on. Passes then no longer overlap, so the frame is a little slower.
    pub fn set_profiling(&mut self, on: bool) {
        self.profiling = on;
    }

    /// Whether [`Raster::Auto`](crate::Raster::Auto) times the rasterisers and takes the faster, as it
    /// does at first. If not, it takes the compute rasteriser, and so a frame repeats bit for bit.
    pub fn set_learning(&mut self, on: bool) {
        self.learns = on;
    }

    /// What [`Raster::Auto`](crate::Raster::Auto) has learnt of this device, for a host to save.
    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// Takes up a saved [`calibration`](Self::calibration), which spares timing again what it covers.
    /// Returns whether it did: one of another device or driver is passed over.
    pub fn set_calibration(&mut self, saved: &Calibration) -> bool {
        self.calibration.restore(saved)
    }

    /// The counts and times of the latest frame that is known to have finished.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// All the memory that the system holds now, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.device.held_bytes()
    }

    /// Brings [`stats`](Self::stats) and the [events](Self::poll_event) up to the last frame, and frees what past frames held.
    ///
    /// # Safety
    ///
    /// Every frame recorded so far has finished.
    pub unsafe fn frames_finished(&mut self) -> Result<()> {
        (0..self.frames.len()).try_for_each(|_| self.next_frame())
    }

    /// Says that the frame being recorded will never be submitted. Since its uploads and steps are
    /// lost, every instance starts again from time 0 in the next.
    pub fn abandon_frame(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.in_frame) {
            return Ok(());
        }
        let (frame, readback) = &mut self.frames[self.current];
        frame.timer.forget();
        readback.forget();
        self.in_pass = false;
        // It gives its turn back, and what it retired to the frame before, which may still use that.
        let garbage = frame.take_garbage();
        self.current = (self.current + self.frames.len() - 1) % self.frames.len();
        let (frame, _) = &mut self.frames[self.current];
        frame.retire(garbage);
        frame.retire(self.scene.fixtures.take());
        for view in self.views.values_mut() {
            frame.retire(view.start_afresh(&self.device)?);
        }
        self.scene.simulation.forget_frame();
        self.scene.textures.forget_uploads();
        Ok(())
    }

    /// Drops `resource` once the frames recorded so far have finished.
    pub(crate) fn retire(&mut self, resource: impl Send + 'static) {
        self.frames[self.current].0.retire(resource);
    }

    /// Turns to the oldest frame, which has finished, and reads its results.
    fn next_frame(&mut self) -> Result<()> {
        self.current = (self.current + 1) % self.frames.len();
        self.views.values_mut().for_each(|view| view.progress = Progress::NotBegun);
        let (frame, readback) = &mut self.frames[self.current];
        let learn = |view, raster, survey| {
            let view = self.views.get_mut(view);
            view.is_none_or(|view| {
                view.feedback.learn(frame.index, raster, survey, &mut self.calibration)
            })
        };
        if readback.collect((&mut self.stats, &mut self.events), learn) {
            self.stats.take_costs(frame)?;
        }
        frame.recycle()
    }
}
