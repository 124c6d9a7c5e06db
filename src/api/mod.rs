//! The particle system as a host sees it. This is the boundary at which raw handles come in.

mod instances;
mod readback;
mod recording;
mod stats;

use std::sync::Arc;

use slotmap::SlotMap;

pub use self::{
    readback::Readback,
    stats::{PassTime, Stats, ViewStats},
};
use crate::{
    Calibration, Effect, Error, Host, Result, Target, Tuning, ViewOptions,
    catalog::Catalog,
    error::require,
    gpu::{Device, Frame, Pipelines},
    render::{Progress, View},
    schedule::Simulation,
    world::World,
};

slotmap::new_key_type! {
    /// An effect that a [`Motes`] has loaded.
    pub struct EffectId;
    /// One playing of an effect.
    pub struct InstanceId;
    /// A view of a [`Motes`]' particles.
    pub struct ViewId;
}

/// A particle system on the host's device: any number of effects, instances and views.
///
/// It records into the host's command buffers, and never submits, waits or prints. Each frame is
/// [`update`](Self::update), and then for each view [`begin_view`](Self::begin_view),
/// [`draw_opaque`](Self::draw_opaque), [`prepare`](Self::prepare) and [`draw`](Self::draw).
pub struct Motes {
    world: World,
    views: SlotMap<ViewId, View>,
    /// One for each frame in flight, and the index of the one being recorded.
    frames: Vec<(Frame, Readback)>,
    current: usize,
    /// Whether the last update began a frame, which has not been abandoned.
    in_frame: bool,
    pipelines: Pipelines,
    stats: Stats,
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
    /// The host's handles are valid, its `features` are enabled, and its device outlives the system.
    /// The system is dropped only when every frame that it recorded has finished.
    pub unsafe fn new(host: &Host) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::with_tuning(host, None) }
    }

    /// The same, with a tuning in place of the one for the device's type.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub unsafe fn with_tuning(host: &Host, tuning: Option<Tuning>) -> Result<Self> {
        require(
            (1..=16).contains(&host.frames_in_flight),
            "`frames_in_flight` must be from 1 to 16",
        )?;
        // SAFETY: the caller vouches for the handles and their lifetime.
        let device = unsafe { Device::new(host, tuning)? };
        let frame = |index| Ok((Frame::new(&device, index as usize)?, Readback::new(&device)?));
        Ok(Self {
            world: World {
                catalog: Catalog::new(&device)?,
                simulation: Simulation::new(&device)?,
                calibration: Calibration::new(device.identity),
                learns: true,
                fixtures: None,
            },
            views: SlotMap::default(),
            frames: (0..host.frames_in_flight).map(frame).collect::<Result<_>>()?,
            current: 0,
            in_frame: false,
            pipelines: Pipelines::new(&device, host.pipeline_cache)?,
            stats: Stats::default(),
            profiling: false,
            in_pass: false,
            device,
        })
    }

    /// Validates an effect and prepares its textures. The next update uploads them.
    /// Its [scenery](crate::Emitter::scenery) is left out.
    pub fn add_effect(&mut self, effect: &Effect) -> Result<EffectId> {
        self.add_effect_with_scenery(&effect.without_scenery())
    }

    /// The same with its scenery, as the tools show it.
    pub fn add_effect_with_scenery(&mut self, effect: &Effect) -> Result<EffectId> {
        self.world.catalog.add(effect)
    }

    /// Unloads an effect, and removes its instances.
    pub fn remove_effect(&mut self, effect: EffectId) -> Result<()> {
        self.world.catalog.remove(effect)?;
        self.views.values_mut().for_each(|view| view.trims = true);
        let simulation = &mut self.world.simulation;
        let playing = simulation.instances.iter().filter(|(_, instance)| instance.effect == effect);
        let playing: Vec<_> = playing.map(|(id, _)| id).collect();
        playing.into_iter().try_for_each(|id| simulation.remove(id))
    }

    /// The seconds of the past on which a frame of the effect depends. An instance that is
    /// [spawned](crate::Spawn::time) that long before a moment shows at that moment exactly what
    /// one that played from the start would. `None` if it has a stated capacity, births at
    /// bounces, or cut-outs for its own particles to collide with. Sub-emitters' births before then
    /// go uncounted.
    pub fn history(&self, effect: EffectId) -> Result<Option<f64>> {
        Ok(self.world.catalog.get(effect)?.lineage.history)
    }

    /// Adds a view that draws into attachments like `target`.
    ///
    /// # Safety
    ///
    /// The device can draw and blend into such attachments. Their render pass outlives the view;
    /// without one, dynamic rendering is enabled.
    pub unsafe fn add_view(&mut self, target: Target, options: ViewOptions) -> Result<ViewId> {
        require(self.views.len() < Readback::MAX_VIEWS, "a system can have 255 views at most")?;
        Ok(self.views.insert(View::new(&self.device, self.frames.len(), target, options)?))
    }

    /// Removes a view. Its memory is freed when its last frame has finished.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        let view = self.views.remove(view).ok_or(Error::Stale("view"))?;
        let (frame, _) = &mut self.frames[self.current];
        if view.target.render_pass.is_some()
            && self.views.values().all(|other| other.target != view.target)
        {
            frame.retire(self.pipelines.retire(&view.target));
        }
        frame.retire(view);
        Ok(())
    }

    /// A view's options.
    pub fn view_options(&self, view: ViewId) -> Result<ViewOptions> {
        Ok(self.views.get(view).ok_or(Error::Stale("view"))?.wanted)
    }

    /// Changes a view's options, from its next [`begin_view`](Self::begin_view).
    pub fn set_view_options(&mut self, view: ViewId, options: ViewOptions) -> Result<()> {
        View::check(&self.device, &options)?;
        self.views.get_mut(view).ok_or(Error::Stale("view"))?.wanted = options;
        Ok(())
    }

    /// Times each pass from now on. Passes then no longer overlap, so the frame is a little slower.
    pub fn set_profiling(&mut self, on: bool) {
        self.profiling = on;
    }

    /// Whether [`Raster::Auto`](crate::Raster::Auto) times the rasterisers and takes the faster, as it
    /// does at first. If not, it takes the compute rasteriser, and so a frame repeats bit for bit.
    pub fn set_learning(&mut self, on: bool) {
        self.world.learns = on;
    }

    /// What [`Raster::Auto`](crate::Raster::Auto) has learnt of this device, for a host to save.
    pub fn calibration(&self) -> &Calibration {
        &self.world.calibration
    }

    /// Takes up a saved [`calibration`](Self::calibration), which spares timing again what it covers.
    /// Returns whether it did: one of another device or driver is passed over.
    pub fn set_calibration(&mut self, saved: &Calibration) -> bool {
        self.world.calibration.restore(saved)
    }

    /// The counts and times of the latest frame that is known to have finished.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// All the memory that the system holds now, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.device.held_bytes()
    }

    /// Brings [`stats`](Self::stats) up to the last frame, and frees what past frames held.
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
        frame.retire(self.world.fixtures.take());
        for view in self.views.values_mut() {
            frame.retire(view.start_afresh(&self.device)?);
        }
        self.world.simulation.end_coasting();
        self.world.catalog.forget_uploads();
        for instance in self.world.simulation.instances.values_mut() {
            instance.first_seen = i64::MIN;
            instance.restart(&self.world.catalog.effects[instance.effect], 0.0);
        }
        Ok(())
    }

    /// Turns to the oldest frame, which has finished, and reads its results.
    fn next_frame(&mut self) -> Result<()> {
        self.current = (self.current + 1) % self.frames.len();
        self.views.values_mut().for_each(|view| view.progress = Progress::NotBegun);
        let (frame, readback) = &mut self.frames[self.current];
        let learn = |view, raster, survey| {
            let view = self.views.get_mut(view);
            view.is_none_or(|view| {
                view.feedback.learn(frame.index, raster, survey, &mut self.world.calibration)
            })
        };
        if readback.collect(&mut self.stats, learn) {
            frame.timer.collect(&mut self.stats.passes)?;
            self.stats.dispatches = frame.dispatches.get();
            self.stats.barriers = frame.barriers.get();
        }
        frame.recycle()
    }
}
