//! Lays the compute rasteriser's pixels over the host's picture.

use crate::{
    Result,
    gpu::{Blending, DepthUse, Program, Recorder, Shader, Variant},
    layout::{Control, glsl::*},
    view::View,
};

/// Each draw is empty if its rasteriser drew nothing.
pub fn record(recorder: &mut Recorder, view: &View) -> Result<()> {
    let shaders = [Shader::CompositeVertex, Shader::CompositeFragment];
    let program = Program { shaders, blending: Blending::Over, depth: DepthUse::Ignore };
    for source in view.route.scatters.then_some(FROM_POINTS).into_iter().chain([FROM_TILES]) {
        view.bind(
            recorder,
            program,
            Variant { features: view.route.features, ..Variant::stage(source) },
        )?;
        recorder
            .draw_indirect(&view.scratch.control, Control::draw_offset(DRAW_COMPOSITE + source));
    }
    Ok(())
}
