//! The indirect draws, whose vertex or mesh shader expands the records.

use crate::{
    Expansion, Result,
    gpu::{Blending, Buffer, DepthUse, Program, Recorder, Shader, Variant},
    layout::{Control, Records, glsl::*},
    view::{Batch, View},
};

pub fn draw_cutouts(recorder: &mut Recorder, view: &View, indices: &Buffer) -> Result<()> {
    let solid = !view.cutouts.has(OVERDRAW | OUTLINE);
    let (blending, depth) =
        if solid { (Blending::Replace, DepthUse::Write) } else { (Blending::Over, DepthUse::Test) };
    bind(recorder, view, &view.cutouts, 0, blending, depth)?;
    expand(recorder, view, indices, DRAW_CUTOUTS);
    Ok(())
}

pub fn draw_blended(recorder: &mut Recorder, view: &View, indices: &Buffer) -> Result<()> {
    // The depth test does all that is needed, unless particles are soft or there is nothing to test.
    let samples_depth = view.blended.has(SOFT) || !view.target.has_depth();
    let depth = if samples_depth { view.route.features & SCENE_DEPTH } else { 0 };
    bind(recorder, view, &view.blended, depth, Blending::Over, DepthUse::Test)?;
    expand(recorder, view, indices, DRAW_QUADS);
    if view.draws_triangles() {
        bind(recorder, view, &view.blended, depth | POINTS_ONLY, Blending::Over, DepthUse::Test)?;
        recorder.draw_indirect(&view.scratch.control, Control::draw_offset(DRAW_TRIANGLES));
    }
    Ok(())
}

fn bind(
    recorder: &mut Recorder,
    view: &View,
    batch: &Batch,
    features: u32,
    blending: Blending,
    depth: DepthUse,
) -> Result<()> {
    let expansion = view.options.expansion;
    let first = if expansion == Expansion::Mesh { Shader::QuadMesh } else { Shader::QuadVertex };
    let program = Program { shaders: [first, Shader::QuadFragment], blending, depth };
    let variant = Variant { stage: expansion as u32, ..batch.with(features) };
    view.bind(recorder, program, variant)?;
    recorder.push(&Records { first_record: batch.first_record, order: view.route.slice.order });
    Ok(())
}

fn expand(recorder: &Recorder, view: &View, indices: &Buffer, draw: u32) {
    let control = &view.scratch.control;
    let [first, remainder] = [draw, draw + 1].map(Control::draw_offset);
    match view.options.expansion {
        Expansion::SixVertex => recorder.draw_indirect(control, first),
        Expansion::Mesh => recorder.draw_meshes_indirect(control, first),
        Expansion::Instanced => recorder.draw_indexed_indirect(indices, control, first),
        Expansion::Indexed | Expansion::Trimmed => {
            recorder.draw_indexed_indirect(indices, control, first);
            recorder.draw_indexed_indirect(indices, control, remainder);
        }
    }
}
