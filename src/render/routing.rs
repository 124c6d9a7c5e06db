//! Settles the route of a view's blended particles in one frame, and the room that it takes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{
    Raster, View,
    auto::Calibration,
    quads::additive_order,
    room::{Room, can_splat, most_particles},
    route::{Route, Takes},
};
use crate::{
    error::Result,
    gpu::{Device, Pool, Recorder, Target},
    layout::glsl::*,
    simulate::Simulation,
};

impl View {
    /// Settles the route of the blended particles, given whether the scene's depth can be sampled.
    /// With a `calibration`, `auto` times its frames; without, it is the compute rasteriser.
    pub fn choose_route(
        &mut self,
        recorder: &Recorder,
        simulation: &Simulation,
        has_scene_depth: bool,
        calibration: Option<&mut Calibration>,
    ) {
        let (device, batch) = (recorder.device, &self.batches.blended);
        let depth = Takes::SCENE_DEPTH.when(has_scene_depth);
        // A probe borrows the compute rasteriser's buffers, which hold pairs only to sort by depth.
        let probed = Route::quads(
            self.setup,
            depth | Takes::SORTED.when(batch.is_sorted && batch.records > 0),
        );
        let may_cluster = !batch.is_sorted && batch.records <= most_particles(device, 1, true);
        let order = additive_order(device, &self.setup, batch.records).when(may_cluster);
        let route = Route { takes: probed.takes | order, ..probed };
        let quads = (route, Room::for_quads(device, batch, &route));

        let needs_hardware =
            (self.setup.target.has_depth() && !has_scene_depth) || self.optics.oblique;
        let is_empty = batch.records == 0 || self.optics.pixels() == 0;
        let raster = if needs_hardware || is_empty { Raster::Quads } else { self.setup.raster() };
        let compute =
            (raster != Raster::Quads).then(|| self.compute_route(device, simulation, depth));

        let frame = recorder.frame.index;
        self.feedback.begin(frame, batch.records);
        // Quads round the target at every layer, and the compute rasteriser once. Under many, a switch would show.
        let may_choose = raster == Raster::Auto
            && device.timestamp_bits > 0
            && self.feedback.layers() <= self.setup.target.safe_layers();
        self.probe = None;
        (self.route, self.room) = match (compute.flatten(), calibration) {
            (Some(compute), Some(calibration)) if may_choose => {
                let choice = self.feedback.choose(frame, calibration, self.context(depth));
                self.probe = choice.probe.map(|stride| (stride, probed));
                if choice.raster == Raster::Quads { quads } else { compute }
            }
            (compute, _) => compute.unwrap_or(quads),
        };
    }

    /// `None` if the device has no room for it.
    fn compute_route(
        &self,
        device: &Device,
        simulation: &Simulation,
        depth: Takes,
    ) -> Option<(Route, Room)> {
        let (batch, is_halved) = (&self.batches.blended, self.setup.options.half_resolution);
        let camera = self.camera(is_halved);
        let splats = !is_halved && can_splat(device, batch.additive, &camera);
        let takes =
            depth | Takes::SPLATTING.when(splats) | Takes::SORTED.when(batch.is_sorted || !splats);
        let route = Route::compute(self.setup, takes);
        let states = simulation.schedule.slots.arena.claimed() * Pool::ELEMENT_BYTES;
        let spare = device.usable_bytes().saturating_sub(states);
        Some((
            route,
            Room::for_compute(device, batch, (&route, &camera), self.entries_wanted(), spare)?,
        ))
    }

    /// Stands for all that a timing depends on, apart from its workload.
    fn context(&self, depth: Takes) -> u64 {
        let (batch, Target { color, samples, .. }) = (&self.batches.blended, self.setup.target);
        let expansion = self.setup.options.expansion as u32;
        let all = (batch.mix, batch.is_sorted, depth, color.as_raw(), samples.as_raw(), expansion);
        BuildHasherDefault::<DefaultHasher>::default().hash_one(all)
    }

    /// What tiles of the best size needed lately, or else a guess. Each is capped where coarser tiles
    /// would cost little more.
    fn entries_wanted(&self) -> u64 {
        let records = self.batches.blended.records;
        let Some(needed) = self.feedback.entries(records) else {
            let most = (4 * records).max(1 << 21).min(256 * records);
            return (self.batches.blended.entries_guessed as u64).min(most);
        };
        let needed = needed.min((12 * records).max(1 << 23));
        if needed > self.scratch.entries(false) { needed + needed / 16 } else { needed }
    }

    /// Makes room for the route. If a step is still left to a view, this one takes it.
    pub fn make_room(&mut self, recorder: &mut Recorder, simulation: &Simulation) -> Result<()> {
        self.scratch.fit(recorder, &self.room, std::mem::take(&mut self.trims))?;
        self.route.chunks = simulation.chunks().max(self.scratch.records.chunks.len() as u32);
        self.probe.iter_mut().for_each(|(_, route)| route.chunks = self.route.chunks);
        let batch = &mut self.batches.blended;
        batch.lay_out(self.route.raster);
        if simulation.schedule.round.coasting.is_empty() {
            batch
                .jobs
                .iter_mut()
                .flat_map(|(_, jobs)| jobs.iter_mut())
                .for_each(|job| job.coasts = 0);
        }
        Ok(())
    }

    /// The entries that there is memory for, which may be more than were asked for.
    pub fn entries_held(&self, device: &Device) -> u64 {
        let held = self.scratch.entries(self.route.takes(Takes::SORTED));
        held.min(device.tuning.max_entries.into()).max(self.room.entries)
    }

    /// The pixels in all the blended quads' boxes lately, or else a guess.
    pub fn pixels_expected(&self) -> u64 {
        let batch = &self.batches.blended;
        let guess = batch.entries_guessed * f64::from(1 << (2 * FINEST_TILE));
        self.feedback.area(batch.records).unwrap_or(guess as u64)
    }
}
