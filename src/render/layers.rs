//! The full-screen billboards: an effect's background image and its foreground filter.

use glam::{Vec3, Vec4};

use super::{
    route::{Setup, Takes},
    textures::{EffectTextures, Textures, TexturesId},
};
use crate::{
    compile::texture::premultiply,
    effect::{Effect, Mapping, TextureUse},
    error::Result,
    gpu::{Blending, DepthUse, DrawState, Output, Recipe, Recorder, Target, shader},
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
    /// Whether it goes in the opaque pass, as a background does if that takes a finished colour.
    pub fn is_early(self, setup: &Setup) -> bool {
        self.kind != LAYER_FILTER && setup.opaque.takes(&[Output::Color])
    }

    /// `None` if the view has nowhere to draw it.
    fn target(self, setup: &Setup) -> Option<Target> {
        let is_early = self.is_early(setup);
        let target = if is_early { setup.opaque } else { setup.target };
        // A late background needs the depth test to keep behind the scene.
        let fits = is_early || self.kind == LAYER_FILTER || target.has_depth();
        (fits && target.takes(&[Output::Color])).then(|| target.only(&[Output::Color]))
    }

    pub fn recipe(self, setup: &Setup) -> Option<Recipe<'static>> {
        let target = self.target(setup)?;
        // A background lies on the far plane, so it fills in around whatever the host has drawn.
        let (blending, depth) = match self.kind {
            LAYER_FILTER => (Blending::Multiply, DepthUse::Ignore),
            _ => (Blending::Over, DepthUse::Test),
        };
        let shaders = [shader!("layer.vert"), shader!("layer.frag")];
        let recipe = Recipe::graphics(DrawState { shaders, blending, depth, target })
            .with(ID_FEATURES, self.features)
            .with(ID_ROUTE, Takes::ENCODE_SRGB.when(target.encode_srgb).bits());
        Some(recipe.with(ID_LAYER_KIND, self.kind))
    }

    /// Draws it, once its effect's textures are uploaded.
    pub fn draw(
        self,
        recorder: &mut Recorder,
        setup: &Setup,
        (store, id): (&Textures, TexturesId),
    ) -> Result<()> {
        let Some((cell, recipe)) = store.first_cell(id, self.image).zip(self.recipe(setup)) else {
            return Ok(());
        };
        let device_depth = if setup.target.reversed_depth { 0.0 } else { 1.0 };
        let constants = layout::Layer { color: self.color, cell, device_depth, padding: [0; 2] };
        let name = if self.kind == LAYER_FILTER { "foreground" } else { "background" };
        recorder.labelled(name, |recorder| {
            recorder.bind(&recipe, &[])?.push(&constants).draw(3);
            Ok(())
        })
    }
}
