//! An emitter's further textures, beside the picture on its quads.

use super::Texture;
use crate::effect::{Emitter, Lighting, error::Fault};

/// What a further texture is for. The shaders number them alike, from `NORMAL_MAP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Map {
    Normal,
    SixWayFirst,
    SixWaySecond,
}

/// What a texture's channels stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Channels {
    /// Light, and the share of a pixel that it covers.
    #[default]
    Color,
    /// Four numbers that have nothing to do with each other. They are linear, and alpha weights none.
    Data,
}

impl Map {
    pub const ALL: [Self; 3] = [Self::Normal, Self::SixWayFirst, Self::SixWaySecond];

    pub fn channels(self) -> Channels {
        Channels::Data
    }

    /// Whether it is cut into the frames of its emitter's flipbook.
    pub fn has_frames(self) -> bool {
        true
    }

    /// Places `fault` at its key within the emitter.
    pub(super) fn blame(self, fault: Fault) -> Fault {
        match self {
            Self::Normal => fault.under("normal_map").under("lighting"),
            Self::SixWayFirst | Self::SixWaySecond => {
                let index = usize::from(self == Self::SixWaySecond);
                fault.under_item("textures", index).under("six_way").under("lighting")
            }
        }
    }
}

impl Emitter {
    pub(crate) fn maps(&self) -> impl Iterator<Item = (Map, &Texture)> {
        self.lighting.iter().flat_map(Lighting::maps)
    }

    /// Its own texture, and then its [maps](Self::maps) in the same order.
    pub(super) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        std::iter::once(&mut self.texture)
            .chain(self.lighting.iter_mut().flat_map(Lighting::textures_mut))
    }
}
