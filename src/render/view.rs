//! One view of the simulation: its options, its buffers, and how far this frame has taken it.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use ash::vk;
use glam::Vec4Swizzles;

use super::{auto::Calibration, batch::Batch, feedback::Feedback, route::Route, scratch::Scratch};
use crate::{
    Basis, Camera, Error, Expansion, Raster, Result, Shading, Target, ViewOptions,
    catalog::Catalog,
    gpu::{Bindings, Buffer, Device, DrawState, Jobs, Pool, Recorder, Variant, is_worth_shrinking},
    layout::{self, ViewJob, glsl::*},
    render::Optics,
    schedule::Simulation,
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Progress {
    NotBegun,
    Begun,
    Prepared,
}

pub struct View {
    pub target: Target,
    /// The options for the next frame.
    pub wanted: ViewOptions,
    pub scratch: Scratch,
    /// Whether the next frame gives up the scratch space that it has no use for.
    pub trims: bool,
    /// The most slots that the simulation has held since the last that did.
    peak_slots: u64,
    pub feedback: Feedback,

    // The rest describes the frame that is being recorded.
    pub progress: Progress,
    pub options: ViewOptions,
    pub optics: Optics,
    pub cutouts: Batch,
    pub blended: Batch,
    /// Some of the blended particles' jobs, for a pass that takes only those.
    pub selection: Jobs<ViewJob>,
    pub route: Route,
    pub scene: vk::DescriptorSet,
}

impl View {
    pub fn new(
        device: &Arc<Device>,
        frames: usize,
        target: Target,
        options: ViewOptions,
    ) -> Result<Self> {
        Self::check(device, &options)?;
        Ok(Self {
            target,
            wanted: options,
            scratch: Scratch::new(device)?,
            trims: false,
            peak_slots: 0,
            feedback: Feedback::new(device, frames)?,
            progress: Progress::NotBegun,
            options,
            optics: Optics::default(),
            cutouts: Batch::default(),
            blended: Batch::default(),
            selection: Jobs::default(),
            route: Route::default(),
            scene: vk::DescriptorSet::null(),
        })
    }

    pub fn check(device: &Device, options: &ViewOptions) -> Result<()> {
        if options.expansion == Expansion::Mesh && device.mesh.is_none() {
            let message = "mesh shaders are not enabled on this device: choose another expansion";
            return Err(Error::Unsupported(message.into()));
        }
        Ok(())
    }

    /// Takes this frame's camera, lists what there is to draw, and makes room for the cut-outs.
    pub fn aim(
        &mut self,
        recorder: &mut Recorder,
        catalog: &Catalog,
        simulation: &Simulation,
        camera: &Camera,
    ) -> Result<()> {
        (self.options, self.route) = (self.wanted, Route::default());
        self.optics = Optics::new(camera, &self.target)?;
        self.optics.block.spread = (self.options.shading != Shading::Collapsed).into();
        let batches = [&mut self.cutouts, &mut self.blended];
        Batch::gather(batches, catalog, simulation, &self.options, &self.optics);

        let wanted = self.cutouts.records.max(self.blended.records);
        let usable = recorder.device.max_records(self.blended.has(OCCLUDING));
        if wanted > usable {
            return Err(Error::TooManyParticles { wanted, usable });
        }
        let slots = simulation.claimed_slots();
        self.trims |=
            is_worth_shrinking(slots * Pool::ELEMENT_BYTES, self.peak_slots * Pool::ELEMENT_BYTES);
        self.peak_slots = if self.trims { slots } else { self.peak_slots.max(slots) };
        let pool = &mut self.scratch.cutout_records;
        Scratch::fit_pool(recorder, pool, self.cutouts.records, self.trims)?;
        self.cutouts.variant.chunks = simulation.chunks().max(pool.chunks.len() as u32);
        Ok(())
    }

    /// Settles the route of the blended particles, given whether the scene's depth can be sampled.
    /// With a `calibration`, `auto` times its frames; without, it is the compute rasteriser.
    pub fn choose_route(
        &mut self,
        recorder: &Recorder,
        simulation: &Simulation,
        has_scene_depth: bool,
        calibration: Option<&mut Calibration>,
    ) {
        let device = recorder.device;
        let depth = if has_scene_depth { SCENE_DEPTH } else { 0 };
        let halved = if self.options.half_resolution { HALF_RESOLUTION } else { 0 };
        let quads = Route { features: depth, ..Route::quads(device, &self.blended) };
        let raster = self.raster(has_scene_depth);
        let compute = (raster != Raster::Quads).then(|| {
            let states = simulation.claimed_slots() * Pool::ELEMENT_BYTES;
            let spare = device.usable_bytes().saturating_sub(states);
            let (features, entries) = (depth | halved, self.entries_wanted());
            let camera = self.camera_for(features);
            Route::compute(device, &self.blended, (&self.target, &camera), features, entries, spare)
        });

        let frame = recorder.frame.index;
        self.feedback.begin(frame, self.blended.records);
        // Quads round the target at every layer, and the compute rasteriser once. Under many, a switch would show.
        let may_choose = raster == Raster::Auto
            && device.timestamp_bits > 0
            && self.feedback.layers() <= self.target.safe_layers();
        self.route = match (compute.flatten(), calibration) {
            (Some(compute), Some(calibration)) if may_choose => {
                let choice = self.feedback.choose(frame, calibration, self.context(depth));
                if choice.raster == Raster::Quads {
                    quads
                } else {
                    Route { probe: choice.probe, ..compute }
                }
            }
            (compute, _) => compute.unwrap_or(quads),
        };
    }

    /// Makes room for the route. If a step is still left to a view, this one takes it.
    pub fn make_room(&mut self, recorder: &mut Recorder, simulation: &Simulation) -> Result<()> {
        self.scratch.fit(recorder, &self.route.room, std::mem::take(&mut self.trims))?;
        let chunks = simulation.chunks().max(self.scratch.records.chunks.len() as u32);
        (self.blended.variant.chunks, self.blended.additive.variant.chunks) = (chunks, chunks);
        self.route.flags |= if simulation.round.can_coast { COASTING } else { 0 };
        if simulation.round.coasting.is_empty() {
            self.blended.jobs.iter_mut().for_each(|job| job.coasts = 0);
        }
        Ok(())
    }

    /// Clears all that the route's passes count in.
    pub fn clear_counts(&self, recorder: &Recorder) {
        let (scratch, room) = (&self.scratch, &self.route.room);
        scratch.blended.clear(recorder);
        if room.lists > 0 {
            recorder.zero(&scratch.lists.bins);
            recorder.zero(&scratch.lists.table);
        }
        if room.occluders > 0 {
            recorder.zero(&scratch.occluders);
        }
        if self.route.probe.is_some() {
            scratch.probe.clear(recorder);
        }
    }

    /// The control blocks of the cut-outs and of the blended particles, where there are any.
    pub fn controls(&self) -> [Option<&Buffer>; 2] {
        [(&self.cutouts, &self.scratch.cutouts), (&self.blended, &self.scratch.blended)]
            .map(|(batch, tally)| (batch.records > 0).then_some(&tally.control))
    }

    /// The option's rasteriser, unless only one can do what is asked.
    fn raster(&self, has_scene_depth: bool) -> Raster {
        let options = &self.options;
        let needs_hardware = (self.target.has_depth() && !has_scene_depth) || self.optics.oblique;
        let is_empty = self.blended.records == 0 || self.optics.pixels() == 0;
        match options.raster {
            _ if needs_hardware || is_empty => Raster::Quads,
            _ if options.exact_corners || options.shading != Shading::Normal => Raster::Quads,
            Raster::Auto if options.basis == Basis::Vertex => Raster::Quads,
            // Quads would blend with each other as encoded values, so that a switch would show.
            Raster::Auto if options.half_resolution || self.target.encode_srgb => Raster::Compute,
            raster => raster,
        }
    }

    /// Stands for all that a timing depends on, apart from its workload.
    fn context(&self, depth: u32) -> u64 {
        let Variant { features, modes, .. } = self.blended.variant;
        let Target { color, samples, .. } = self.target;
        let all = (
            features | depth,
            modes,
            color.as_raw(),
            samples.as_raw(),
            self.options.expansion as u32,
        );
        BuildHasherDefault::<DefaultHasher>::default().hash_one(all)
    }

    /// What tiles of the best size needed lately, or else a guess. Each is capped where coarser tiles
    /// would cost little more.
    fn entries_wanted(&self) -> u64 {
        let records = self.blended.records;
        let Some(needed) = self.feedback.entries(records) else {
            let most = (4 * records).max(1 << 21).min(256 * records);
            return self.blended.guess_entries(&self.optics).min(most);
        };
        let needed = needed.min((12 * records).max(1 << 23));
        if needed > self.scratch.entries(false) { needed + needed / 16 } else { needed }
    }

    /// The pixels in all the blended quads' boxes, likewise.
    pub fn pixels_expected(&self) -> u64 {
        let guess =
            || self.blended.guess_entries(&self.optics).saturating_mul(1 << (2 * FINEST_TILE));
        self.feedback.area(self.blended.records).unwrap_or_else(guess)
    }

    /// The camera on the pixels that are rasterised.
    pub fn raster_camera(&self) -> layout::View {
        self.camera_for(self.route.features)
    }

    fn camera_for(&self, features: u32) -> layout::View {
        /// Units in a light of 1, or in the brightest particle's if that is dimmer.
        const UNITS: f32 = 16384.0;
        let mut optics = self.optics;
        if features & HALF_RESOLUTION != 0 {
            optics.halve();
        }
        let bounds = optics.block.bounds;
        let size = (bounds.zw() - bounds.xy())
            .as_uvec2()
            .map(|edge| edge.next_multiple_of(1 << FINEST_TILE));
        let brightest = self.blended.additive.peak_light.clamp(1e-9, 1.0);
        layout::View {
            stride: size.x,
            // The staggered copy takes one more pair of rows.
            light_pixels: size.x * (size.y + 2),
            light_scale: UNITS / brightest.log2().ceil().exp2(),
            ..optics.block
        }
    }

    /// Forgets a frame that will never run, and returns the buffers that it left in no known state.
    pub fn start_afresh(&mut self, device: &Arc<Device>) -> Result<impl Send + use<>> {
        self.progress = Progress::NotBegun;
        self.feedback.forget_flights();
        Ok(std::mem::replace(&mut self.scratch, Scratch::new(device)?))
    }

    /// Sets all the state for a draw into this view.
    pub fn bind<'r, 'a>(
        &self,
        recorder: &'r mut Recorder<'a>,
        state: DrawState,
        variant: Variant,
        bindings: &Bindings,
    ) -> Result<&'r Recorder<'a>> {
        let encoding = if self.target.encode_srgb { ENCODE_SRGB } else { 0 };
        let variant = Variant { features: variant.features | encoding, ..variant };
        recorder.scene = self.scene;
        let recorder = recorder.graphics(state, self.target, variant, bindings)?;
        recorder.set_viewport(self.optics.viewport, self.optics.scissor);
        Ok(recorder)
    }
}
