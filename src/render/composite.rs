//! Lays the compute rasteriser's pixels over the host's picture.

use super::View;
use crate::{
    Result,
    gpu::{Binding, Blending, DepthUse, DrawState, Recorder, Shader, Variant},
    layout::{Control, glsl::*},
};

/// The light comes second: it lies in front of all that the layer holds. A draw is empty if nothing
/// was drawn into its source.
pub fn record(recorder: &mut Recorder, view: &View) -> Result<()> {
    let (route, scratch) = (&view.route, &view.scratch);
    let shaders = [Shader::CompositeVertex, Shader::CompositeFragment];
    let state = DrawState { shaders, blending: Blending::Over, depth: DepthUse::Ignore };
    let control = &scratch.blended.control;
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(control)),
        (BIND_LIGHT, Binding::Texels(&scratch.light)),
        (BIND_CARRY, Binding::Texels(&scratch.carry)),
        (BIND_LAYER, Binding::Texels(&scratch.layer)),
    ];
    let sources = [route.sorted.then_some(FROM_LAYER), route.splats.then_some(FROM_LIGHT)];
    for source in sources.into_iter().flatten() {
        let variant = Variant {
            features: route.features,
            route: route.flags & WIDE_LAYER,
            ..Variant::stage(source)
        };
        let composite = view.bind(recorder, state, variant, &bindings)?;
        composite.draw_indirect(control, Control::draw_offset(DRAW_COMPOSITE + source));
    }
    Ok(())
}
