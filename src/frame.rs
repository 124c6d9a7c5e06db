//! A frame, from top to bottom: the order of the passes, and what each reads and writes.
//!
//! ```text
//! update          rounds for the sleepers that are steered or nearly in view →
//!                 upload → (emit → (spawn → simulate) for each generation) for each round → photometer
//! begin_view      rounds for the sleepers in view → cull the meshes → orient the cut-outs → motion
//! draw_opaque     meshes → cut-outs → background
//! prepare         orient → sort                                      for quads
//!                 wipe → orient → scatter → bin → sort → tiles       for the compute rasteriser
//! draw_distorted  the scene, through the offsets that another view has drawn
//! draw            quads or composite → additive meshes → reactive mask → foreground
//! ```
//!
//! The CPU chooses a view's route, and records only the passes that can have work on it. The GPU
//! gives them their sizes, so nothing is read back in order to draw.

use crate::{
    error::Result,
    gpu::{Hazard, Recorder, SceneDepth},
    layout::{
        Lit,
        glsl::{COUNTING, MARKING},
    },
    render::{
        Camera, Distorted, Layer, Layers, Mark, Optics, Progress, Raster, Route, Scene, Shading,
        Takes, View,
        auto::Calibration,
        composite, distortion, meshes,
        photometer::Photometer,
        quads::{self, Records},
        reactive,
        tiles::{self, Listed, Stamps},
    },
    simulate::EventLog,
};

pub fn update(
    recorder: &mut Recorder,
    scene: &mut Scene,
    seconds: f64,
    lent: Option<(Optics, SceneDepth)>,
    (events, photometer): (&mut EventLog, &mut Photometer),
) -> Result<()> {
    recorder.barrier(Hazard::DrawsStillReading);
    // Both go by the tables that the upload is about to replace.
    coast(recorder, scene)?;
    scene.simulation.schedule.wake_early();
    wake(recorder, scene, events)?;
    recorder.labelled("upload", |r| scene.upload(r, seconds))?;

    // While passes are timed, each does only its own work.
    scene.simulation.schedule.round.leaves_coasting = scene.is_uploaded() && !recorder.is_timed();
    simulate(recorder, scene, lent, events)?;
    events.reporters.clear();
    events.reporters.append(&mut scene.simulation.schedule.round.reporters.list);
    if photometer.gather(scene, &recorder.device.tuning) {
        scene.bind(recorder, &Optics::default().block, None)?;
        recorder.pass("photometer", |r| photometer.record(r, scene.simulation.chunks()))?;
    }
    Ok(())
}

fn simulate(
    recorder: &mut Recorder,
    scene: &mut Scene,
    lent: Option<(Optics, SceneDepth)>,
    events: &EventLog,
) -> Result<()> {
    let (optics, depth) = lent.unzip();
    let (eye, optics) = (optics.map(|it| it.eye), optics.unwrap_or_default());
    while scene.simulation.plan_round(recorder, eye) {
        scene.bind(recorder, &optics.block, depth)?;
        scene.simulation.run_round(recorder, eye, events)?;
    }
    Ok(())
}

/// Takes the step that was left to a view, if none has.
fn coast(recorder: &mut Recorder, scene: &mut Scene) -> Result<()> {
    if !scene.simulation.schedule.round.coasting.is_empty() {
        scene.bind(recorder, &Optics::default().block, None)?;
        scene.simulation.coast(recorder)?;
    }
    Ok(())
}

/// Has the sleepers that are waking catch up. No view saw them, so they have hit nothing in its depth.
fn wake(recorder: &mut Recorder, scene: &mut Scene, events: &EventLog) -> Result<()> {
    if scene.simulation.schedule.has_waking() {
        recorder.barrier(Hazard::DrawsStillReading);
        scene.simulation.fit_sleepers(recorder)?;
        simulate(recorder, scene, None, events)?;
        // What follows reads their states, or moves them.
        recorder.barrier(Hazard::BetweenPasses);
    }
    Ok(())
}

/// Returns whether it has woken any instance.
pub fn begin_view(
    recorder: &mut Recorder,
    scene: &mut Scene,
    view: &mut View,
    camera: &Camera,
    events: &EventLog,
) -> Result<bool> {
    let frustum = view.aim(recorder, scene, camera)?;
    let schedule = &mut scene.simulation.schedule;
    let must_coast = schedule.survey(frustum, &mut view.seen);
    let wakes = schedule.has_waking();
    wake(recorder, scene, events)?;
    if must_coast {
        coast(recorder, scene)?;
    }
    view.gather(recorder, scene)?;
    scene.bind(recorder, &view.raster_camera(), None)?;
    view.scene = recorder.scene;

    if view.has_early_work() {
        let (batch, records) = (&mut view.batches.cutouts, view.scratch.cutout_records());
        records.tally.clear(recorder);
        recorder.barrier(Hazard::BetweenPasses);
        if let Some(scratch) =
            view.scratch.meshes.as_ref().filter(|_| !view.batches.meshes.is_empty())
        {
            let (route, lists) = (&view.cutout_route, &mut view.batches.meshes);
            recorder.pass("cull", |r| meshes::cull(r, route, lists, scratch, records.tally))?;
        }
        let jobs = (&mut batch.jobs, batch.records as u32);
        recorder.pass("orient", |r| quads::orient(r, &view.cutout_route, jobs, records, false))?;
        if let Some(motion) = &mut view.batches.motion {
            recorder
                .pass("motion", |r| motion.record(r, &view.cutout_route, &view.scratch, false))?;
        }
    }
    recorder.barrier(Hazard::BeforeDraws);
    view.progress = Progress::Begun;
    Ok(wakes)
}

pub fn draw_opaque(recorder: &mut Recorder, scene: &Scene, view: &View) -> Result<()> {
    if !view.begin_draws(recorder) {
        return Ok(());
    }
    draw_meshes(recorder, view, &view.cutout_route, false)?;
    let (batch, records) = (&view.batches.cutouts, view.scratch.cutout_records());
    if batch.records > 0 {
        let (mix, indices) = ((batch.mix, &batch.hooks), &scene.fixtures()?.indices);
        recorder.labelled("cut-outs", |r| {
            quads::draw(r, &view.cutout_route, mix, records, indices, 1.0)
        })?;
    }
    draw_layer(recorder, scene, view, |layers| {
        layers.background.filter(|it| it.is_early(&view.setup))
    })
}

pub fn prepare(
    recorder: &mut Recorder,
    scene: &mut Scene,
    view: &mut View,
    depth: Option<SceneDepth>,
    calibration: Option<&mut Calibration>,
) -> Result<()> {
    view.choose_route(recorder, &scene.simulation, depth.is_some(), calibration);
    scene.bind(recorder, &view.raster_camera(), depth)?;
    view.scene = recorder.scene;
    recorder.host_set = view.host_set;

    view.feedback.mark(recorder, Mark::Preparing);
    // Another view may have just taken the particles' step.
    recorder.barrier(Hazard::BetweenPasses);
    if let Some(lit) = view.scratch.lit.take() {
        let (control, canvas) = (&view.scratch.blended.control, &view.scratch.canvas);
        recorder.pass("wipe", |r| tiles::wipe(r, control, lit, canvas))?;
    }
    view.make_room(recorder, &scene.simulation)?;
    if view.batches.blended.records > 0 {
        if view.setup.options.shading != Shading::Distortion {
            scene.simulation.schedule.end_coasting();
        }
        view.scratch.clear_counts(recorder, &view.room);
        view.probe.inspect(|_| view.scratch.probe.clear(recorder));
        recorder.barrier(Hazard::BetweenPasses);
        match view.route.raster {
            Raster::Compute => rasterise(recorder, view)?,
            _ => orient_quads(recorder, view)?,
        }
    }
    view.scratch.is_dirty = false;
    view.feedback.mark(recorder, Mark::Prepared);

    if let Some((stride, route)) = view.probe {
        let count = view.batches.blended.sample(stride, &mut view.sample);
        let (jobs, records) = ((&mut view.sample, count), view.scratch.probe_records());
        recorder.pass("probe", |r| quads::orient(r, &route, jobs, records, false))?;
    }
    recorder.barrier(Hazard::BeforeDraws);
    view.progress = Progress::Prepared;
    Ok(())
}

fn orient_quads(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let View { route, scratch, batches, .. } = view;
    let (count, is_sorted) = (batches.blended.records as u32, route.takes(Takes::SORTED));
    let jobs = (&mut batches.blended.jobs, count);
    recorder
        .pass("orient", |r| quads::orient(r, route, jobs, scratch.blended_records(), is_sorted))?;
    if let Some(motion) = batches.motion.as_mut().filter(|_| route.takes(Takes::MOTION)) {
        recorder.pass("motion", |r| motion.record(r, route, scratch, true))?;
    }
    if is_sorted {
        let sort = quads::sorting(recorder.device, route, count.into());
        recorder.pass("sort", |r| sort.record(r, &scratch.pairs, &scratch.sort_counts))?;
    }
    Ok(())
}

fn rasterise(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let (entries, pixels) = (view.entries_held(recorder.device), view.pixels_expected());
    let [is_sorted, splats] = [Takes::SORTED, Takes::SPLATTING].map(|flag| view.route.takes(flag));
    let camera = view.raster_camera();
    view.scratch.lit =
        splats.then_some(Lit { stride: camera.stride, light_pixels: camera.light_pixels });

    let (route, scratch, batch) = (&view.route, &view.scratch, &mut view.batches.blended);
    let (lists, pairs, tally, canvas) =
        (&scratch.lists, &scratch.pairs, &scratch.blended, &scratch.canvas);
    let stamps =
        Stamps { records: scratch.blended_records(), lists, occluders: &scratch.occluders, canvas };
    let limits = tiles::limits(recorder.device, route, batch, entries, lists);

    if is_sorted {
        recorder.pass("orient", |r| {
            tiles::stamp(r, route, &mut batch.jobs, false, stamps)?;
            if splats {
                // Splats must keep behind what blends by alpha, so note where that is.
                tiles::plan(r, (route, MARKING), &limits, tally, lists)?;
                lists.mark(r, pairs, stamps.occluders)?;
            }
            Ok(())
        })?;
    }
    if splats {
        recorder.pass("scatter", |r| tiles::stamp(r, route, &mut batch.jobs, true, stamps))?;
    }
    recorder.pass("bin", |r| {
        tiles::plan(r, (route, COUNTING), &limits, tally, lists)?;
        lists.bin(r, pairs, is_sorted)
    })?;
    if is_sorted {
        recorder.pass("sort", |r| lists.sort(r, pairs, batch.records as u32))?;
    }
    let listed = Listed { lists, pairs, stamps: &scratch.records, control: &tally.control };
    recorder.pass("tiles", |r| tiles::draw(r, route, (batch, pixels), listed, canvas))
}

pub fn draw_distorted(recorder: &mut Recorder, view: &View, from: Distorted) -> Result<()> {
    if !view.begin_draws(recorder) {
        return Ok(());
    }
    let (target, takes) = (view.setup.target, view.route.takes);
    recorder.labelled("distorted", |r| distortion::draw(r, target, takes, from))
}

pub fn draw(recorder: &mut Recorder, scene: &Scene, view: &mut View) -> Result<()> {
    if !view.begin_draws(recorder) {
        return Ok(());
    }
    let (route, scratch, batch) = (&view.route, &view.scratch, &view.batches.blended);
    let (mix, indices) = ((batch.mix, &batch.hooks), &scene.fixtures()?.indices);

    draw_layer(recorder, scene, view, |layers| {
        layers.background.filter(|it| !it.is_early(&view.setup))
    })?;
    view.feedback.mark(recorder, Mark::Drawing);
    if route.raster == Raster::Compute {
        let (control, canvas) = (&scratch.blended.control, &scratch.canvas);
        recorder.labelled("composite", |r| composite::draw(r, *route, control, canvas))?;
    } else if batch.records > 0 {
        let pairs = quads::sorting(recorder.device, route, batch.records).output(&scratch.pairs);
        let records = Records { pairs, ..scratch.blended_records() };
        recorder.labelled("quads", |r| quads::draw(r, route, mix, records, indices, 1.0))?;
    }
    view.feedback.mark(recorder, Mark::Drawn);

    if let Some((_, route)) = &view.probe {
        recorder.labelled("probe", |r| {
            quads::draw(r, route, mix, scratch.probe_records(), indices, 0.0)
        })?;
        view.feedback.mark(recorder, Mark::Probed);
    }
    draw_meshes(recorder, view, &Route { chunks: view.cutout_route.chunks, ..*route }, true)?;
    if batch.records > 0 || view.batches.meshes.iter().any(|(figure, _)| figure.is_additive()) {
        reactive::cap(recorder, view.setup.target)?;
    }
    draw_layer(recorder, scene, view, |layers| layers.foreground)
}

/// Draws those that add their light, or else those that are opaque.
fn draw_meshes(recorder: &mut Recorder, view: &View, route: &Route, additive: bool) -> Result<()> {
    let Some(scratch) = &view.scratch.meshes else { return Ok(()) };
    let batch = &view.batches.meshes;
    recorder
        .labelled("meshes", |r| meshes::draw(r, (route, &view.optics), batch, scratch, additive))
}

/// Draws the one that `pick` takes from the effect whose layers the view shows, if there is one.
fn draw_layer(
    recorder: &mut Recorder,
    scene: &Scene,
    view: &View,
    pick: impl Fn(Layers) -> Option<Layer>,
) -> Result<()> {
    let effect = view.setup.options.layers.and_then(|id| scene.effects.get(id));
    let found = effect.and_then(|effect| Some((pick(effect.layers)?, effect.textures)));
    found.map_or(Ok(()), |(layer, id)| layer.draw(recorder, &view.setup, (&scene.textures, id)))
}
