//! The full-screen billboards.

use crate::{
    Result,
    catalog::{Layer, Loaded},
    gpu::{Blending, DepthUse, Program, Recorder, Shader, Variant},
    layout::{self, glsl::*},
    view::View,
};

pub fn record(recorder: &mut Recorder, view: &View, effect: &Loaded, layer: &Layer) -> Result<()> {
    let Some(cell) = effect.cell_of(layer) else { return Ok(()) };
    // A background lies on the far plane, so it fills in around whatever the host has drawn.
    let (name, blending, depth) = match layer.kind {
        LAYER_FILTER => ("foreground", Blending::Multiply, DepthUse::Ignore),
        _ => ("background", Blending::Over, DepthUse::Test),
    };
    let device_depth = if view.target.reversed_depth { 0.0 } else { 1.0 };
    let program =
        Program { shaders: [Shader::LayerVertex, Shader::LayerFragment], blending, depth };
    let variant = Variant { features: COLOR_TEXTURES, ..Variant::stage(layer.kind) };
    recorder.labelled(name, |recorder| {
        let constants = layout::Layer { color: layer.color, cell, device_depth, padding: [0; 2] };
        view.bind(recorder, program, variant)?;
        recorder.push(&constants).draw(3);
        Ok(())
    })
}
