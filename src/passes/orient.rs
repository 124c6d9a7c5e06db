//! Orients and culls quads, writes their draw records and sort keys, and plans their drawing.

use super::{plan, scan};
use crate::{
    Result,
    gpu::{Launch, Recorder, Shader, Variant},
    layout::{Slice, glsl::*},
    view::View,
};

pub fn cutouts(recorder: &mut Recorder, view: &mut View) -> Result<()> {
    view.cutouts.jobs.upload(recorder, 1)?.run(recorder, Shader::Orient, view.cutouts.variant)?;
    let slice = Slice { records: view.cutouts.records as u32, ..Slice::default() };
    plan(recorder, planning(view, PLAN_CUTOUTS, 0), &slice)
}

pub fn blended(recorder: &mut Recorder, view: &View, jobs: &Launch) -> Result<()> {
    let (control, slice, variant) =
        (&view.scratch.control, &view.route.slice, view.blended.variant);
    if view.route.scatters {
        // The scatter may have left all, a few large quads, or nothing.
        plan(recorder, Variant::stage(PLAN_ORIENT), slice)?;
        scan(recorder, control, RUN_SPRITE_SCAN)?;
        jobs.run_as_planned(recorder, Shader::Orient, variant, control)?;
    } else {
        jobs.run(recorder, Shader::Orient, variant)?;
    }
    let triangles = if view.draws_triangles() { POINTS_ONLY } else { 0 };
    plan(recorder, planning(view, PLAN_FRAME, variant.features & OCCLUDING | triangles), slice)
}

fn planning(view: &View, stage: u32, features: u32) -> Variant {
    Variant { features, modes: view.options.expansion as u32, ..Variant::stage(stage) }
}
