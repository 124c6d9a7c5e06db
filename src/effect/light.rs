//! What lights the particles that have `lighting`.

use glam::{DVec3, Vec3, Vec4};
use serde::Deserialize;

use super::file;

/// A directional light if it has a `direction`, a point light if it has a `position`, and an ambient
/// light if it has neither.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    /// The way its light travels.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f32; 3]>"))]
    pub direction: Option<Vec3>,
    /// Where it is.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub position: Option<DVec3>,
    /// What a white matt surface that faces it shows. Its alpha is the light's strength.
    #[serde(deserialize_with = "file::color")]
    #[cfg_attr(feature = "schema", schemars(with = "file::Plain<Vec4>"))]
    pub color: Vec4,
    /// Multiplies the colour.
    pub intensity: f32,
    /// Up to this many metres a point light has its full strength, and beyond it `(radius / d)²`.
    pub radius: f32,
    /// The metres by which a point light has faded to nothing; without it, it never quite does.
    pub range: Option<f32>,
}

impl Default for Light {
    fn default() -> Self {
        Self::ambient(Vec3::ONE)
    }
}

impl Light {
    /// Light from all sides alike.
    pub fn ambient(color: Vec3) -> Self {
        let color = color.extend(1.0);
        Self { direction: None, position: None, color, intensity: 1.0, radius: 1.0, range: None }
    }

    /// Light that travels along `direction`, as the sun's does.
    pub fn directional(direction: Vec3, color: Vec3) -> Self {
        Self { direction: Some(direction), ..Self::ambient(color) }
    }

    /// A lamp that gives `color` at a distance of 1 m.
    pub fn point(position: DVec3, color: Vec3) -> Self {
        Self { position: Some(position), ..Self::ambient(color) }
    }

    /// The most that it gives anywhere.
    pub(crate) fn peak(&self) -> Vec3 {
        self.color.truncate() * self.color.w * self.intensity
    }
}
