//! A frame, from top to bottom: the order of the passes, and the barriers between them.
//!
//! ```text
//! update        uploads → (emit → simulate → spawn) for each round
//! begin_view    wipe → orient the cut-outs
//! draw_opaque   cut-outs → background
//! prepare       scatter → orient → plan → sort → (bin → tiles) for each slice
//! draw          quads, or composite → foreground
//! ```

use std::sync::Arc;

use ash::vk::{self, PipelineBindPoint};
use glam::UVec2;

use crate::{
    Camera, Error, Raster, Result, SceneDepth, Shading, ViewId,
    camera::Optics,
    catalog::Catalog,
    gpu::{Binding, Buffer, Device, Hazard, Image, Recorder, Variant},
    layout::{self, Slice, glsl::*},
    passes::{self, composite, layers, orient, quads, scatter, simulate, sort, tiles},
    simulation::Simulation,
    stats::Readback,
    view::{Batch, Progress, View, layer_image},
};

/// What all views share.
pub struct World {
    pub catalog: Catalog,
    pub simulation: Simulation,
    /// Made by the first update, since making them takes commands.
    pub fixtures: Option<Fixtures>,
}

pub struct Fixtures {
    indices: Buffer,
    /// Counts the births at sub-emitters.
    births: Buffer,
    /// Fills the bindings of images that a frame does not have.
    blank: Image,
}

impl Fixtures {
    fn new(device: &Arc<Device>, recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            indices: quads::index_buffer(device, recorder)?,
            births: Buffer::on_device(device, "motes births", 0, vk::Format::UNDEFINED)?,
            blank: layer_image(recorder, "motes blank", UVec2::ONE)?,
        })
    }
}

impl World {
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        readback: &mut Readback,
        seconds: f64,
        scene: Option<(Optics, SceneDepth)>,
    ) -> Result<()> {
        recorder.barrier(Hazard::DrawsStillReading);
        if self.fixtures.is_none() {
            self.fixtures = Some(Fixtures::new(recorder.device, recorder)?);
        }
        recorder.labelled("upload", |recorder| {
            recorder.zero(&self.fixtures()?.births);
            self.catalog.upload(recorder)?;
            self.simulation.begin_update(recorder, seconds)
        })?;

        let all = self
            .catalog
            .effects
            .values()
            .flat_map(|effect| &effect.motion_features)
            .fold(0, |all, one| all | one);
        let features = if scene.is_some() { all } else { all & !SCENE_DEPTH };
        let optics = scene.map(|(optics, _)| optics).unwrap_or_default();
        let mut outcome = Ok(());
        while self.simulation.next_round(recorder, &self.catalog, optics.eye, &mut outcome) {
            let births = [(BIND_CONTROL, Binding::Buffer(&self.fixtures()?.births))];
            self.bind(recorder, &optics.block, scene.map(|(_, depth)| depth), &births)?;
            let variant =
                Variant { features, chunks: self.simulation.chunks(), ..Variant::default() };
            simulate::record(recorder, &mut self.simulation.round, variant)?;
        }

        recorder.barrier(Hazard::BetweenPasses);
        let round = &self.simulation.round;
        readback.request_births(recorder, &self.fixtures()?.births, round.born, round.dropped);
        outcome
    }

    pub fn begin_view(
        &self,
        recorder: &mut Recorder,
        id: ViewId,
        view: &mut View,
        camera: &Camera,
    ) -> Result<()> {
        view.options = view.wanted;
        view.optics = Optics::new(camera, &view.target)?;
        view.optics.block.first_cell = self.catalog.first_cell;
        view.optics.block.spread = (view.options.shading != Shading::Collapsed).into();
        Batch::gather(
            [&mut view.cutouts, &mut view.blended],
            &self.catalog,
            &self.simulation,
            &view.options,
            &view.optics,
        );

        let wanted = view.cutouts.records + view.blended.records;
        let usable = recorder.device.max_records(view.blended.has(OCCLUDING));
        if wanted > usable {
            return Err(Error::TooManyParticles { wanted, usable });
        }
        view.scratch.records.reserve(recorder, wanted, false)?;
        let chunks = self.simulation.chunks().max(view.scratch.records.chunks.len() as u32);
        (view.cutouts.variant.chunks, view.blended.variant.chunks) = (chunks, chunks);
        view.set = self.bind_view(recorder, view, &view.optics, None)?;

        if let Some(stride) = view.scratch.lit_stride.take() {
            recorder.pass("wipe", Some(id), |recorder| {
                scatter::wipe(recorder, &view.scratch.control, stride)
            })?;
            recorder.barrier(Hazard::BetweenPasses);
        }
        recorder.zero(&view.scratch.control);
        recorder.barrier(Hazard::BetweenPasses);

        if !view.cutouts.jobs.is_empty() {
            recorder.pass("orient", Some(id), |recorder| {
                let jobs = view.cutouts.jobs.upload(recorder, 1)?;
                orient::record(recorder, &jobs, view.cutouts.variant)?;
                let planning = Variant {
                    modes: view.options.expansion as u32,
                    ..Variant::stage(PLAN_CUTOUTS)
                };
                passes::plan(
                    recorder,
                    planning,
                    &Slice { records: view.cutouts.records as u32, ..Slice::default() },
                )
            })?;
        }
        recorder.barrier(Hazard::BeforeDraws);
        view.progress = Progress::Begun;
        Ok(())
    }

    pub fn draw_opaque(&self, recorder: &mut Recorder, view: &View) -> Result<()> {
        if view.optics.pixels() == 0 {
            return Ok(());
        }
        if !view.cutouts.jobs.is_empty() {
            recorder.labelled("cut-outs", |recorder| {
                quads::draw_cutouts(recorder, view, &self.fixtures()?.indices)
            })?;
        }
        let effect = view.options.layers.and_then(|id| self.catalog.effects.get(id));
        match effect.and_then(|effect| Some((effect, effect.background.as_ref()?))) {
            Some((effect, layer)) => layers::record(recorder, view, effect, layer),
            None => Ok(()),
        }
    }

    pub fn prepare(
        &self,
        recorder: &mut Recorder,
        readback: &mut Readback,
        id: ViewId,
        view: &mut View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        view.choose_route(recorder.device, depth.is_some());
        let (raster, scatters, sorted) =
            (view.route.raster, view.route.scatters, view.blended.has(OCCLUDING));
        let records = view.blended.records as u32;
        let tiled = raster != Raster::Quads && records > 0;
        let mut optics = view.optics;
        if view.route.features & HALF_RESOLUTION != 0 {
            optics.halve();
        }

        // The cut-outs' draw reads the control block and the records, beside those written here.
        recorder.barrier(Hazard::DrawsStillReading);
        let jobs = (records > 0).then(|| view.blended.jobs.upload(recorder, 1)).transpose()?;
        let grid = jobs.as_ref().map_or([0; 2], |jobs| jobs.grid(recorder.device));
        let slice = view.scratch.reserve(recorder, &view.blended, tiled, grid)?;
        let slice =
            Slice { first_record: view.blended.first_record, raster: raster as u32, ..slice };
        view.route.slice = slice;
        if tiled {
            view.scratch.reserve_layer(recorder, &optics.block)?;
        }
        if scatters {
            view.scratch.reserve_light(recorder, &optics.block)?;
            recorder.barrier(Hazard::BetweenPasses);
        }
        view.set = self.bind_view(recorder, view, &optics, depth)?;

        if let Some(jobs) = jobs {
            let (id, control, shading) =
                (Some(id), &view.scratch.control, view.blended.with(view.route.features));
            if scatters {
                recorder.pass("scatter", id, |recorder| {
                    scatter::record(recorder, &jobs, shading, control, &slice)
                })?;
            }
            recorder.pass("orient", id, |recorder| {
                if scatters {
                    orient::record_rest(recorder, &jobs, view.blended.variant, control, &slice)?;
                } else {
                    orient::record(recorder, &jobs, view.blended.variant)?;
                }
                let features = shading.features & OCCLUDING
                    | if view.draws_triangles() { POINTS_ONLY } else { 0 };
                let planning = Variant {
                    features,
                    modes: view.options.expansion as u32,
                    ..Variant::stage(PLAN_FRAME)
                };
                passes::plan(recorder, planning, &slice)
            })?;
            if sorted {
                recorder.pass("sort", id, |recorder| {
                    sort::record(recorder, control, [0, records], 32)
                })?;
            }
            for start in (0..records).step_by(slice.capacity.max(1) as usize).filter(|_| tiled) {
                let slice = Slice { start, ..slice };
                recorder.pass("bin", id, |recorder| {
                    tiles::bin(recorder, control, &slice, shading)?;
                    let sides = [slice.entries, slice.entries + slice.max_entries];
                    sort::record(recorder, control, sides, 2 * recorder.device.tuning.digit_bits)
                })?;
                recorder.pass("tiles", id, |recorder| {
                    tiles::draw(recorder, control, &slice, shading)
                })?;
            }
        }
        readback.request_view(recorder, id, &view.scratch.control);
        recorder.barrier(Hazard::BeforeDraws);
        view.progress = Progress::Prepared;
        Ok(())
    }

    pub fn draw(&self, recorder: &mut Recorder, view: &View) -> Result<()> {
        if view.optics.pixels() == 0 {
            return Ok(());
        }
        let route = &view.route;
        // plan.comp has left arguments for only one of these two.
        if route.slice.records > 0 && route.raster != Raster::Compute {
            recorder.labelled("quads", |recorder| {
                quads::draw_blended(recorder, view, &self.fixtures()?.indices)
            })?;
        }
        if route.slice.records > 0 && route.raster != Raster::Quads {
            recorder.labelled("composite", |recorder| {
                if route.scatters {
                    composite::record(recorder, view, FROM_POINTS)?;
                }
                composite::record(recorder, view, FROM_TILES)
            })?;
        }
        let effect = view.options.layers.and_then(|id| self.catalog.effects.get(id));
        match effect.and_then(|effect| Some((effect, effect.foreground.as_ref()?))) {
            Some((effect, layer)) => layers::record(recorder, view, effect, layer),
            None => Ok(()),
        }
    }

    fn fixtures(&self) -> Result<&Fixtures> {
        self.fixtures
            .as_ref()
            .ok_or_else(|| Error::Invalid("a frame must start with `update`".into()))
    }

    fn bind_view(
        &self,
        recorder: &mut Recorder,
        view: &View,
        optics: &Optics,
        depth: Option<SceneDepth>,
    ) -> Result<vk::DescriptorSet> {
        self.bind(recorder, &optics.block, depth, &view.scratch.bindings(&self.fixtures()?.blank))
    }

    /// Makes a descriptor set of all that is shared, and `more`, and binds it for compute.
    fn bind(
        &self,
        recorder: &mut Recorder,
        camera: &layout::View,
        depth: Option<SceneDepth>,
        more: &[(u32, Binding)],
    ) -> Result<vk::DescriptorSet> {
        let depth = depth.unwrap_or(SceneDepth {
            view: self.fixtures()?.blank.view,
            layout: vk::ImageLayout::GENERAL,
        });
        let scene = [
            (BIND_VIEW, Binding::Range(recorder.frame.upload(bytemuck::bytes_of(camera))?)),
            (BIND_DEPTH, Binding::Image(depth.view, depth.layout)),
        ];
        let set = recorder
            .set(0, &[&scene, &self.catalog.bindings(), &self.simulation.bindings(), more])?;
        recorder.bind_set(PipelineBindPoint::COMPUTE, 0, set);
        Ok(set)
    }
}
