//! The compute rasteriser. Small additive sprites are splatted into the light buffer; all others
//! are listed by tile, and each patch of pixels walks its tile's list.

use std::mem::offset_of;

use super::{
    batch::Batch,
    job::{self, ViewJobs},
    mix::Mix,
    quads::Records,
    route::{Route, Takes},
    scratch::{Canvas, Tally},
};
use crate::{
    compile::{Look, Material, PixelHooks},
    error::Result,
    gpu::{Binding, Buffer, Device, Hazard, Pool, Recipe, Recorder, shader},
    kernels::{Pairs, bin::Lists},
    layout::{self, Bins, Control, Dispatch, Lit, Walk, glsl::*},
};

/// The most additive entries that one thread draws. A longer list is shared among workgroups.
const GLOW_BATCH: u32 = 8192;

/// The most cursors of a list that has no slabs to spread its atomics over.
const UNSORTED_SHARES: u32 = 4;

/// The most dispatches among which the view's rows are shared.
const MAX_PARTS: u64 = 256;

pub fn wiping() -> Recipe<'static> {
    Recipe::compute(shader!("wipe.comp"))
}

/// Whether a material's small sprites go straight to the light buffer.
pub fn splats(route: &Route, material: &Material) -> bool {
    route.takes(Takes::SPLATTING) && material.is_additive()
}

pub fn stamping<'a>(device: &Device, route: &Route, material: &'a Material) -> Recipe<'a> {
    if material.look.contains(Look::STRIPS) {
        let recipe = Recipe::compute(shader!("stamp_strips.comp"));
        return route.orienting(recipe, Takes::SORTED, material);
    }
    let shader = if device.features.int64_atomics {
        shader!("sprites64.comp")
    } else {
        shader!("sprites.comp")
    };
    let matters =
        Takes::SORTED | (Takes::SPLATTING | Takes::SCENE_DEPTH).when(splats(route, material));
    route.orienting(Recipe::compute(shader), matters, material)
}

pub fn planning(route: &Route, phase: u32) -> Recipe<'static> {
    let sorted = route.takes & Takes::SORTED;
    Recipe::compute(shader!("plan_tiles.comp")).with(ID_ROUTE, sorted.bits()).with(ID_PHASE, phase)
}

pub fn walking<'a>(device: &Device, route: &Route, mix: Mix, hooks: &'a PixelHooks) -> Recipe<'a> {
    let (shader, unused) = match (route.takes(Takes::SORTED), device.features.int64_atomics) {
        (true, _) => (shader!("tiles.comp"), Look::ROLL),
        (false, true) => (shader!("glow64.comp"), Look::ROLL | Look::OCCLUDING),
        (false, false) => (shader!("glow.comp"), Look::ROLL | Look::OCCLUDING),
    };
    let matters =
        Takes::SORTED | Takes::WIDE_ACCUMULATOR | Takes::SCENE_DEPTH | Takes::HALF_RESOLUTION;
    route
        .specialise(Recipe::compute(shader).linking(hooks), matters)
        .with(ID_FEATURES, (mix.all - unused).features())
        .with(ID_COMMON_FEATURES, (mix.common - unused).features())
}

/// Clears the light that the last frame left, while `control` still describes that frame.
pub fn wipe(recorder: &mut Recorder, control: &Buffer, lit: Lit, canvas: &Canvas) -> Result<()> {
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(control)),
        (BIND_LIGHT, Binding::Buffer(&canvas.light)),
        (BIND_CARRY, Binding::Buffer(&canvas.carry)),
    ];
    recorder
        .bind(&wiping(), &bindings)?
        .push(&lit)
        .dispatch_indirect(control, offset_of!(Control, wipe));
    // The control block is about to be cleared, and the light added to.
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// Where oriented sprites go: to the lists as stamps, or, if no occluder is in front, to the canvas.
#[derive(Clone, Copy)]
pub struct Stamps<'a> {
    pub records: Records<'a>,
    pub lists: &'a Lists,
    pub occluders: &'a Buffer,
    pub canvas: &'a Canvas,
}

/// Orients the materials that are `splatted`, or the others, with a dispatch for each.
pub fn stamp(
    recorder: &mut Recorder,
    route: &Route,
    jobs: &mut ViewJobs,
    splatted: bool,
    Stamps { records, lists, occluders, canvas }: Stamps,
) -> Result<()> {
    let [control, totals] = records.tally.bindings();
    let bindings = [
        control,
        totals,
        (BIND_RECORDS, Binding::Pool(records.pool)),
        (BIND_PAIRS_OUT, Binding::StorageTexels(records.pairs)),
        (BIND_BINS, Binding::Buffer(&lists.bins)),
        (BIND_FOOTPRINTS, Binding::StorageTexels(&lists.footprints)),
        (BIND_LARGE, Binding::StorageTexels(&lists.large)),
        (BIND_OCCLUDERS, Binding::Texels(occluders)),
        (BIND_LIGHT_TEXELS, Binding::Texels(&canvas.light)),
        (BIND_LIGHT, Binding::Buffer(&canvas.light)),
        (BIND_CARRY, Binding::Buffer(&canvas.carry)),
    ];
    for (material, jobs) in jobs.iter_mut().filter(|(it, _)| splats(route, it) == splatted) {
        let recipe = stamping(recorder.device, route, material);
        job::launch(recorder, &recipe, &bindings, material, jobs)?;
        // The next material adds to the totals, or a plan reads them.
        recorder.barrier(Hazard::BetweenPasses);
    }
    Ok(())
}

/// What a plan must keep within, and go by. There is memory for `entries`.
pub fn limits(
    device: &Device,
    route: &Route,
    batch: &Batch,
    entries: u64,
    lists: &Lists,
) -> layout::Room {
    let tuning = &device.tuning;
    let is_dear = batch.mix.common.intersects(
        Look::TEXTURES | Look::FRAME_BLENDING | Look::TILTED | (Look::DETAILED - Look::LIT),
    );
    layout::Room {
        entries: entries as u32,
        lists: (lists.table.size / 4) as u32,
        shares: if route.takes(Takes::SORTED) { tuning.sorted_shares } else { UNSORTED_SHARES },
        sprites: batch.records as u32,
        thread_items: tuning.bin_items,
        batch: tuning
            .batch_entries
            .clamp(1, if route.takes(Takes::SORTED) { u32::MAX } else { GLOW_BATCH }),
        texture_peak: batch.texture_peak,
        pixel_cost: if is_dear { 2.0 } else { 1.0 },
    }
}

/// Lays out the grid of occluders in the `MARKING` phase, and that of the tiles in the `COUNTING` one.
pub fn plan(
    recorder: &mut Recorder,
    (route, phase): (&Route, u32),
    limits: &layout::Room,
    tally: &Tally,
    lists: &Lists,
) -> Result<()> {
    let [control, totals] = tally.bindings();
    let bindings = [control, totals, (BIND_BINS, Binding::Buffer(&lists.bins))];
    recorder.bind(&planning(route, phase), &bindings)?.push(limits).dispatch([1, 1]);
    // Binning takes its arguments from the plan.
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// The tiles' lists, and what their entries name.
pub struct Listed<'a> {
    pub lists: &'a Lists,
    pub pairs: &'a Pairs,
    pub stamps: &'a Pool,
    pub control: &'a Buffer,
}

/// Draws the lists, which are expected to shade so many `pixels`: sorted ones into the accumulator,
/// and any others into the light buffer.
pub fn draw(
    recorder: &mut Recorder,
    route: &Route,
    (batch, pixels): (&Batch, u64),
    from: Listed,
    canvas: &Canvas,
) -> Result<()> {
    let device = recorder.device;
    let (entries, batches) = if route.takes(Takes::SORTED) {
        (
            Lists::sorted(from.pairs),
            (batch.records as u32).div_ceil(device.tuning.batch_entries.max(1)),
        )
    } else {
        (&from.lists.entries, 1)
    };
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(from.control)),
        (BIND_BINS, Binding::Buffer(&from.lists.bins)),
        (BIND_LISTS, Binding::Texels(&from.lists.table)),
        (BIND_ENTRIES, Binding::Texels(entries)),
        (BIND_RECORD_TEXELS, Binding::PoolTexels(from.stamps)),
        (BIND_ACCUMULATOR, Binding::StorageTexels(&canvas.accumulator)),
        (BIND_LIGHT, Binding::Buffer(&canvas.light)),
        (BIND_CARRY, Binding::Buffer(&canvas.carry)),
    ];
    let recipe = walking(device, route, batch.mix, &batch.hooks);
    let parts = pixels.div_ceil(device.tuning.dispatch_pixels.max(1)).clamp(1, MAX_PARTS) as u32;
    for batch in 0..batches {
        let arguments = offset_of!(Bins, walks) + usize::from(batch > 0) * size_of::<Dispatch>();
        let walk = recorder.bind(&recipe.with(ID_RESUMES, batch > 0), &bindings)?;
        for part in 0..parts {
            walk.push(&Walk { batch, part, parts }).dispatch_indirect(&from.lists.bins, arguments);
        }
        // The next batch reads the accumulator.
        recorder.barrier(Hazard::BetweenPasses);
    }
    Ok(())
}
