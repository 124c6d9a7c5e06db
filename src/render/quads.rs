//! The quad path: a compute pass writes each quad's record, and an indirect draw expands them.

use super::{View, scratch::Tally};
use crate::{
    Basis, Expansion, Result,
    gpu::{
        Binding, Blending, Buffer, DepthUse, DrawState, Hazard, Jobs, Pool, Recorder, Shader,
        Variant,
    },
    kernels::sort::Sort,
    layout::{Control, Drawing, ViewJob, glsl::*},
};

/// Orients the cut-outs, and plans their draw.
pub fn orient_cutouts(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let (scratch, batch) = (&view.scratch, &mut view.cutouts);
    let output = (&scratch.cutout_records, scratch.pairs.input(), &scratch.cutouts);
    orient(recorder, &mut batch.jobs, batch.variant, output)?;
    let drawing = Drawing { records: batch.records as u32, ..Drawing::default() };
    plan(recorder, view, &view.scratch.cutouts, drawing)
}

/// The same for the blended particles, whose sort keys it also writes.
pub fn orient_blended(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    let (variant, scratch) = (orienting(view), &view.scratch);
    let output = (&scratch.records, scratch.pairs.input(), &scratch.blended);
    orient(recorder, &mut view.blended.jobs, variant, output)?;
    let drawing = Drawing {
        records: view.blended.records as u32,
        is_sorted: view.route.sorted.into(),
        has_triangles: has_triangles(view).into(),
    };
    plan(recorder, view, &view.scratch.blended, drawing)
}

/// The same for a sample of them, once the compute rasteriser has finished with its buffers.
/// They are left unsorted.
pub fn orient_probe(recorder: &mut Recorder, view: &mut View, stride: u32) -> Result<()> {
    let records = view.blended.sample(stride, &mut view.selection);
    let (variant, scratch) = (orienting(view), &view.scratch);
    orient(
        recorder,
        &mut view.selection,
        variant,
        (&scratch.records, scratch.pairs.input(), &scratch.probe),
    )?;
    let drawing = Drawing { records, is_sorted: 0, has_triangles: has_triangles(view).into() };
    plan(recorder, view, &view.scratch.probe, drawing)
}

fn sorting(view: &View) -> u32 {
    if view.blended.has(OCCLUDING) { SORTED } else { 0 }
}

fn orienting(view: &View) -> Variant {
    Variant { route: sorting(view) | view.route.flags & COASTING, ..view.blended.variant }
}

fn orient(
    recorder: &mut Recorder,
    jobs: &mut Jobs<ViewJob>,
    variant: Variant,
    (records, pairs, tally): (&Pool, &Buffer, &Tally),
) -> Result<()> {
    let jobs = jobs.upload(recorder, 1)?;
    let [_, totals] = tally.bindings();
    let bindings = [
        jobs.binding,
        totals,
        (BIND_RECORDS, Binding::Pool(records)),
        (BIND_PAIRS_OUT, Binding::StorageTexels(pairs)),
    ];
    jobs.run(recorder.compute(Shader::Orient, variant, &bindings)?);
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

fn plan(recorder: &mut Recorder, view: &View, tally: &Tally, drawing: Drawing) -> Result<()> {
    let variant = Variant::stage(view.options.expansion as u32);
    recorder
        .compute(Shader::PlanQuads, variant, &tally.bindings())?
        .push(&drawing)
        .dispatch([1, 1]);
    Ok(())
}

/// Whether a frame that has only points may draw each as one triangle.
fn has_triangles(view: &View) -> bool {
    view.options.expansion == Expansion::Trimmed
        && view.options.basis == Basis::Compute
        && !view.blended.has(EXACT_CORNERS | OUTLINE)
}

/// Sorts the blended records from far to near.
pub fn sort(recorder: &mut Recorder, view: &View) -> Result<()> {
    let sort = Sort::new(recorder.device, view.blended.records as u32);
    sort.record(recorder, &view.scratch.pairs, &view.scratch.sort_counts)
}

/// Records that have been oriented, and how they are to be drawn.
#[derive(Clone, Copy)]
struct Oriented<'a> {
    records: &'a Pool,
    order: &'a Buffer,
    tally: &'a Tally,
    blending: Blending,
    depth: DepthUse,
    /// 1, or 0 to leave the target as it is.
    shown: f32,
}

pub fn draw_cutouts(recorder: &mut Recorder, view: &View, indices: &Buffer) -> Result<()> {
    let solid = !view.cutouts.has(OVERDRAW | OUTLINE);
    let (blending, depth) =
        if solid { (Blending::Replace, DepthUse::Write) } else { (Blending::Over, DepthUse::Test) };
    let scratch = &view.scratch;
    let (records, order, tally) =
        (&scratch.cutout_records, scratch.pairs.input(), &scratch.cutouts);
    let quads = Oriented { records, order, tally, blending, depth, shown: 1.0 };
    draw(recorder, view, quads, view.cutouts.variant, indices)
}

pub fn draw_blended(recorder: &mut Recorder, view: &View, indices: &Buffer) -> Result<()> {
    let order = Sort::new(recorder.device, view.blended.records as u32).output(&view.scratch.pairs);
    blend(recorder, view, (order, &view.scratch.blended), 1.0, indices)
}

/// Draws the probe's sample with the same pipelines, but with no light.
pub fn draw_probe(recorder: &mut Recorder, view: &View, indices: &Buffer) -> Result<()> {
    blend(recorder, view, (view.scratch.pairs.input(), &view.scratch.probe), 0.0, indices)
}

fn blend(
    recorder: &mut Recorder,
    view: &View,
    (order, tally): (&Buffer, &Tally),
    shown: f32,
    indices: &Buffer,
) -> Result<()> {
    // The depth test does all that is needed, unless particles are soft or there is nothing to test.
    let samples_depth = view.blended.has(SOFT) || !view.target.has_depth();
    let depth = if samples_depth { view.route.features & SCENE_DEPTH } else { 0 };
    let variant = |features| {
        let features = view.blended.variant.features | depth | features;
        Variant { features, route: sorting(view), ..view.blended.variant }
    };
    let records = &view.scratch.records;
    let quads =
        Oriented { records, order, tally, blending: Blending::Over, depth: DepthUse::Test, shown };
    draw(recorder, view, quads, variant(0), indices)?;
    if has_triangles(view) {
        draw(recorder, view, quads, variant(POINTS_ONLY), indices)?;
    }
    Ok(())
}

fn draw(
    recorder: &mut Recorder,
    view: &View,
    quads: Oriented,
    variant: Variant,
    indices: &Buffer,
) -> Result<()> {
    let (expansion, control) = (view.options.expansion, &quads.tally.control);
    let first = if expansion == Expansion::Mesh { Shader::QuadMesh } else { Shader::QuadVertex };
    let state = DrawState {
        shaders: [first, Shader::QuadFragment],
        blending: quads.blending,
        depth: quads.depth,
    };
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(control)),
        (BIND_RECORD_TEXELS, Binding::PoolTexels(quads.records)),
        (BIND_PAIRS_IN, Binding::Texels(quads.order)),
    ];
    let recorder =
        view.bind(recorder, state, Variant { stage: expansion as u32, ..variant }, &bindings)?;
    recorder.push(&quads.shown);

    let [first, remainder, triangles] =
        [DRAW_QUADS, DRAW_QUADS + 1, DRAW_TRIANGLES].map(Control::draw_offset);
    match expansion {
        _ if variant.features & POINTS_ONLY != 0 => recorder.draw_indirect(control, triangles),
        Expansion::SixVertex => recorder.draw_indirect(control, first),
        Expansion::Mesh => recorder.draw_meshes_indirect(control, first),
        Expansion::Instanced => recorder.draw_indexed_indirect(indices, control, first),
        Expansion::Indexed | Expansion::Trimmed => {
            recorder.draw_indexed_indirect(indices, control, first);
            recorder.draw_indexed_indirect(indices, control, remainder);
        }
    }
    Ok(())
}
