//! The compute rasteriser for sorted and large sprites, one slice of the records at a time.

use super::{plan, scan};
use crate::{
    Result,
    gpu::{Hazard, Recorder, Shader, Variant},
    layout::{Control, Slice, glsl::*},
    view::View,
};

/// Sets up the slice's sprites, and lists the tiles that each touches.
pub fn bin(recorder: &mut Recorder, view: &View, slice: &Slice) -> Result<()> {
    let (control, variant) = (&view.scratch.control, view.shading());
    let plan_stage =
        |stage| Variant { features: variant.features & OCCLUDING, ..Variant::stage(stage) };
    let run = |recorder: &mut Recorder, shader, variant, dispatch| {
        recorder
            .compute(shader, variant)?
            .push(slice)
            .dispatch_indirect(control, Control::dispatch_offset(dispatch));
        Result::<()>::Ok(())
    };
    plan(recorder, plan_stage(PLAN_SLICE), slice)?;
    run(recorder, Shader::Setup, variant, RUN_SPRITES)?;
    plan(recorder, plan_stage(PLAN_ENTRIES), slice)?;
    run(recorder, Shader::Bin, Variant::stage(COUNTING), RUN_SPRITES)?;
    scan(recorder, control, RUN_SPRITE_SCAN)?;
    run(recorder, Shader::Bin, Variant::stage(WRITING), RUN_ENTRIES)?;
    recorder.barrier(Hazard::BetweenPasses);
    Ok(())
}

/// Draws the sorted entries into the layer. A batch runs only if the one before it left work.
pub fn draw(recorder: &mut Recorder, view: &View, slice: &Slice) -> Result<()> {
    let (control, variant) = (&view.scratch.control, view.shading());
    let tiles = recorder.compute(Shader::Tiles, variant)?;
    let longest_list = slice.capacity.min(slice.records - slice.start);
    for batch in 0..longest_list.div_ceil(slice.batch_entries) {
        tiles
            .push(&Slice { batch, ..*slice })
            .dispatch_indirect(control, Control::dispatch_offset(RUN_TILES + batch));
        tiles.barrier(Hazard::BetweenPasses);
    }
    Ok(())
}
