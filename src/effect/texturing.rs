//! What happens to a texture on its quad: how it is laid out, how it wears away, and what it bends.

use glam::{Vec2, Vec4};
use serde::Deserialize;

use super::{Blend, Curve, Emitter, Generated, Map, Range, Texture, file};

/// Where a quad takes a texture from. Coordinates run from 0 to 1, right and down, and it samples at
/// `uv · tiling + offset + scroll · t`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Uv {
    /// How often it repeats across and down. Negative mirrors it.
    #[serde(deserialize_with = "file::pair")]
    #[cfg_attr(feature = "schema", schemars(with = "file::Plain<Vec2>"))]
    pub tiling: Vec2,
    /// In repeats. Each component is drawn on its own.
    pub offset: Range<Vec2>,
    /// In repeats a second of the instance's clock. Positive moves the picture left and up.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 2]"))]
    pub scroll: Vec2,
    /// Wraps it around the quad's centre: `u` goes anticlockwise from the top, and `v` out to the edges.
    pub polar: bool,
    /// Turns that a polar `u` gains from the centre to the edges, which makes a spiral.
    pub twist: f32,
}

impl Default for Uv {
    fn default() -> Self {
        let (offset, scroll, polar, twist) = Default::default();
        Self { tiling: Vec2::ONE, offset, scroll, polar, twist }
    }
}

/// Wears a particle away over its life, from where a value is least to where it is greatest.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Erosion {
    /// From 0, which is whole, to 1, which is gone.
    pub over_life: Curve<f32>,
    /// The range of values over which it fades out.
    pub feather: f32,
    /// Gives the values: its red, or its alpha if it is all white. Without it, the texture's alpha.
    pub map: Option<Texture>,
    /// How the map is laid out.
    pub uv: Uv,
    /// What is about to go turns this colour, by its alpha, whatever the particle's own.
    #[serde(deserialize_with = "file::some_color")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<file::Plain<Vec4>>"))]
    pub edge_color: Option<Vec4>,
    /// Multiplies that colour's light.
    pub edge_intensity: f32,
    /// The range of values over which that colour fades into the particle's.
    pub edge_width: f32,
}

impl Default for Erosion {
    fn default() -> Self {
        Self {
            over_life: Curve::through(&[0.0, 1.0]),
            feather: 0.1,
            map: None,
            uv: Uv::default(),
            edge_color: None,
            edge_intensity: 1.0,
            edge_width: 0.1,
        }
    }
}

/// Multiplies a particle's colour by one that follows its speed.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ColorBySpeed {
    /// The speed at which `colors` starts, in m/s.
    pub min: f32,
    /// The speed at which it ends.
    pub max: f32,
    /// A curve from the one speed to the other.
    pub colors: Curve<Vec4>,
}

impl Default for ColorBySpeed {
    fn default() -> Self {
        Self { min: 0.0, max: 10.0, colors: Curve::default() }
    }
}

/// How particles whose blend is [`Distort`](Blend::Distort) bend the scene behind them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Distortion {
    /// Where each pixel looks: red to the quad's right and green to its top, with a half for neither.
    pub map: Texture,
    /// How the map is laid out.
    pub uv: Uv,
    /// How far a full channel looks, as a share of the quad's shorter edge. Alpha multiplies it.
    pub strength: f32,
}

impl Default for Distortion {
    fn default() -> Self {
        Self { map: Texture::Generated(Generated::Ripples), uv: Uv::default(), strength: 0.1 }
    }
}

/// How a flipbook's picture moves, so that frames meet as they blend and leave no ghosts.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MotionVectors {
    /// For each frame, the way to the next: red to the right and green up, with a half for neither.
    pub map: Texture,
    /// How far a full channel goes, as a share of the quad's edge along it.
    pub strength: f32,
}

impl Emitter {
    /// Whether a texel of its own texture may show anywhere but in its place.
    pub(crate) fn displaces_texels(&self) -> bool {
        self.moves_texture() || self.motion_vectors.is_some()
    }

    /// Whether its own texture may lie in any way but once over the whole quad.
    pub(crate) fn moves_texture(&self) -> bool {
        self.uv != Uv::default() || self.is_bound("uv")
    }

    /// Whether its pixels need more than one plain look at its texture.
    pub(crate) fn has_texturing(&self) -> bool {
        self.moves_texture() || self.erosion.is_some() || self.texturing_maps().next().is_some()
    }

    /// Of its texture, its second texture, its erosion map and its distortion map, where it has them.
    pub(crate) fn uvs(&self) -> [Option<&Uv>; 4] {
        [
            self.moves_texture().then_some(&self.uv),
            self.second_texture.as_ref().map(|_| &self.second_uv),
            self.erosion.as_ref().filter(|it| it.map.is_some()).map(|it| &it.uv),
            (self.blend == Blend::Distort).then_some(&self.distortion.uv),
        ]
    }

    pub(super) fn texturing_maps(&self) -> impl Iterator<Item = (Map, &Texture)> {
        let maps = [
            (Map::Second, self.second_texture.as_ref()),
            (Map::Erosion, self.erosion.as_ref().and_then(|it| it.map.as_ref())),
            (Map::Distortion, (self.blend == Blend::Distort).then_some(&self.distortion.map)),
            (Map::Motion, self.motion_vectors.as_ref().map(|it| &it.map)),
        ];
        maps.into_iter().filter_map(|(map, texture)| Some((map, texture?)))
    }
}
