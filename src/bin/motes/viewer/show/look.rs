//! How an effect is drawn, and what it takes to draw it so.

use motes::{
    Basis, Billboard, Effect, Raster, Shading, ViewOptions,
    effect::{Blend, Post},
    headless::Gpu,
};

use super::suits_props;

/// How an effect is drawn. It can change while the simulation runs on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub options: ViewOptions,
    /// The mode of a second view, to the right of the first.
    pub split: Option<Billboard>,
    /// `None` shows the props if the effect has a use for them.
    pub props: Option<bool>,
    /// Whether `auto` has been seen to choose quads.
    pub chose_quads: bool,
}

/// The attachments and passes that an effect has a use for.
#[derive(Clone, Copy, PartialEq)]
pub struct Needs {
    /// Whether particles are drawn straight into the window.
    pub is_direct: bool,
    pub has_props: bool,
    pub has_depth: bool,
}

impl Look {
    pub fn needs(&self, effect: &Effect, gpu: &Gpu) -> Needs {
        let has_props = self.props.unwrap_or_else(|| suits_props(effect));
        // Only on a software driver is one more pass over the window worth avoiding.
        let is_direct = gpu.info().is_cpu() && self.fits_eight_bits(effect);
        Needs { is_direct, has_props, has_depth: has_props || effect.has_cutouts() }
    }

    /// `None` is the heat map.
    pub fn post(&self, effect: &Effect) -> Option<Post> {
        match self.options.shading {
            Shading::Normal => Some(effect.post),
            Shading::Overdraw => None,
            _ => Some(Post::default()),
        }
    }

    /// Whether it is the `wanted` one, or what that has turned out to need.
    pub fn grants(self, wanted: Self) -> bool {
        self == wanted || self == Self { chose_quads: true, ..wanted }
    }

    /// Whether it shows the particles as quads, whatever `auto` would choose.
    pub fn forces_quads(&self) -> bool {
        let ViewOptions { raster, basis, shading, .. } = self.options;
        let is_forced = raster == Raster::Quads || (raster, basis) == (Raster::Auto, Basis::Vertex);
        is_forced && shading == Shading::Normal
    }

    /// Whether eight bits hold the picture as well as floats would. The compute rasteriser sums the
    /// light by itself, whereas quads are blended one by one and would each be rounded.
    fn fits_eight_bits(&self, effect: &Effect) -> bool {
        /// For fewer particles, `auto` is so likely to choose quads that it is not worth a try.
        const CROWD: u64 = 100_000;
        let computes = match self.options.raster {
            Raster::Auto if self.chose_quads || effect.live_count() < CROWD => false,
            Raster::Auto => self.options.basis == Basis::Compute,
            raster => raster == Raster::Compute,
        };
        computes
            && self.options.shading == Shading::Normal
            && effect.post == Post::default()
            && effect.foreground.is_none()
            && effect.emitters.iter().all(|emitter| emitter.blend != Blend::Distort)
    }
}
