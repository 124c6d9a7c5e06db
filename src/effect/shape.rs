//! Where particles are born.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::{Model, Scan, Texture, file::defaults, sites};

/// A region about the emitter's position, filled evenly. Its +Y is the emitter's `direction`.
///
/// Each shape also has an outward direction, along which `outward_speed` acts: away from the
/// centre, unless the shape says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// The emitter's position. Outward is a random direction.
    #[default]
    Point,
    /// The inside of a sphere.
    Ball {
        /// In metres.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// The surface of a sphere.
    Sphere {
        /// In metres.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// The inside of a box.
    Box {
        /// The length of each edge, in metres.
        #[serde(default = "defaults::cube")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        size: Vec3,
    },
    /// A disc in the XZ plane.
    Disc {
        /// In metres.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// A circle in the XZ plane, or a flat band about it.
    Ring {
        /// Of the middle of the band, in metres.
        #[serde(default = "defaults::one")]
        radius: f32,
        /// Of the band, in metres.
        #[serde(default)]
        width: f32,
    },
    /// A nozzle: a disc in the XZ plane, whose outward directions fill a cone about +Y.
    Cone {
        /// Of the nozzle, in metres.
        #[serde(default)]
        radius: f32,
        /// Between the cone's axis and its side, in degrees, up to 180.
        #[serde(default = "defaults::cone_angle")]
        angle: f32,
    },
    /// A straight line.
    Line {
        /// One end.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        from: Vec3,
        /// The other end.
        #[serde(default = "defaults::up")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        to: Vec3,
    },
    /// Given positions, which births take in order.
    Points(#[cfg_attr(feature = "schema", schemars(with = "PointsOrPath"))] Vec<Vec3>),
    /// The same for a cloud of any size, with its normals and colours. In a file, `points` with a path.
    #[serde(rename = "points.path")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Cloud(Scan),
    /// The surface of a mesh, with its colours. Outward is the normal.
    Mesh(Model),
    /// An image in the XY plane, filled by its alpha, with its colours. Outward is +Z.
    #[serde(deserialize_with = "sites::image")]
    #[cfg_attr(feature = "schema", schemars(with = "sites::ImageKeys"))]
    Image {
        /// Any but a lent one.
        texture: Texture,
        /// Its width and height in metres. Without it, the longer edge is 1 m.
        size: Option<Vec2>,
    },
    /// The vertices that a host gives the instance, as they are in each update. Until it gives
    /// any, the emitter's position.
    Vertices {
        /// Whether particles take their colours.
        #[serde(default)]
        colors: bool,
    },
}

/// A list of positions, or the path of a PLY file.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is wanted")]
enum PointsOrPath {
    Points(Vec<[f32; 3]>),
    Path(String),
}
