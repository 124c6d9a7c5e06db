//! What pushes particles and what they hit. Positions and axes are in the effect's space.

use glam::Vec3;
use serde::Deserialize;

use super::{FieldSource, file::defaults};

/// An acceleration that depends on where a particle is.
#[derive(Clone, Debug, PartialEq, Deserialize)]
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
    /// Accelerations on a grid.
    VectorField {
        /// An `.fga` or `.vf` file. Without it, the host's field, which lies in the world.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(!default))]
        file: Option<FieldSource>,
        /// Where the file's origin goes.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// In degrees about X, then Y, then Z.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        rotation: Vec3,
        /// The edges of its box, in metres. Without it, the file's own.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "Option<[f32; 3]>", !default))]
        size: Option<Vec3>,
        /// The acceleration for which a vector of length 1 stands, in m/s².
        #[serde(default = "defaults::one")]
        strength: f32,
        /// Whether it repeats beyond its box. If not, there is no force there.
        #[serde(default)]
        tile: bool,
    },
}

/// A solid that particles' centres cannot enter.
#[derive(Clone, Debug, PartialEq, Deserialize)]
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
    /// Any shape, from its signed distances on a grid.
    DistanceField {
        /// A `.vf` file. Without it, the host's field, which lies in the world.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(!default))]
        file: Option<FieldSource>,
        /// Where the file's origin goes.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// In degrees about X, then Y, then Z.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        rotation: Vec3,
        /// The edges of its box, in metres. Without it, the file's own.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "Option<[f32; 3]>", !default))]
        size: Option<Vec3>,
    },
    /// All that is below a terrain.
    HeightField {
        /// An image, whose top is toward −Z. Without it, the host's field, which lies in the world.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(!default))]
        file: Option<FieldSource>,
        /// The middle of the image, at the height of black.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        position: Vec3,
        /// In degrees about X, then Y, then Z.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        rotation: Vec3,
        /// Its width, the height of white, and its depth, in metres. Without it, 1 m each.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "Option<[f32; 3]>", !default))]
        size: Option<Vec3>,
    },
}
