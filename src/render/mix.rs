//! The pipelines that shade several materials at once, as one depth order demands.
//!
//! Each effect offers a few mixes, whose pipelines can be built when it is loaded: some that serve
//! only its own materials, and some that serve any. A frame takes the cheapest offer that serves all
//! that is playing. So no combination of effects needs a pipeline that none of them brought.

use std::sync::Arc;

use super::{
    Basis,
    meshes::Figure,
    photometer,
    route::{ALL_MODES, Setup},
};
use crate::{
    compile::{Compiled, Look, Material, PixelHooks, code::Module, pixel_hooks},
    layout::glsl::{FULL_ELEMENTS, FULL_STAMPS, LONG_STAMPS},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Mix {
    /// All that its shaders can do.
    pub all: Look,
    /// What the tiles do at full speed. A stamp that needs more is rare. See `patch.glsl`.
    pub common: Look,
    /// Those in which the vertex shader may have to orient a quad.
    pub modes: u32,
}

/// An effect, with what lets its pipelines serve others too.
pub struct Offer {
    pub compiled: Arc<Compiled>,
    /// Its own, and those of every effect that was loaded before it and was still there.
    pub known_hooks: PixelHooks,
    /// Likewise, all that their pixels need.
    known: Look,
    /// Each emitter's [shared](Material::shared) material.
    pub shared: Vec<Option<Material>>,
    /// Whether any of its emitters bends the scene.
    pub distorts: bool,
    /// The emitters that give light, as the photometer sees them.
    pub measured: Vec<(usize, Material)>,
    /// Each emitter's mesh.
    pub figures: Vec<Option<Arc<Figure>>>,
}

/// What is playing in a batch, and roughly how many pixels each look covers.
#[derive(Default)]
pub struct Demand {
    looks: Vec<(Look, f64)>,
    modes: u32,
    hooks: Vec<u32>,
}

/// What a material asks of a mix.
fn shading_of(setup: &Setup, material: &Material) -> (Look, u32) {
    let look = setup.look_of(material);
    match setup.options.basis {
        _ if look.contains(Look::STRIPS) => (look & Look::SHADING, 0),
        Basis::Compute => (look & Look::SHADING, 0),
        Basis::Vertex => (look & (Look::SHADING | Look::ROLL), setup.modes_of(material)),
    }
}

impl Mix {
    /// The elements in which a common stamp is stored. See `stamp.glsl`.
    pub fn stamp_elements(self) -> u32 {
        match self.common.features() {
            bits if bits & FULL_STAMPS != 0 => FULL_ELEMENTS,
            bits if bits & LONG_STAMPS != 0 => 2,
            _ => 1,
        }
    }

    /// Whether the tiles draw `look` at full speed. They do that for strips or for quads, not both.
    pub fn is_common(self, look: Look) -> bool {
        self.common.contains(look) && !(self.common ^ look).contains(Look::STRIPS)
    }

    /// Only the order of mixes matters, so a pixel is taken to cost one for each feature. A rare
    /// stamp holds up the common ones beside it, as they do it.
    fn cost(self, look: Look) -> f64 {
        let [common, all] =
            [self.common, self.all].map(|it| 1 + (it - Look::OCCLUDING).bits().count_ones());
        f64::from(if self.is_common(look) { common } else { 2 * (common + all) })
    }
}

impl Offer {
    /// `earlier` are the effects that are there already, and `textures` the ways in which all are stored.
    pub fn new(
        compiled: Arc<Compiled>,
        figures: Vec<Option<Arc<Figure>>>,
        earlier: &[Arc<Self>],
        textures: Look,
    ) -> Self {
        let all = || earlier.iter().map(|it| &it.compiled).chain([&compiled]);
        let known_hooks = pixel_hooks(all().flat_map(|it| &*it.pixel_hooks));
        let looks: Look = all().flat_map(|it| it.sprite_materials()).map(|it| it.look).collect();
        let known = textures | ((looks & Look::SHADING) - Look::CUTOUT - Look::SHADE_HOOK);
        let shared = compiled.materials.iter().map(|material| material.shared(textures)).collect();
        let distorts = compiled.materials.iter().any(|it| it.look.contains(Look::DISTORTS));
        let measured = photometer::materials(&compiled);
        Self { compiled, measured, known_hooks, known, shared, distorts, figures }
    }

    /// For its cut-outs, or for all that it blends.
    pub fn mixes(&self, setup: &Setup, cutouts: bool) -> impl Iterator<Item = (Mix, &PixelHooks)> {
        let [quads, strips] = [false, true].map(|strips| {
            let is_among = |it: &&Material| {
                setup.draws(it)
                    && it.look.contains(Look::CUTOUT) == cutouts
                    && it.look.contains(Look::STRIPS) == strips
            };
            let own = self.compiled.sprite_materials().filter(is_among);
            own.map(|it| shading_of(setup, it)).reduce(|a, b| (a.0 | b.0, a.1 | b.1))
        });
        // No strip is slanted, so that bit leaves room for rare quads beside common strips.
        let both = quads.zip(strips).map(|(a, b)| (a.0 | b.0 | Look::SLANTED, a.1));
        let by_vertex = setup.options.basis == Basis::Vertex;
        both.or(quads).or(strips).into_iter().flat_map(move |(look, modes)| {
            let mut any = look
                | self.known
                | Look::TILTED
                | Look::SLANTED
                | Look::FRAME_BLENDING
                | Look::SOFT;
            any.set(Look::OCCLUDING, !cutouts);
            any |= setup.hooked(Look::OCCLUDING | Look::TEXTURES) & Look::HAZED;
            any.set(Look::ROLL, by_vertex);
            any.set(Look::ROLLED_LIGHT, any.contains(Look::LIT));
            let any_mode = if by_vertex { ALL_MODES } else { 0 };
            let own_hooks = &self.compiled.pixel_hooks;
            let with_hooks = (any | Look::SHADE_HOOK, any_mode, &self.known_hooks);
            [(look, modes, own_hooks)]
                .into_iter()
                .chain((!look.contains(Look::SHADE_HOOK)).then_some((any, any_mode, own_hooks)))
                .chain((!self.known_hooks.is_empty()).then_some(with_hooks))
                .flat_map(move |(all, modes, hooks)| {
                    let kinds = [quads, strips].into_iter().flatten().map(|(look, _)| look);
                    let commons = kinds.chain([all & Look::OCCLUDING]);
                    commons.map(move |common| (Mix { all, common, modes }, hooks))
                })
        })
    }
}

impl Demand {
    pub fn clear(&mut self) {
        self.looks.clear();
        self.hooks.clear();
        self.modes = 0;
    }

    pub fn add(&mut self, setup: &Setup, material: &Material, module: Option<&Module>, area: f64) {
        let (look, modes) = shading_of(setup, material);
        self.modes |= modes;
        match self.looks.iter_mut().find(|(known, _)| *known == look) {
            Some((_, sum)) => *sum += area,
            None => self.looks.push((look, area)),
        }
        let hook = module.map(|module| module.id).filter(|_| look.contains(Look::SHADE_HOOK));
        self.hooks.extend(hook.filter(|id| !self.hooks.contains(id)));
    }

    /// All that any of it needs.
    pub fn look(&self) -> Look {
        self.looks.iter().map(|&(look, _)| look).collect()
    }

    /// The best of `offers`. The effect that was loaded last among those that play always has one.
    pub fn choose<'a>(
        &self,
        offers: impl Iterator<Item = (Mix, &'a PixelHooks)>,
    ) -> Option<(Mix, &'a PixelHooks)> {
        let look = self.look();
        let serves = |(mix, hooks): &(Mix, &PixelHooks)| {
            let is_linked = |id: &u32| hooks.binary_search_by_key(id, |module| module.id).is_ok();
            let is_common = |&(look, _): &(Look, f64)| mix.is_common(look);
            mix.all.contains(look)
                && (mix.all != mix.common || self.looks.iter().all(is_common))
                && self.modes & !mix.modes == 0
                && self.hooks.iter().all(is_linked)
        };
        let rank = |(mix, hooks): &(Mix, &PixelHooks)| {
            let cost: f64 = self.looks.iter().map(|&(look, area)| area * mix.cost(look)).sum();
            (cost.to_bits(), mix.all.bits().count_ones(), hooks.len())
        };
        offers.filter(serves).min_by_key(rank)
    }
}
