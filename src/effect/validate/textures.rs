//! The limits on textures, checked from their headers alone.

use std::collections::HashSet;

use glam::UVec2;

use super::bounds::Check;
use crate::effect::{
    Channels, Effect, Emitter, Levels, Spacing, Texture, error::Fault, limits, texture::TextureUse,
};

/// What makes two emitters' cells of one sheet differ.
type CellKey = ([u32; 4], Option<u32>, [bool; 2]);

/// What the textures seen so far would take once loaded. Uses that are alike share it.
#[derive(Default)]
struct Footprint<'a> {
    textures: Vec<(&'a Texture, UVec2)>,
    sheets: HashSet<Sheet>,
    looks: HashSet<(Sheet, CellKey)>,
    pixels: u64,
    texels: u64,
    frames: u32,
}

/// The index of a texture, what it holds, its grid and its frames.
type Sheet = (usize, Channels, UVec2, u32);

pub fn check(effect: &Effect) -> Check {
    let mut footprint = Footprint::default();
    for (slot, texture) in effect.drawn_textures() {
        let (index, size) = footprint.add_texture(texture).map_err(|fault| slot.blame(fault))?;
        let emitter = slot.cut_by().map(|index| (index, &effect.emitters[index]));
        let (grid, frames) = emitter.map_or((UVec2::ONE, 1), |(_, e)| (e.grid(), e.frame_count()));
        let at_flipbook = |fault: Fault| match slot {
            TextureUse::Emitter(index) => fault.under("flipbook").under_item("emitter", index),
            _ => slot.blame(fault),
        };
        if grid.cmpgt(size).any() {
            let fault = Fault::new("`flipbook` has cells smaller than a pixel");
            return Err(at_flipbook(
                fault.help(format!("the texture is {}×{} pixels", size.x, size.y)),
            ));
        }
        let sheet = (index, slot.channels(), grid, frames);
        if !matches!(texture, Texture::Lent(_)) {
            footprint.add_sheet(sheet, size).map_err(|fault| slot.blame(fault))?;
        } else if size % grid != UVec2::ZERO {
            let fault = Fault::new("`flipbook` does not divide the lent image into whole pixels");
            return Err(at_flipbook(fault.help(format!("it is {}×{} pixels", size.x, size.y))));
        }
        footprint.add_look(sheet, emitter.map(|(_, e)| e)).map_err(at_flipbook)?;
    }
    Ok(())
}

impl<'a> Footprint<'a> {
    /// Returns its index and its size.
    fn add_texture(&mut self, texture: &'a Texture) -> Result<(usize, UVec2), Fault> {
        if let Some(index) = self.textures.iter().position(|(known, _)| *known == texture) {
            return Ok((index, self.textures[index].1));
        }
        let size = UVec2::from(texture.size()?);
        self.textures.push((texture, size));
        self.pixels += texture.path().map_or(0, |_| size.element_product().into());
        at_most(self.pixels, limits::TEXTURE_PIXELS, "pixels", "use fewer or smaller ones")?;
        Ok((self.textures.len() - 1, size))
    }

    fn add_sheet(&mut self, sheet @ (.., grid, frames): Sheet, size: UVec2) -> Check {
        if self.sheets.insert(sheet) {
            self.texels += Levels::new(size / grid, Spacing::Fine).texel_count(frames);
        }
        let unit = "texels, with their smaller sizes";
        at_most(self.texels, limits::TEXELS, unit, "use fewer or smaller ones")
    }

    fn add_look(&mut self, sheet @ (.., frames): Sheet, emitter: Option<&Emitter>) -> Check {
        let plain = Emitter::default();
        let e = emitter.unwrap_or(&plain);
        let edges =
            [e.hardness(), e.least_opaque().unwrap_or(0.0), e.pivot.x, e.pivot.y].map(f32::to_bits);
        let texturing = [e.displaces_texels(), e.has_texturing()];
        if self.looks.insert((sheet, (edges, e.loop_length(), texturing))) {
            self.frames += frames;
        }
        let remedy = "use fewer frames; emitters share theirs where `texture`, `flipbook`, \
                      `pivot`, `soft` and `cutoff` are the same";
        at_most(self.frames.into(), limits::FRAMES.into(), "flipbook frames", remedy)
    }
}

fn at_most(total: u64, most: u64, unit: &str, remedy: &str) -> Check {
    if total > most {
        let message = format!("the textures reach {total} {unit}, and the limit is {most}");
        return Err(Fault::new(message).help(remedy));
    }
    Ok(())
}
