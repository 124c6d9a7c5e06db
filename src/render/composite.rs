//! Lays the compute rasteriser's pixels over the host's picture.

use super::{
    route::{Route, Takes},
    scratch::Canvas,
};
use crate::{
    error::Result,
    gpu::{Binding, Blending, Buffer, DepthUse, DrawState, Recipe, Recorder, shader},
    layout::{Control, glsl::*},
};

/// Each source of a route's pixels, and its pipeline. The light comes second: it lies in front of
/// all that the accumulator holds.
pub fn recipes<'a>(route: Route) -> impl Iterator<Item = (u32, Recipe<'a>)> {
    let shaders = [shader!("composite.vert"), shader!("composite.frag")];
    let target = route.setup.target.for_blended();
    let state = DrawState { shaders, blending: Blending::Over, depth: DepthUse::Ignore, target };
    let upsampling =
        (Takes::HALF_RESOLUTION | Takes::SCENE_DEPTH).when(route.takes(Takes::HALF_RESOLUTION));
    let takes = route.takes & (upsampling | Takes::ENCODE_SRGB | Takes::WIDE_ACCUMULATOR);
    let recipe = Recipe::graphics(state).with(ID_ROUTE, takes.bits());
    [(Takes::SORTED, FROM_ACCUMULATOR), (Takes::SPLATTING, FROM_LIGHT)]
        .into_iter()
        .filter(move |&(flag, _)| route.takes(flag))
        .map(move |(_, source)| (source, recipe.with(ID_SOURCE, source)))
}

/// A draw is empty if nothing was drawn into its source.
pub fn draw(
    recorder: &mut Recorder,
    route: Route,
    control: &Buffer,
    canvas: &Canvas,
) -> Result<()> {
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(control)),
        (BIND_LIGHT, Binding::Texels(&canvas.light)),
        (BIND_CARRY, Binding::Texels(&canvas.carry)),
        (BIND_ACCUMULATOR, Binding::Texels(&canvas.accumulator)),
    ];
    recipes(route).try_for_each(|(source, recipe)| {
        let arguments = Control::draw_offset(DRAW_COMPOSITE + source);
        recorder.bind(&recipe, &bindings)?.draw_indirect(control, arguments);
        Ok(())
    })
}
