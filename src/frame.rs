//! A frame, from top to bottom: the order of the passes, and the barriers between them.
//!
//! ```text
//! update        upload → (emit → (spawn → simulate) for each generation) for each round
//! begin_view    orient the cut-outs
//! draw_opaque   cut-outs → background
//! prepare       orient → sort                                      for quads
//!               wipe → orient → scatter → bin → sort → tiles       for the compute rasteriser
//! draw          quads or composite → foreground
//! ```
//!
//! The CPU chooses a view's route, and records only the passes that can have work on it. The GPU
//! gives them their sizes, so nothing is read back in order to draw.

use crate::{
    Camera, Raster, Result, SceneDepth, ViewId,
    api::Readback,
    gpu::{Hazard, Recorder},
    render::Optics,
    render::{Mark, Progress, View, composite, layers, quads, tiles},
    schedule::Simulation,
    simulate,
    world::{Fixtures, World},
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
        if !self.simulation.round.coasting.is_empty() {
            self.set_scene(recorder, &optics.block, None)?;
            simulate::catch_up(
                recorder,
                &mut self.simulation,
                &Fixtures::of(&self.fixtures)?.births,
            )?;
        }
        recorder.labelled("upload", |r| self.upload(r, seconds))?;

        let round = &mut self.simulation.round;
        round.can_coast = Simulation::can_coast(&self.catalog);
        // While passes are timed, each does only its own work.
        round.leaves_coasting = round.can_coast && !recorder.is_timed();
        let mut outcome = Ok(());
        while self.simulation.next_round(recorder, &self.catalog, optics.eye, &mut outcome) {
            self.set_scene(recorder, &optics.block, depth)?;
            let births = &Fixtures::of(&self.fixtures)?.births;
            simulate::round(
                recorder,
                &self.catalog,
                &mut self.simulation,
                births,
                depth.is_some(),
            )?;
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
        self.set_scene(recorder, &view.raster_camera(), None)?;
        view.scene = recorder.scene;

        if view.cutouts.records > 0 {
            view.scratch.cutouts.clear(recorder);
            recorder.barrier(Hazard::BetweenPasses);
            recorder.pass("orient", Some(id), |r| quads::orient_cutouts(r, view))?;
        }
        recorder.barrier(Hazard::BeforeDraws);
        view.progress = Progress::Begun;
        Ok(())
    }

    pub fn draw_opaque(&self, recorder: &mut Recorder, view: &View) -> Result<()> {
        if view.optics.pixels() == 0 {
            return Ok(());
        }
        if view.cutouts.records > 0 {
            let indices = &self.fixtures()?.indices;
            recorder.labelled("cut-outs", |r| quads::draw_cutouts(r, view, indices))?;
        }
        layers::record(recorder, view, &self.catalog, |effect| effect.background)
    }

    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        readback: &mut Readback,
        id: ViewId,
        view: &mut View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let calibration = self.learns.then_some(&mut self.calibration);
        view.choose_route(recorder, &self.simulation, depth.is_some(), calibration);
        self.set_scene(recorder, &view.raster_camera(), depth)?;
        view.scene = recorder.scene;

        view.feedback.mark(recorder, Mark::Preparing);
        // Another view may have just taken the particles' step.
        recorder.barrier(Hazard::BetweenPasses);
        if let Some(lit) = view.scratch.lit.take() {
            recorder.pass("wipe", Some(id), |r| tiles::wipe(r, view, lit))?;
        }
        view.make_room(recorder, &self.simulation)?;
        if view.blended.records > 0 {
            self.simulation.end_coasting();
            rasterise(recorder, id, view)?;
        }
        view.scratch.is_dirty = false;
        view.feedback.mark(recorder, Mark::Prepared);
        if let Some(stride) = view.route.probe {
            recorder.pass("probe", Some(id), |r| quads::orient_probe(r, view, stride))?;
        }

        recorder.barrier(Hazard::BetweenPasses);
        readback.request_view(recorder, id, view.route.raster, view.controls());
        recorder.barrier(Hazard::BeforeDraws);
        view.progress = Progress::Prepared;
        Ok(())
    }

    pub fn draw(&self, recorder: &mut Recorder, view: &mut View) -> Result<()> {
        if view.optics.pixels() == 0 {
            return Ok(());
        }
        let indices = &self.fixtures()?.indices;
        view.feedback.mark(recorder, Mark::Drawing);
        if view.route.raster == Raster::Compute {
            recorder.labelled("composite", |r| composite::record(r, view))?;
        } else if view.blended.records > 0 {
            recorder.labelled("quads", |r| quads::draw_blended(r, view, indices))?;
        }
        view.feedback.mark(recorder, Mark::Drawn);
        if view.route.probe.is_some() {
            recorder.labelled("probe", |r| quads::draw_probe(r, view, indices))?;
            view.feedback.mark(recorder, Mark::Probed);
        }
        layers::record(recorder, view, &self.catalog, |effect| effect.foreground)
    }
}

/// Takes a view's blended particles as far along its route as compute shaders can.
fn rasterise(recorder: &mut Recorder, id: ViewId, view: &mut View) -> Result<()> {
    let (id, route) = (Some(id), view.route);
    view.clear_counts(recorder);
    recorder.barrier(Hazard::BetweenPasses);

    if route.raster == Raster::Quads {
        recorder.pass("orient", id, |r| quads::orient_blended(r, view))?;
        if route.sorted {
            recorder.pass("sort", id, |r| quads::sort(r, view))?;
        }
        return Ok(());
    }
    if route.sorted {
        recorder.pass("orient", id, |r| tiles::orient(r, view))?;
    }
    if route.splats {
        recorder.pass("scatter", id, |r| tiles::splat(r, view))?;
    }
    recorder.pass("bin", id, |r| tiles::bin(r, view))?;
    if route.sorted {
        recorder.pass("sort", id, |r| tiles::sort(r, view))?;
    }
    recorder.pass("tiles", id, |r| tiles::draw(r, view))
}
