//! Lays the compute rasteriser's pixels over the host's picture.

use crate::{
    Result,
    gpu::{Blending, DepthUse, Program, Recorder, Shader, Variant},
    layout::{Control, glsl::*},
    view::View,
};

/// `source` is `FROM_POINTS` or `FROM_TILES`. The draw is empty if that drew nothing.
pub fn record(recorder: &mut Recorder, view: &View, source: u32) -> Result<()> {
    let shaders = [Shader::CompositeVertex, Shader::CompositeFragment];
    let program = Program { shaders, blending: Blending::Over, depth: DepthUse::Ignore };
    let variant = Variant { features: view.route.features, ..Variant::stage(source) };
    let arguments = Control::draw_offset(DRAW_COMPOSITE + source);
    view.bind(recorder, program, variant)?;
    recorder.draw_indirect(&view.scratch.control, arguments);
    Ok(())
}
