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
    Basis, Error, Expansion, Raster, Result, Target, ViewOptions,
    camera::Optics,
    gpu::{Device, Program, Recorder, Variant},
    layout::{Slice, glsl::*},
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

    /// Settles what the CPU can of the route, given whether the scene's depth can be sampled.
    pub fn choose_route(&mut self, device: &Device, has_scene_depth: bool) {
        let raster = self.options.effective_raster(has_scene_depth || !self.target.has_depth());
        let computes = raster != Raster::Quads;
        let halves = computes && self.options.half_resolution;
        if computes {
            self.blended.variant.features &= !VERTEX_BASIS;
        }
        // The GPU decides whether to scatter, but a few particles are not worth the buffers.
        let each = u64::from(device.tuning.pixels_per_scattered_particle);
        let scatters = computes
            && !halves
            && !self.blended.has(OCCLUDING)
            && self.blended.records * each >= u64::from(self.optics.pixels() / 8).max(1)
            && Scratch::can_scatter(device, &self.optics.block);
        let features = if has_scene_depth { SCENE_DEPTH } else { 0 }
            | if halves { HALF_RESOLUTION } else { 0 };
        self.route = Route { raster, scatters, features, slice: Slice::default() };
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
