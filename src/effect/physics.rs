//! What pushes particles and what they hit. Positions and axes are in the effect's space.

use glam::Vec3;
use serde::Deserialize;

use super::file::defaults;

/// An acceleration that depends on where a particle is.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Force {
    /// Turbulence with no sources or sinks, so that particles swirl without clumping.
    CurlNoise {
        /// The typical acceleration, in m/s².
        #[serde(default = "defaults::one")]
        strength: f32,
        /// The size of an eddy, in metres.
        #[serde(default = "defaults::one")]
        scale: f32,
        /// How fast the eddies change, in turnovers a second.
        #[serde(default)]
        frequency: f32,
    },
    /// A pull toward a point of `strength · d / (d² + radius²)^(3/2)` at a distance `d`.
    Attractor {
        /// The point.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// Far from the point, the acceleration times the squared distance. Negative repels.
        #[serde(default = "defaults::one")]
        strength: f32,
        /// Within this distance, in metres, the pull eases to nothing.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// A push around a line of `strength · d / (d² + radius²)` at a distance `d`.
    Vortex {
        /// A point on the line.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// The line's direction. The push is anticlockwise, seen from its tip.
        #[serde(default = "defaults::up")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        axis: Vec3,
        /// Far from the line, the acceleration times the distance.
        #[serde(default = "defaults::one")]
        strength: f32,
        /// Like `strength`, but toward the line.
        #[serde(default)]
        pull: f32,
        /// Within this distance, in metres, the push eases to nothing.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
}

/// A solid that particles' centres cannot enter.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Collider {
    /// Everything behind a plane.
    Plane {
        /// A point on the plane.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// Points out of the solid.
        #[serde(default = "defaults::up")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        normal: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its centre.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// In metres.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// A box along the effect's axes.
    Box {
        /// Its centre.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// The length of each edge, in metres.
        #[serde(default = "defaults::cube")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        size: Vec3,
    },
    /// The surfaces in the scene's depth buffer.
    Depth {
        /// How far the solid is taken to reach behind a surface, in metres.
        #[serde(default = "defaults::one")]
        thickness: f32,
    },
}
