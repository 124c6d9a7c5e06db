//! Particles that are drawn as strips: trails, ribbons and beams.

use glam::{Vec3, Vec4};
use serde::Deserialize;

use super::{Curve, Emitter, Texture};

/// How a trail, ribbon or beam looks from its head to its tail.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Strip {
    /// Multiplies the width.
    pub width: Curve<f32>,
    /// Multiplies the colour.
    pub color: Curve<Vec4>,
    /// Multiplies the colour's alpha.
    pub alpha: Curve<f32>,
    /// Repeats the texture every so many metres. Without it, the texture is stretched.
    pub tile: Option<f32>,
    /// The straight parts of a beam, or the most of a trail.
    pub segments: u32,
}

impl Default for Strip {
    fn default() -> Self {
        let (width, color, alpha) = Default::default();
        Self { width, color, alpha, tile: None, segments: 32 }
    }
}

/// A strip from each particle to one place.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Beam {
    /// Where it ends, in the effect's space.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub to: Vec3,
    /// The radius in metres of the ball about `to` in which each particle's beam ends.
    pub spread: f32,
    /// The most metres by which its largest bend leaves the straight line.
    pub noise: f32,
    /// The height of each finer size of bend, as a share of the last.
    pub roughness: f32,
    /// New shapes a second.
    pub frequency: f32,
    /// Bends in curves and flows from shape to shape, where otherwise it zigzags and jumps.
    pub smooth: bool,
    /// Thinner beams that branch off it, and taper to nothing.
    pub forks: u32,
}

impl Default for Beam {
    fn default() -> Self {
        let (spread, noise, frequency) = (0.0, 0.0, 0.0);
        Self { to: Vec3::Y, spread, noise, roughness: 0.6, frequency, smooth: false, forks: 0 }
    }
}

impl Emitter {
    /// Whether it draws trails, a ribbon or beams in place of quads.
    pub fn draws_strips(&self) -> bool {
        self.trail.is_some() || self.ribbon || self.beam.is_some()
    }

    /// Whether it draws strips that fade toward their edges, as the soft disc does across its middle.
    pub(crate) fn has_soft_strips(&self) -> bool {
        self.draws_strips() && self.texture == Texture::SoftDisc
    }

    /// The texture that its shaders sample.
    pub(crate) fn sampled_texture(&self) -> &Texture {
        if self.has_soft_strips() { &Texture::Square } else { &self.texture }
    }
}
