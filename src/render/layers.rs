//! The full-screen billboards: an effect's background image and its foreground filter.

use glam::{Vec3, Vec4};

use super::{
    route::Takes,
    textures::{EffectTextures, Textures, TexturesId},
};
use crate::{
    compile::texture::premultiply,
    effect::{Effect, Mapping, TextureUse},
    error::Result,
    gpu::{Blending, DepthUse, DrawState, Recipe, Recorder, Target, shader},
    layout::{self, glsl::*},
};

#[derive(Clone, Copy)]
pub struct Layer {
    /// One of the `LAYER_` constants.
    kind: u32,
    color: Vec4,
    /// Those that sampling its image needs.
    features: u32,
    image: TextureUse,
}

#[derive(Clone, Copy)]
pub struct Layers {
    pub background: Option<Layer>,
    pub foreground: Option<Layer>,
}

impl Layers {
    pub fn of(effect: &Effect, textures: &EffectTextures) -> Self {
        let layer = |kind, image, color: Vec4| {
            let sampling = textures.sampling(image)?;
            Some(Layer {
                kind,
                color: premultiply(&color) * sampling.tint,
                features: sampling.features,
                image,
            })
        };
        let (behind, front) = (&effect.background, effect.foreground.as_ref());
        let kind = if behind.mapping == Mapping::Panorama { LAYER_PANORAMA } else { LAYER_WRAP };
        Self {
            background: layer(
                kind,
                TextureUse::Background,
                Vec3::splat(behind.intensity).extend(1.0),
            ),
            foreground: front.and_then(|it| layer(LAYER_FILTER, TextureUse::Foreground, it.color)),
        }
    }
}

impl Layer {
    pub fn recipe(self, target: Target) -> Recipe<'static> {
        // A background lies on the far plane, so it fills in around whatever the host has drawn.
        let (blending, depth) = match self.kind {
            LAYER_FILTER => (Blending::Multiply, DepthUse::Ignore),
            _ => (Blending::Over, DepthUse::Test),
        };
        let shaders = [shader!("layer.vert"), shader!("layer.frag")];
        Recipe::graphics(DrawState { shaders, blending, depth, target })
            .with(ID_FEATURES, self.features)
            .with(ID_ROUTE, Takes::ENCODE_SRGB.when(target.encode_srgb).bits())
            .with(ID_LAYER_KIND, self.kind)
    }

    /// Draws it, once its effect's textures are uploaded.
    pub fn draw(
        self,
        recorder: &mut Recorder,
        target: Target,
        (store, id): (&Textures, TexturesId),
    ) -> Result<()> {
        let Some(cell) = store.first_cell(id, self.image) else { return Ok(()) };
        let device_depth = if target.reversed_depth { 0.0 } else { 1.0 };
        let constants = layout::Layer { color: self.color, cell, device_depth, padding: [0; 2] };
        let name = if self.kind == LAYER_FILTER { "foreground" } else { "background" };
        recorder.labelled(name, |recorder| {
            recorder.bind(&self.recipe(target), &[])?.push(&constants).draw(3);
            Ok(())
        })
    }
}
