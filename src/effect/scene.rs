//! What surrounds the particles: a background and a foreground, and the tools' camera and post-processing.

use glam::{DVec3, Vec4};
use serde::Deserialize;

use super::{Texture, file, names::named};

/// What lies behind everything.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Background {
    /// The colour to which the tools clear the picture.
    #[serde(deserialize_with = "file::color")]
    #[cfg_attr(feature = "schema", schemars(with = "file::Plain<Vec4>"))]
    pub color: Vec4,
    /// An image over that colour, which scrolls as the camera turns and stays put as it moves.
    pub image: Option<Texture>,
    /// How the image is laid around the camera.
    pub mapping: Mapping,
    /// Multiplies the image's light.
    pub intensity: f32,
}

impl Default for Background {
    fn default() -> Self {
        Self { color: Vec4::W, image: None, mapping: Mapping::Wrap, intensity: 1.0 }
    }
}

/// How a background image is laid around the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mapping {
    /// Flat, as high as the view, and repeating in both directions.
    #[default]
    Wrap,
    /// Equirectangular, with its middle toward −Z.
    Panorama,
}

named!(Mapping, "mapping", { Wrap => "wrap", Panorama => "panorama" });

/// A filter in front of everything: the scene's light is multiplied by it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Foreground {
    /// What gets through. Its alpha is the filter's strength.
    #[serde(deserialize_with = "file::color")]
    #[cfg_attr(feature = "schema", schemars(with = "file::Plain<Vec4>"))]
    pub color: Vec4,
    /// Stretched over the view; multiplies `color`.
    pub image: Option<Texture>,
}

impl Default for Foreground {
    fn default() -> Self {
        Self { color: Vec4::ONE, image: None }
    }
}

/// A camera as a person would describe it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    /// Where it is.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub eye: DVec3,
    /// What it looks at.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub target: DVec3,
    /// Which way is up in the picture.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub up: DVec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Makes it orthographic, with a view this many metres high.
    pub ortho_height: Option<f32>,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            eye: DVec3::new(0.0, 0.0, 25.0),
            target: DVec3::ZERO,
            up: DVec3::Y,
            fov: 60.0,
            ortho_height: None,
        }
    }
}

impl Lens {
    /// Whether the line of sight lies along `up`, which leaves the camera's roll undefined.
    pub(super) fn looks_along_up(&self) -> bool {
        (self.target - self.eye).normalize().cross(self.up.normalize()).length() < 1e-9
    }
}

/// What the tools do to a finished picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Post {
    /// The share of all light, from 0 to 1, that is spread into a glow.
    pub bloom: f32,
    /// Brightens the picture before tone mapping, in stops.
    pub exposure: f32,
    /// How light beyond white is brought into range.
    pub tone_map: ToneMap,
}

/// A curve from linear light to what a display can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneMap {
    /// Clips at white.
    #[default]
    None,
    /// `x / (1 + x)`.
    Reinhard,
    /// Narkowicz's fit of the ACES film curve.
    Aces,
}

named!(ToneMap, "tone map", { None => "none", Reinhard => "reinhard", Aces => "aces" });
