//! One view of the simulation: its options, its buffers, and how far this frame has taken it.

mod batch;
mod scratch;

use std::sync::Arc;

use ash::vk;

pub use self::{
    batch::Batch,
    scratch::{Scratch, layer_image},
};
use crate::{
    Basis, Camera, Error, Expansion, Raster, Result, Shading, Target, ViewOptions,
    camera::Optics,
    catalog::Catalog,
    gpu::{Device, Launch, Program, Recorder, Variant},
    layout::{self, Slice, glsl::*},
    simulation::Simulation,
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

    // The rest describes the frame that is being recorded.
    pub progress: Progress,
    pub options: ViewOptions,
    pub optics: Optics,
    pub cutouts: Batch,
    pub blended: Batch,
    pub route: Route,
    pub set: vk::DescriptorSet,
}

/// The ways by which the blended particles may reach the target. The GPU picks among them.
#[derive(Clone, Copy, Default)]
pub struct Route {
    pub raster: Raster,
    pub scatters: bool,
    /// `SCENE_DEPTH` and `HALF_RESOLUTION`, where they apply.
    pub features: u32,
    pub slice: Slice,
}

impl Route {
    /// The slices that the tile rasteriser may have to draw, from front to back.
    pub fn slices(&self) -> impl Iterator<Item = Slice> {
        let slice = self.slice;
        let tiled = if self.raster == Raster::Quads { 0 } else { slice.records };
        (0..tiled)
            .step_by(slice.capacity.max(1) as usize)
            .map(move |start| Slice { start, ..slice })
    }
}

impl View {
    pub fn new(device: &Arc<Device>, target: Target, options: ViewOptions) -> Result<Self> {
        Self::check(device, &options)?;
        Ok(Self {
            target,
            wanted: options,
            scratch: Scratch::new(device)?,
            progress: Progress::NotBegun,
            options,
            optics: Optics::default(),
            cutouts: Batch::default(),
            blended: Batch::default(),
            route: Route::default(),
            set: vk::DescriptorSet::null(),
        })
    }

    pub fn check(device: &Device, options: &ViewOptions) -> Result<()> {
        if options.expansion == Expansion::Mesh && device.mesh.is_none() {
            let message = "mesh shaders are not enabled on this device: choose another expansion";
            return Err(Error::Unsupported(message.into()));
        }
        Ok(())
    }

    /// Takes this frame's camera, lists what there is to draw, and makes room for its records.
    pub fn aim(
        &mut self,
        recorder: &mut Recorder,
        catalog: &Catalog,
        simulation: &Simulation,
        camera: &Camera,
    ) -> Result<()> {
        (self.options, self.route) = (self.wanted, Route::default());
        self.optics = Optics::new(camera, &self.target)?;
        self.optics.block.first_cell = catalog.first_cell;
        self.optics.block.spread = (self.options.shading != Shading::Collapsed).into();
        Batch::gather(
            [&mut self.cutouts, &mut self.blended],
            catalog,
            simulation,
            &self.options,
            &self.optics,
        );

        let wanted = self.cutouts.records + self.blended.records;
        let usable = recorder.device.max_records(self.blended.has(OCCLUDING));
        if wanted > usable {
            return Err(Error::TooManyParticles { wanted, usable });
        }
        self.scratch.records.reserve(recorder, wanted, false)?;
        let chunks = simulation.chunks().max(self.scratch.records.chunks.len() as u32);
        (self.cutouts.variant.chunks, self.blended.variant.chunks) = (chunks, chunks);
        Ok(())
    }

    /// Settles what the CPU can of the route, given whether the scene's depth can be sampled, and
    /// makes room for it. Returns the blended particles' jobs, if there are any.
    pub fn choose_route(
        &mut self,
        recorder: &mut Recorder,
        has_scene_depth: bool,
    ) -> Result<Option<Launch>> {
        if self.blended.records == 0 {
            return Ok(None);
        }
        let device = recorder.device;
        let raster = self.raster(has_scene_depth);
        let computes = raster != Raster::Quads;
        let halves = computes && self.options.half_resolution;
        // The GPU decides whether to scatter, but a few particles are not worth the buffers.
        let each = u64::from(device.tuning.pixels_per_scattered_particle);
        let scatters = computes
            && !halves
            && !self.blended.has(OCCLUDING)
            && self.blended.records * each >= u64::from(self.optics.pixels() / 8).max(1)
            && Scratch::can_scatter(device, &self.optics.block);
        let features = if has_scene_depth { SCENE_DEPTH } else { 0 }
            | if halves { HALF_RESOLUTION } else { 0 };

        let jobs = self.blended.jobs.upload(recorder, 1)?;
        let slice = self.scratch.reserve(recorder, &self.blended, computes, jobs.grid(device))?;
        self.route =
            Route { raster, scatters, features, slice: Slice { raster: raster as u32, ..slice } };
        if computes {
            self.blended.variant.features &= !VERTEX_BASIS;
            self.scratch.reserve_layer(recorder, &self.raster_camera())?;
        }
        if scatters {
            self.scratch.reserve_light(recorder, &self.optics.block)?;
        }
        Ok(Some(jobs))
    }

    fn raster(&self, has_scene_depth: bool) -> Raster {
        let options = &self.options;
        let needs_hardware = (self.target.has_depth() && !has_scene_depth) || self.optics.oblique;
        match options.raster {
            _ if needs_hardware || options.exact_corners || options.shading != Shading::Normal => {
                Raster::Quads
            }
            Raster::Auto if options.basis == Basis::Vertex => Raster::Quads,
            // Quads would blend with each other as encoded values, so that a switch would show.
            Raster::Auto if options.half_resolution || self.target.encode_srgb => Raster::Compute,
            raster => raster,
        }
    }

    /// The camera on the pixels that are rasterised.
    pub fn raster_camera(&self) -> layout::View {
        let mut optics = self.optics;
        if self.route.features & HALF_RESOLUTION != 0 {
            optics.halve();
        }
        optics.block
    }

    /// The variant in which the compute rasteriser shades the blended particles.
    pub fn shading(&self) -> Variant {
        self.blended.with(self.route.features)
    }

    /// Whether a frame that has only points may draw each as one triangle.
    pub fn draws_triangles(&self) -> bool {
        let options = &self.options;
        options.expansion == Expansion::Trimmed
            && options.basis == Basis::Compute
            && !self.blended.has(EXACT_CORNERS | OUTLINE)
    }

    /// Sets all the state for a draw into this view.
    pub fn bind(&self, recorder: &mut Recorder, program: Program, variant: Variant) -> Result<()> {
        let encoding = if self.target.encode_srgb { ENCODE_SRGB } else { 0 };
        recorder.graphics(
            program,
            self.target,
            Variant { features: variant.features | encoding, ..variant },
        )?;
        recorder.bind_set(vk::PipelineBindPoint::GRAPHICS, 0, self.set);
        recorder.set_viewport(self.optics.viewport, self.optics.scissor);
        Ok(())
    }
}
