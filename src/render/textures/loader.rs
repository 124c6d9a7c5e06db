//! Makes an effect's textures ready, on any thread.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec3, Vec4};

use super::{
    cells::CellRun,
    library::{Demand, Library},
};
use crate::{
    compile::{
        light,
        texture::{CellSettings, Grid, premultiply},
    },
    effect::{Channels, Effect, Map, Texture, TextureUse},
    error::Result,
    layout::glsl::*,
};

const _: () = assert!(Map::ALL.len() as u32 <= 2 * MAP_WORDS);

/// What an emitter's or a layer's shaders must know of its texture and its maps.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The bits of `FEATURES` that sampling it needs.
    pub features: u32,
    /// A mask's texels hold no colour, so this goes into that of whatever uses it. Else white.
    pub tint: Vec4,
    /// No texel has more premultiplied light in any channel, before the tint.
    pub peak: Vec3,
    /// See `map_cell` in `shaders/include/maps.glsl`.
    pub to_maps: [u32; MAP_WORDS as usize],
}

/// An effect's textures, ready to be [added](super::Textures::add). They hold their places on the
/// GPU, and are uploaded, from the moment that they are loaded.
pub struct EffectTextures {
    pub(super) runs: Vec<CellRun>,
    /// The index of each use's run.
    pub(super) uses: BTreeMap<TextureUse, usize>,
}

impl EffectTextures {
    /// `None` for a layer that the effect does not have.
    pub fn sampling(&self, user: TextureUse) -> Option<Sampling> {
        let own = &self.runs[*self.uses.get(&user)?];
        let (tint, peak) = (own.stored.sheet.tint.extend(1.0), own.stored.sheet.peak);
        let mut sampling =
            Sampling { features: own.stored.features(), tint, peak, to_maps: Default::default() };
        let TextureUse::Emitter(emitter) = user else { return Some(sampling) };
        for map in Map::ALL {
            let Some(&run) = self.uses.get(&TextureUse::Map(emitter, map)) else { continue };
            let CellRun { stored, start, .. } = &self.runs[run];
            sampling.features |= stored.features();
            let cells = start.wrapping_sub(own.start) & 0xffff;
            sampling.to_maps[map as usize / 2] |= cells << (16 * (map as usize % 2));
            if map.channels() == Channels::Color {
                sampling.tint *= stored.sheet.tint.extend(1.0);
                sampling.peak *= stored.sheet.peak;
            }
        }
        Some(sampling)
    }
}

#[derive(Clone)]
pub struct TextureLoader(pub(super) Arc<Library>);

/// The uses of one texture, cut one way.
struct Group<'a> {
    texture: &'a Texture,
    demand: Demand,
    uses: Vec<(TextureUse, CellSettings)>,
}

impl TextureLoader {
    /// The bits of `FEATURES` that any texture loaded so far needs, if it is still there. Those of
    /// plain colours are always among them, so that most effects can share their general pipelines.
    pub fn features_in_use(&self) -> u32 {
        let sampled = if self.0.device.tuning.samples_textures { SAMPLED_TEXTURES } else { 0 };
        self.0.sheets().fold(COLOR_TEXTURES | sampled, |all, sheet| all | sheet.features())
    }

    /// Does all the slow work for a valid effect's textures.
    pub fn load(&self, effect: &Effect) -> Result<EffectTextures> {
        let (mut runs, mut uses) = (Vec::<CellRun>::new(), BTreeMap::new());
        for Group { texture, demand, uses: users } in groups(effect) {
            let (stored, thresholds) = match texture {
                Texture::Lent(image) => self.0.sheet_of_lent(image, &demand)?,
                _ => self.0.sheet_of(texture.load_as(demand.channels)?, &demand)?,
            };
            let first = runs.len();
            for (user, settings) in users {
                let known = runs[first..].iter().position(|run| run.settings == settings);
                uses.insert(user, known.map_or(runs.len(), |index| first + index));
                if known.is_none() {
                    let cutoff = demand.cutoffs.iter().position(|&c| Some(c) == settings.cutoff);
                    let thresholds = cutoff.map(|index| thresholds[index].clone());
                    let start = runs.last().map_or(0, |last| last.start + last.count());
                    runs.push(CellRun { stored: stored.clone(), settings, thresholds, start });
                }
            }
        }
        Ok(EffectTextures { runs, uses })
    }
}

fn groups(effect: &Effect) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for (user, texture) in effect.drawn_textures() {
        let (cutter, channels) = (user.cut_by().map(|it| &effect.emitters[it]), user.channels());
        let grid =
            cutter.map_or(Grid::SINGLE, |it| Grid { cells: it.grid(), frames: it.frame_count() });
        let layer = |gain| (CellSettings::LAYER, gain);
        let gain_of = |index: usize| light::gain(&effect.emitters[index]).max_element();
        let (settings, gain) = match (user, &effect.foreground) {
            (TextureUse::Emitter(index), _) => {
                (CellSettings::of(&effect.emitters[index]), gain_of(index))
            }
            (TextureUse::Map(index, _), _) => {
                (cutter.map_or(CellSettings::LAYER, CellSettings::of_map), gain_of(index))
            }
            (TextureUse::Surface(index, number), _) => {
                let cutoff = effect.emitters[index].least_opaque_of_surface(number);
                (CellSettings::of_surface(cutoff), gain_of(index))
            }
            (TextureUse::Foreground, Some(front)) => {
                layer(premultiply(&front.color).truncate().max_element())
            }
            _ => layer(effect.background.intensity),
        };
        let is_own = |group: &Group| {
            (group.demand.grid, group.demand.channels) == (grid, channels)
                && group.texture == texture
        };
        let Group { demand, uses, .. } = match groups.iter().position(is_own) {
            Some(index) => &mut groups[index],
            None => {
                let demand = Demand { grid, channels, gain, cutoffs: Vec::new() };
                groups.push_mut(Group { texture, demand, uses: Vec::new() })
            }
        };
        demand.gain = demand.gain.max(gain);
        demand.cutoffs.extend(settings.cutoff.filter(|cutoff| !demand.cutoffs.contains(cutoff)));
        uses.push((user, settings));
    }
    groups
}
