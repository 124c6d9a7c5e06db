//! An emitter's further textures, beside the picture on its quads.

use super::Texture;
use crate::effect::{Blend, Emitter, Lighting, error::Fault};

/// What a further texture is for. The shaders number them alike, from `NORMAL_MAP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Map {
    Normal,
    SixWayFirst,
    SixWaySecond,
    Second,
    Erosion,
    Distortion,
    Motion,
}

/// What a texture's channels stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Channels {
    /// Light, and the share of a pixel that it covers.
    #[default]
    Color,
    /// Four numbers that have nothing to do with each other. They are linear, and alpha weights none.
    Data,
    /// One number, which is read as data: red, or alpha if all else is white.
    Scalar,
}

impl Map {
    pub const ALL: [Self; 7] = [
        Self::Normal,
        Self::SixWayFirst,
        Self::SixWaySecond,
        Self::Second,
        Self::Erosion,
        Self::Distortion,
        Self::Motion,
    ];

    pub fn channels(self) -> Channels {
        match self {
            Self::Second => Channels::Color,
            Self::Erosion => Channels::Scalar,
            _ => Channels::Data,
        }
    }

    /// Whether it is cut into the frames of its emitter's flipbook.
    pub fn has_frames(self) -> bool {
        !matches!(self, Self::Second | Self::Erosion | Self::Distortion)
    }

    /// Places `fault` at its key within the emitter.
    pub(super) fn blame(self, fault: Fault) -> Fault {
        match self {
            Self::Second => fault.under("second_texture"),
            Self::Erosion => fault.under("map").under("erosion"),
            Self::Distortion => fault.under("map").under("distortion"),
            Self::Motion => fault.under("map").under("motion_vectors"),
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
        self.lighting.iter().flat_map(Lighting::maps).chain(self.texturing_maps())
    }

    /// Its own texture, and then its [maps](Self::maps) in the same order.
    pub(super) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let distorts = self.blend == Blend::Distort;
        std::iter::once(&mut self.texture)
            .chain(self.lighting.iter_mut().flat_map(Lighting::textures_mut))
            .chain(&mut self.second_texture)
            .chain(self.erosion.iter_mut().flat_map(|it| &mut it.map))
            .chain(distorts.then_some(&mut self.distortion.map))
            .chain(self.motion_vectors.iter_mut().map(|it| &mut it.map))
    }
}
