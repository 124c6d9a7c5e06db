//! Caps the reactive mask, which blending alone cannot do.

use crate::{
    error::Result,
    gpu::{Blending, DepthUse, DrawState, Output, Recipe, Recorder, Target, shader},
};

/// `None` for a target that has no mask.
pub fn recipe(target: Target) -> Option<Recipe<'static>> {
    target.takes(&[Output::Reactive]).then(|| {
        Recipe::graphics(DrawState {
            shaders: [shader!("cover.vert"), shader!("reactive_cap.frag")],
            blending: Blending::Min,
            depth: DepthUse::Ignore,
            target: target.only(&[Output::Reactive]),
        })
    })
}

pub fn cap(recorder: &mut Recorder, target: Target) -> Result<()> {
    let Some(recipe) = recipe(target) else { return Ok(()) };
    recorder.labelled("reactive", |r| r.bind(&recipe, &[]).map(|r| r.draw(3)))
}
