//! One view of the simulation: its options, its buffers, and how far this frame has taken it.

use std::sync::Arc;

use ash::vk;
use glam::{Vec2, Vec4Swizzles};

use super::{
    Camera, Expansion, Optics, Raster, Shading, ViewOptions,
    feedback::Feedback,
    gather::Batches,
    job::ViewJobs,
    meshes::MeshScratch,
    motion::Motion,
    room::{Room, most_records},
    route::{Route, Setup, Takes},
    scene::Scene,
    scratch::Scratch,
};
use crate::{
    error::{Error, Result, require},
    gpu::{Buffer, Device, Hooking, HostSet, Pool, Recorder, Target},
    layout::{self, glsl::*, is_worth_shrinking},
    schedule::{Detail, Frustum, Seen},
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Progress {
    NotBegun,
    Begun,
    Prepared,
}

/// What a shadow map's frame has beside its light's camera.
#[derive(Clone, Copy)]
pub struct Casting {
    pub viewer: Optics,
    /// The constant factor and the slope's.
    pub bias: [f32; 2],
}

pub struct View {
    /// The options for the next frame.
    pub wanted: ViewOptions,
    /// Likewise the host's shading hook, and its descriptors.
    pub wanted_hook: Option<Hooking>,
    pub wanted_set: HostSet,
    /// In pixels, of its next camera.
    pub jitter: Vec2,
    pub detail: Detail,
    pub scratch: Scratch,
    /// Whether the next frame gives up the scratch space that it has no use for.
    pub trims: bool,
    /// The most slots that the simulation has held since the last that did.
    peak_slots: u64,
    pub feedback: Feedback,

    // The rest describes the frame that is being recorded.
    pub progress: Progress,
    pub setup: Setup,
    pub optics: Optics,
    pub casting: Option<Casting>,
    pub seen: Seen,
    pub batches: Batches,
    pub cutout_route: Route,
    pub route: Route,
    pub room: Room,
    /// Beside the compute rasteriser, every so manyth particle is drawn as a quad, unseen, for `auto`.
    pub probe: Option<(u32, Route)>,
    pub sample: ViewJobs,
    pub scene: vk::DescriptorSet,
    pub host_set: HostSet,
}

impl View {
    pub fn new(
        device: &Arc<Device>,
        frames: usize,
        [opaque, target]: [Target; 2],
        options: ViewOptions,
    ) -> Result<Self> {
        Self::check(device, &options)?;
        let (opaque, mut target) = (opaque.checked(device)?, target.checked(device)?);
        require(
            !target.has_depth() || opaque.reversed_depth == target.reversed_depth,
            "the two targets of a view must agree on `reversed_depth`",
        )?;
        target.reversed_depth = opaque.reversed_depth;
        let setup = Setup { target, opaque, options, slanted: false, hook: None };
        Ok(Self {
            wanted: options,
            wanted_hook: None,
            wanted_set: HostSet::default(),
            jitter: Vec2::ZERO,
            detail: Detail::default(),
            scratch: Scratch::new(device)?,
            trims: false,
            peak_slots: 0,
            feedback: Feedback::new(device, frames)?,
            progress: Progress::NotBegun,
            setup,
            optics: Optics::default(),
            casting: None,
            seen: Seen::new(),
            batches: Batches::default(),
            cutout_route: Route::cutouts(setup),
            route: Route::quads(setup, Takes::empty()),
            room: Room::default(),
            probe: None,
            sample: ViewJobs::default(),
            scene: vk::DescriptorSet::null(),
            host_set: HostSet::default(),
        })
    }

    pub fn check(device: &Device, options: &ViewOptions) -> Result<()> {
        if options.expansion == Expansion::Mesh && device.mesh.is_none() {
            let message = "mesh shaders are not enabled on this device: choose another expansion";
            return Err(Error::Unsupported(message.into()));
        }
        Ok(())
    }

    /// That of the next frame, if its camera is like the last.
    pub fn next_setup(&self) -> Setup {
        Setup { options: self.wanted, hook: self.wanted_hook, ..self.setup }
    }

    /// Takes this frame's camera, and returns what that can see.
    pub fn aim(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<Frustum> {
        let has_set = self.wanted_set.raw != vk::DescriptorSet::null();
        require(
            has_set || !self.wanted_hook.is_some_and(|hook| hook.needs_set()),
            "this view's shading hook has descriptors: call `bind_shading_set` first",
        )?;
        (self.host_set, recorder.host_set) = (self.wanted_set, self.wanted_set);
        let optics = Optics::new(camera, &[self.setup.opaque, self.setup.target])?;
        self.optics = self.casting.map_or(optics, |it| optics.facing(&it.viewer));
        self.setup = Setup { slanted: self.optics.slanted, ..self.next_setup() };
        self.route = Route::quads(self.setup, Takes::empty());
        self.optics.block.spread = (self.setup.options.shading != Shading::Collapsed).into();
        [self.optics.block.first_light, self.optics.block.lights] =
            scene.simulation.schedule.lights.list;
        let (viewer, takes_blended) = (self.optics.eye, self.setup.blends());
        Ok(Frustum { viewer, takes_blended, ..optics.frustum(self.detail) })
    }

    /// Lists what there is to draw of the instances that it has seen, and makes room for the cut-outs.
    pub fn gather(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<()> {
        let slots = scene.simulation.schedule.slots.arena.claimed();
        self.trims |=
            is_worth_shrinking(slots * Pool::ELEMENT_BYTES, self.peak_slots * Pool::ELEMENT_BYTES);
        self.peak_slots = if self.trims { slots } else { self.peak_slots.max(slots) };
        if self.trims {
            self.batches.forget_materials();
            self.sample = ViewJobs::default();
        }
        let crowd = recorder.device.tuning.specialised_particles;
        if Route::cutouts(self.setup).takes(Takes::MOTION) {
            let motion = self.batches.motion.get_or_insert_default();
            motion.begin(&self.optics, self.jitter, self.trims);
        } else if let Some(unused) = self.batches.motion.take() {
            recorder.frame.retire(unused);
        }
        self.batches.gather((scene, &self.seen), &self.setup, &self.optics, crowd.into());

        for batch in [&self.batches.cutouts, &self.batches.blended] {
            let (wanted, elements) = (batch.records, batch.pool_elements(Raster::Quads));
            let most = Pool::limit(recorder.device).min(batch.most_elements());
            let in_pool = most / elements.div_ceil(wanted.max(1)).max(1);
            let usable = most_records(recorder.device, batch.is_sorted).min(in_pool);
            if wanted > usable {
                return Err(Error::TooManyParticles { wanted, usable });
            }
        }
        let (cutouts, pool) = (&mut self.batches.cutouts, &mut self.scratch.cutout_records);
        pool.fit(recorder, cutouts.pool_elements(Raster::Quads), self.trims)?;
        cutouts.lay_out(Raster::Quads);
        if let Some(motion) = &mut self.batches.motion {
            motion.fit(
                recorder,
                [&*cutouts, &self.batches.blended].map(|it| it.elements(Raster::Quads)),
            )?;
        }
        let chunks = scene.simulation.chunks().max(pool.chunks.len() as u32);
        let meshes = &mut self.scratch.meshes;
        MeshScratch::fit(meshes, recorder, &mut self.batches.meshes, self.trims)?;
        let chunks = chunks.max(meshes.as_ref().map_or(0, |it| it.records.chunks.len() as u32));
        self.cutout_route = Route { chunks, ..Route::cutouts(self.setup) };
        // One that blends nothing need never be prepared, and has no more to trim.
        self.trims &= self.setup.blends();
        Ok(())
    }

    /// Whether it has cut-outs or meshes, which are counted together.
    pub fn has_early_work(&self) -> bool {
        self.batches.cutouts.records > 0 || !self.batches.meshes.is_empty()
    }

    /// The control blocks of those and of the blended particles, where there are any.
    pub fn controls(&self) -> [Option<&Buffer>; 2] {
        [
            (self.has_early_work(), &self.scratch.cutouts),
            (self.batches.blended.records > 0, &self.scratch.blended),
        ]
        .map(|(has_any, tally)| has_any.then_some(&tally.control))
    }

    /// The camera on the pixels that are rasterised.
    pub fn raster_camera(&self) -> layout::View {
        self.camera(self.route.takes(Takes::HALF_RESOLUTION))
    }

    pub(super) fn camera(&self, is_halved: bool) -> layout::View {
        /// Units in a light of 1, or in the brightest particle's if that is dimmer.
        const UNITS: f32 = 16384.0;
        let mut optics = self.optics;
        if is_halved {
            optics.halve();
        }
        let bounds = optics.block.bounds;
        let size = (bounds.zw() - bounds.xy())
            .as_uvec2()
            .map(|edge| edge.next_multiple_of(1 << FINEST_TILE));
        let brightest = self.batches.blended.peak_light.clamp(1e-9, 1.0);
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
        if std::mem::replace(&mut self.progress, Progress::NotBegun) != Progress::NotBegun {
            self.batches.motion.iter_mut().for_each(Motion::forget);
        }
        self.feedback.forget_flights();
        Ok(std::mem::replace(&mut self.scratch, Scratch::new(device)?))
    }

    /// Sets the state that all draws into this view share. Returns whether it has any pixels.
    pub fn begin_draws(&self, recorder: &mut Recorder) -> bool {
        let has_pixels = self.optics.pixels() > 0;
        if has_pixels {
            (recorder.scene, recorder.host_set) = (self.scene, self.host_set);
            recorder.set_viewport(self.optics.viewport, self.optics.scissor);
            if self.setup.opaque.is_depth_only() {
                recorder.set_depth_bias(self.casting.map_or([0.0; 2], |it| it.bias));
            }
        }
        has_pixels
    }
}
