//! The places in an effect that hold textures.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
};

use super::{Channels, ImageFile, Map, Texture};
use crate::effect::{Effect, Emitter, disk, error::Fault};

/// A place in an effect that holds a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TextureUse {
    Emitter(usize),
    Map(usize, Map),
    /// Of an emitter's mesh.
    Surface(usize, usize),
    Background,
    Foreground,
}

impl TextureUse {
    pub fn channels(self) -> Channels {
        if let Self::Map(_, map) = self { map.channels() } else { Channels::Color }
    }

    /// The emitter whose flipbook cuts it into frames, if one does.
    pub fn cut_by(self) -> Option<usize> {
        match self {
            Self::Emitter(index) => Some(index),
            Self::Map(index, map) => map.has_frames().then_some(index),
            Self::Surface(..) | Self::Background | Self::Foreground => None,
        }
    }

    /// Places `fault` at the key that names this slot's texture.
    pub(in crate::effect) fn blame(self, fault: Fault) -> Fault {
        match self {
            Self::Emitter(index) => fault.under("texture").under_item("emitter", index),
            Self::Map(index, map) => map.blame(fault).under_item("emitter", index),
            Self::Surface(index, _) => fault.under("mesh").under_item("emitter", index),
            Self::Background => fault.under("image").under("background"),
            Self::Foreground => fault.under("image").under("foreground"),
        }
    }
}

impl Effect {
    /// The files from which its textures come, each once.
    pub fn texture_files(&self) -> Vec<&Path> {
        disk::each_once(self.textures().filter_map(|(_, texture)| texture.path()))
    }

    pub(in crate::effect) fn textures(&self) -> impl Iterator<Item = (TextureUse, &Texture)> {
        let filter = self.foreground.iter().flat_map(|layer| &layer.image);
        let emitters = self.emitters.iter().enumerate().flat_map(|(i, emitter)| {
            let maps = emitter.maps().map(move |(map, texture)| (TextureUse::Map(i, map), texture));
            std::iter::once((TextureUse::Emitter(i), emitter.sampled_texture())).chain(maps)
        });
        emitters
            .chain(self.background.image.iter().map(|image| (TextureUse::Background, image)))
            .chain(filter.map(|image| (TextureUse::Foreground, image)))
    }

    /// The same, those of its meshes, and the plain one with which a foreground that has no image is drawn.
    pub(crate) fn drawn_textures(&self) -> impl Iterator<Item = (TextureUse, &Texture)> {
        let plain = self.foreground.as_ref().filter(|layer| layer.image.is_none());
        let surfaces = self.emitters.iter().enumerate().flat_map(|(i, emitter)| {
            emitter.mesh_textures().map(move |(n, _, texture)| (TextureUse::Surface(i, n), texture))
        });
        let own = self.textures().map(|(slot, texture)| match slot {
            TextureUse::Emitter(i) if self.emitters[i].has_bare_mesh() => (slot, &Texture::Square),
            _ => (slot, texture),
        });
        own.chain(surfaces).chain(plain.map(|_| (TextureUse::Foreground, &Texture::Square)))
    }

    /// In the order of [`textures`](Self::textures).
    pub(in crate::effect) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        (self.emitters.iter_mut().flat_map(Emitter::textures_mut))
            .chain(&mut self.background.image)
            .chain(self.foreground.iter_mut().flat_map(|layer| &mut layer.image))
    }

    pub(in crate::effect) fn resolve_texture_files(&mut self, base_dir: &Path) {
        for texture in self.textures_mut() {
            if let Texture::File(ImageFile { path, .. }) = texture {
                *path = disk::resolve(base_dir, &path);
            }
        }
    }

    /// Decodes a file once for all the textures that read it alike, and keeps the pixels.
    pub(in crate::effect) fn decode_texture_files(&mut self) -> Result<(), Fault> {
        let mut images = HashMap::new();
        let slots = Vec::from_iter(self.textures().map(|(slot, _)| slot));
        for (slot, texture) in slots.into_iter().zip(self.textures_mut()) {
            let Some(file) = texture.file() else { continue };
            let image = match images.entry((file.clone(), slot.channels())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(texture.pixels(slot.channels()).map_err(|f| slot.blame(f))?)
                }
            };
            *texture = Texture::Decoded(file.clone(), image.clone());
        }
        Ok(())
    }
}
