//! A frame, from top to bottom: the order of the passes, and the barriers between them.
//!
//! ```text
//! update        upload → (emit → (spawn → simulate) for each generation) for each round
//! begin_view    wipe → orient the cut-outs
//! draw_opaque   cut-outs → background
//! prepare       scatter → orient → sort → (bin → tiles) for each slice
//! draw          quads or composite → foreground
//! ```
//!
//! The CPU records every pass that a frame might need. `plan.comp` then gives each its indirect
//! arguments, which for most are empty.

use crate::{
    Camera, Raster, Result, SceneDepth, ViewId,
    camera::Optics,
    gpu::{Hazard, Recorder},
    layout::glsl::OCCLUDING,
    passes::{composite, layers, orient, quads, scatter, simulate, sort, tiles},
    stats::Readback,
    view::{Progress, View},
    world::World,
};

impl World {
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        readback: &mut Readback,
        seconds: f64,
        scene: Option<(Optics, SceneDepth)>,
    ) -> Result<()> {
        let (optics, depth) = scene.unzip();
        let optics = optics.unwrap_or_default();

        recorder.barrier(Hazard::DrawsStillReading);
        recorder.labelled("upload", |r| self.upload(r, seconds))?;

        let mut outcome = Ok(());
        while self.simulation.next_round(recorder, &self.catalog, optics.eye, &mut outcome) {
            self.bind_simulation(recorder, &optics.block, depth)?;
            simulate::record(recorder, &self.catalog, &mut self.simulation, depth.is_some())?;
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
        view.aim(recorder, &self.catalog, &self.simulation, camera)?;
        self.bind_view(recorder, view, None)?;

        if let Some(stride) = view.scratch.lit_stride.take() {
            recorder.pass("wipe", Some(id), |r| scatter::wipe(r, view, stride))?;
            // The wipe reads the last frame's control block, which is about to be cleared.
            recorder.barrier(Hazard::BetweenPasses);
        }
        recorder.zero(&view.scratch.control);
        recorder.barrier(Hazard::BetweenPasses);

        if !view.cutouts.jobs.is_empty() {
            recorder.pass("orient", Some(id), |r| orient::cutouts(r, view))?;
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
            recorder.labelled("cut-outs", |r| {
                quads::draw_cutouts(r, view, &self.fixtures()?.indices)
            })?;
        }
        layers::record(recorder, view, &self.catalog, |effect| effect.background)
    }

    pub fn prepare(
        &self,
        recorder: &mut Recorder,
        readback: &mut Readback,
        id: ViewId,
        view: &mut View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        // The cut-outs' draw reads the control block and the records, beside those written here.
        recorder.barrier(Hazard::DrawsStillReading);
        let jobs = view.choose_route(recorder, depth.is_some())?;
        self.bind_view(recorder, view, depth)?;

        if let Some(jobs) = &jobs {
            let (id, control) = (Some(id), &view.scratch.control);
            if view.route.scatters {
                recorder.pass("scatter", id, |r| scatter::record(r, view, jobs))?;
            }
            recorder.pass("orient", id, |r| orient::blended(r, view, jobs))?;
            if view.blended.has(OCCLUDING) {
                recorder.pass("sort", id, |r| sort::by_depth(r, control, &view.route.slice))?;
            }
            for slice in view.route.slices() {
                recorder.pass("bin", id, |r| {
                    tiles::bin(r, view, &slice)?;
                    sort::by_tile(r, control, &slice)
                })?;
                recorder.pass("tiles", id, |r| tiles::draw(r, view, &slice))?;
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
        if view.blended.records > 0 {
            if view.route.raster != Raster::Compute {
                recorder.labelled("quads", |r| {
                    quads::draw_blended(r, view, &self.fixtures()?.indices)
                })?;
            }
            if view.route.raster != Raster::Quads {
                recorder.labelled("composite", |r| composite::record(r, view))?;
            }
        }
        layers::record(recorder, view, &self.catalog, |effect| effect.foreground)
    }
}
