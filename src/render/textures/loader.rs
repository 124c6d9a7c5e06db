//! Makes an effect's textures ready, on any thread.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::atlas;
use crate::{
    Result,
    compile::{
        light,
        texture::{
            CellSettings, Cells, Grid, Mips, premultiply,
            sheet::{Sheet, Storage, Texel, suits_half_floats},
        },
    },
    effect::{Effect, Image, Texture, TextureUse},
    gpu::Device,
    layout::glsl::{COLOR_TEXTURES, SAMPLED_TEXTURES},
};

/// What an emitter's or a layer's shaders must know of its texture.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The bits of `FEATURES` that sampling it needs.
    pub features: u32,
    /// A mask's texels hold no colour, so this goes into that of whatever uses it. Else white.
    pub tint: Vec4,
    /// No texel has more premultiplied light in any channel, before the tint.
    pub peak: Vec3,
}

/// An effect's textures, ready to be [added](super::Textures::add).
pub struct EffectTextures {
    pub(super) sheets: Vec<(Sheet, Vec<Texel>)>,
    /// Each with the index of its sheet.
    pub(super) cells: Vec<(usize, Cells)>,
    /// Each with the index of its cells.
    pub(super) uses: Vec<(TextureUse, usize)>,
}

impl EffectTextures {
    /// `None` for a layer that the effect does not have.
    pub fn sampling(&self, user: TextureUse) -> Option<Sampling> {
        let &(_, cells) = self.uses.iter().find(|(known, _)| *known == user)?;
        let (Sheet { mips, storage, .. }, _) = &self.sheets[self.cells[cells].0];
        // What the atlas has no room for goes to the texel buffer.
        let overflow = if *storage == Storage::Atlas { COLOR_TEXTURES } else { 0 };
        let tint = mips.tint.unwrap_or(Vec3::ONE).extend(1.0);
        Some(Sampling { features: storage.feature() | overflow, tint, peak: mips.peak })
    }
}

#[derive(Clone)]
pub struct TextureLoader {
    pub(super) device: Arc<Device>,
}

impl TextureLoader {
    /// Every bit of `FEATURES` that a texture can need on this device.
    pub fn all_features(&self) -> u32 {
        COLOR_TEXTURES | if self.device.tuning.samples_textures { SAMPLED_TEXTURES } else { 0 }
    }

    /// Does all the slow work for a valid effect's textures.
    pub fn load(&self, effect: &Effect) -> Result<EffectTextures> {
        let mut images: Vec<(&Texture, Arc<Image>)> = Vec::new();
        let (mut sheets, mut cells, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for (user, texture) in effect.drawn_textures() {
            let layer = |gain| (Grid::SINGLE, CellSettings::LAYER, gain);
            let (grid, settings, gain) = match user {
                TextureUse::Emitter(index) => {
                    let emitter = &effect.emitters[index];
                    let grid = Grid { cells: emitter.grid(), frames: emitter.frame_count() };
                    (grid, CellSettings::of(emitter), light::gain(emitter).max_element())
                }
                TextureUse::Background => layer(effect.background.intensity),
                TextureUse::Foreground => layer(
                    (effect.foreground.iter())
                        .map(|front| premultiply(&front.color).truncate().max_element())
                        .sum(),
                ),
            };
            let image = match images.iter().find(|(known, _)| *known == texture) {
                Some((_, image)) => image.clone(),
                None => images.push_mut((texture, texture.load()?)).1.clone(),
            };
            let serves = |(sheet, _): &(Sheet, _)| {
                (sheet.storage != Storage::Atlas || suits_half_floats(&sheet.mips, gain))
                    && sheet.mips.is_of(&image, grid)
            };
            let sheet = sheets.iter().position(serves).unwrap_or_else(|| {
                let sheet = self.lay_out(Mips::new(image.clone(), grid), gain);
                let texels = sheet.texels();
                sheets.push((sheet, texels));
                sheets.len() - 1
            });
            let is_same = |(of, known): &(usize, Cells)| (*of, known.settings) == (sheet, settings);
            let index = cells.iter().position(is_same).unwrap_or_else(|| {
                cells.push((sheet, Cells::new(&sheets[sheet].0, settings)));
                cells.len() - 1
            });
            uses.push((user, index));
        }
        Ok(EffectTextures { sheets, cells, uses })
    }

    fn lay_out(&self, mips: Mips, gain: f32) -> Sheet {
        // One fetch filters a mask, which is faster than a sampler.
        if self.device.tuning.samples_textures
            && mips.tint.is_none()
            && suits_half_floats(&mips, gain)
            && let Some(sheet) = Sheet::packed(&mips, atlas::limit(&self.device))
        {
            return sheet;
        }
        Sheet::linear(mips)
    }
}
