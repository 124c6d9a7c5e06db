//! Applies the offsets that distorting particles have summed.

use ash::vk;

use super::route::Takes;
use crate::{
    error::Result,
    gpu::{Binding, Blending, DepthUse, DrawState, Output, Recipe, Recorder, Target, shader},
    layout::glsl::*,
};

/// The host's images from which [`Motes::draw_distorted`](crate::Motes::draw_distorted) draws.
/// Each is a single-sampled view with the same pixels as the target.
#[derive(Clone, Copy, Debug)]
pub struct Distorted {
    /// The scene, as it would be with nothing bent.
    pub scene: vk::ImageView,
    /// What a view with [`Shading::Distortion`](crate::Shading::Distortion) has drawn.
    pub offsets: vk::ImageView,
    /// The layout in which both are while Motes' commands run.
    pub layout: vk::ImageLayout,
}

pub fn recipe(target: Target, takes: Takes) -> Recipe<'static> {
    let shaders = [shader!("cover.vert"), shader!("distorted.frag")];
    let target = target.only(&[Output::Color]);
    let state = DrawState { shaders, blending: Blending::Replace, depth: DepthUse::Ignore, target };
    Recipe::graphics(state).with(ID_ROUTE, (takes & Takes::SCENE_DEPTH).bits())
}

pub fn draw(recorder: &mut Recorder, target: Target, takes: Takes, from: Distorted) -> Result<()> {
    let bindings = [
        (BIND_SCENE_COLOR, Binding::Image(from.scene, from.layout)),
        (BIND_OFFSETS, Binding::Image(from.offsets, from.layout)),
    ];
    recorder.bind(&recipe(target, takes), &bindings)?.draw(3);
    Ok(())
}
