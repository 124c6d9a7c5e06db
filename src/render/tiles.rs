//! The compute rasteriser. Small additive sprites are splatted into the light buffer; all others
//! are listed by tile, and each patch of pixels walks its tile's list.

use std::mem::offset_of;

use super::{View, route::stamp_features};
use crate::{
    Result,
    effect::Blend,
    gpu::{Binding, Hazard, Recorder, Shader, Variant},
    kernels::bin::Lists,
    layout::{Bins, Control, Dispatch, Lit, Room, Walk, glsl::*},
};

/// The most additive entries that one thread draws. A longer list is shared among workgroups.
const GLOW_BATCH: u32 = 8192;

/// The most dispatches among which the view's rows are shared.
const MAX_PARTS: u64 = 256;

/// Clears the light that the last frame left, while the control block still describes that frame.
pub fn wipe(recorder: &mut Recorder, view: &View, lit: Lit) -> Result<()> {
    let scratch = &view.scratch;
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(&scratch.blended.control)),
        (BIND_LIGHT, Binding::Buffer(&scratch.light)),
        (BIND_CARRY, Binding::Buffer(&scratch.carry)),
    ];
    let wipe = recorder.compute(Shader::Wipe, Variant::default(), &bindings)?;
    wipe.push(&lit).dispatch_indirect(&scratch.blended.control, offset_of!(Control, wipe));
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// `of` is the batch's variant, or that of its additive part.
fn variant(view: &View, of: Variant, route: u32) -> Variant {
    Variant {
        features: of.features & !VERTEX_BASIS | view.route.features,
        stamp_features: stamp_features(view.blended.variant),
        route,
        ..of
    }
}

/// Orients and lists the particles that are not to be splatted: all, or those that blend by alpha.
/// In the second case it notes where they are, for the splats to keep behind them.
pub fn orient(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let variant = variant(view, view.blended.variant, view.route.bits() & !WIDE_LAYER);
    if !view.route.splats {
        return sprites(recorder, view, None, variant);
    }
    sprites(recorder, view, Some(Blend::Alpha), variant)?;
    plan(recorder, view, MARKING)?;
    view.scratch.lists.mark(recorder, &view.scratch.pairs, &view.scratch.occluders)
}

/// Orients the additive particles, splats the small ones, and lists the rest.
pub fn splat(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let camera = view.raster_camera();
    view.scratch.lit = Some(Lit { stride: camera.stride, light_pixels: camera.light_pixels });
    let route = view.route.bits() & !WIDE_LAYER | SPLATTING;
    let only = view.route.sorted.then_some(Blend::Add);
    sprites(recorder, view, only, variant(view, view.blended.additive.variant, route))
}

fn sprites(
    recorder: &mut Recorder,
    view: &mut View,
    only: Option<Blend>,
    variant: Variant,
) -> Result<()> {
    let jobs = match only {
        Some(blend) => {
            view.blended.select(blend, &mut view.selection);
            &mut view.selection
        }
        None => &mut view.blended.jobs,
    };
    if jobs.is_empty() {
        return Ok(());
    }
    let (jobs, scratch) = (jobs.upload(recorder, 1)?, &view.scratch);
    let [control, totals] = scratch.blended.bindings();
    let bindings = [
        jobs.binding,
        control,
        totals,
        (BIND_RECORDS, Binding::Pool(&scratch.records)),
        (BIND_PAIRS_OUT, Binding::StorageTexels(scratch.pairs.input())),
        (BIND_BINS, Binding::Buffer(&scratch.lists.bins)),
        (BIND_FOOTPRINTS, Binding::StorageTexels(&scratch.lists.footprints)),
        (BIND_LARGE, Binding::StorageTexels(&scratch.lists.large)),
        (BIND_OCCLUDERS, Binding::Texels(&scratch.occluders)),
        (BIND_LIGHT_TEXELS, Binding::Texels(&scratch.light)),
        (BIND_LIGHT, Binding::Buffer(&scratch.light)),
        (BIND_CARRY, Binding::Buffer(&scratch.carry)),
    ];
    let shader =
        if recorder.device.features.int64_atomics { Shader::Sprites64 } else { Shader::Sprites };
    jobs.run(recorder.compute(shader, variant, &bindings)?);
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

fn plan(recorder: &mut Recorder, view: &View, stage: u32) -> Result<()> {
    let (scratch, route, tuning) = (&view.scratch, &view.route, &recorder.device.tuning);
    let room = Room {
        entries: scratch
            .entries(route.sorted)
            .min(tuning.max_entries.into())
            .max(route.room.entries) as u32,
        lists: (scratch.lists.table.size / 4) as u32,
        sprites: view.blended.records as u32,
        thread_items: tuning.bin_items,
        batch: tuning.batch_entries.clamp(1, if route.sorted { u32::MAX } else { GLOW_BATCH }),
        texture_peak: view.blended.texture_peak,
    };
    let shading = view.blended.variant.features
        & (COLOR_TEXTURES | SAMPLED_TEXTURES | FRAME_BLENDING | TILTED);
    let variant =
        Variant { features: shading, route: route.bits() & SORTED, ..Variant::stage(stage) };
    let [control, totals] = scratch.blended.bindings();
    let bindings = [control, totals, (BIND_BINS, Binding::Buffer(&scratch.lists.bins))];
    recorder.compute(Shader::PlanTiles, variant, &bindings)?.push(&room).dispatch([1, 1]);
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// Chooses the size of the tiles, and lists the sprites that touch each.
pub fn bin(recorder: &mut Recorder, view: &View) -> Result<()> {
    plan(recorder, view, COUNTING)?;
    view.scratch.lists.bin(recorder, &view.scratch.pairs, view.route.sorted)
}

/// Puts each tile's list in order of depth.
pub fn sort(recorder: &mut Recorder, view: &View) -> Result<()> {
    view.scratch.lists.sort(recorder, &view.scratch.pairs, view.blended.records as u32)
}

/// Draws the lists: sorted ones into the layer, and any others into the light buffer.
pub fn draw(recorder: &mut Recorder, view: &View) -> Result<()> {
    let (scratch, device) = (&view.scratch, recorder.device);
    let (shader, entries, batches) = if view.route.sorted {
        let batches = (view.blended.records as u32).div_ceil(device.tuning.batch_entries.max(1));
        (Shader::Tiles, Lists::sorted(&scratch.pairs), batches)
    } else {
        let shader = if device.features.int64_atomics { Shader::Glow64 } else { Shader::Glow };
        (shader, &scratch.lists.entries, 1)
    };
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(&scratch.blended.control)),
        (BIND_BINS, Binding::Buffer(&scratch.lists.bins)),
        (BIND_LISTS, Binding::Texels(&scratch.lists.table)),
        (BIND_ENTRIES, Binding::Texels(entries)),
        (BIND_RECORD_TEXELS, Binding::PoolTexels(&scratch.records)),
        (BIND_LAYER, Binding::StorageTexels(&scratch.layer)),
        (BIND_LIGHT, Binding::Buffer(&scratch.light)),
        (BIND_CARRY, Binding::Buffer(&scratch.carry)),
    ];
    let variant = variant(view, view.blended.variant, view.route.bits() & !COASTING);
    let parts =
        view.pixels_expected().div_ceil(device.tuning.dispatch_pixels.max(1)).clamp(1, MAX_PARTS)
            as u32;
    for batch in 0..batches {
        let stage = if batch == 0 { FIRST_PASS } else { LATER_PASS };
        let arguments = offset_of!(Bins, walks) + stage as usize * size_of::<Dispatch>();
        let walk = recorder.compute(shader, Variant { stage, ..variant }, &bindings)?;
        for part in 0..parts {
            walk.push(&Walk { batch, part, parts })
                .dispatch_indirect(&scratch.lists.bins, arguments);
        }
        recorder.barrier(Hazard::BetweenPasses);
    }
    Ok(())
}
