//! The full-screen billboards.

use super::View;
use crate::{
    Result,
    catalog::{Catalog, Layer, Loaded},
    gpu::{Blending, DepthUse, DrawState, Recorder, Shader, Variant},
    layout::{self, glsl::*},
};

/// Draws the layer that `pick` takes from the effect whose layers the view shows, if there is one.
pub fn record(
    recorder: &mut Recorder,
    view: &View,
    catalog: &Catalog,
    pick: fn(&Loaded) -> Option<Layer>,
) -> Result<()> {
    let find = || {
        let effect = catalog.effects.get(view.options.layers?)?;
        let layer = pick(effect)?;
        Some((layer, catalog.textures.first_cell(effect.textures, layer.user)?))
    };
    let Some((layer, cell)) = find() else { return Ok(()) };
    // A background lies on the far plane, so it fills in around whatever the host has drawn.
    let (name, blending, depth) = match layer.kind {
        LAYER_FILTER => ("foreground", Blending::Multiply, DepthUse::Ignore),
        _ => ("background", Blending::Over, DepthUse::Test),
    };
    let device_depth = if view.target.reversed_depth { 0.0 } else { 1.0 };
    let state =
        DrawState { shaders: [Shader::LayerVertex, Shader::LayerFragment], blending, depth };
    recorder.labelled(name, |recorder| {
        let variant = Variant { features: layer.features, ..Variant::stage(layer.kind) };
        view.bind(recorder, state, variant, &[])?
            .push(&layout::Layer { color: layer.color, cell, device_depth, padding: [0; 2] })
            .draw(3);
        Ok(())
    })
}
