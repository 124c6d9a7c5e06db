//! Where particles are born.

use glam::Vec3;

/// A region about the emitter's position, filled evenly. Its +Y is the emitter's `direction`.
///
/// Each shape also has an outward direction, along which `outward_speed` acts: away from the
/// centre, unless the shape says otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    /// The emitter's position. Outward is a random direction.
    #[default]
    Point,
    /// The inside of a sphere.
    Ball {
        /// In metres.
        radius: f32,
    },
    /// The surface of a sphere.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// The inside of a box.
    Box {
        /// The length of each edge, in metres.
        size: Vec3,
    },
    /// A disc in the XZ plane.
    Disc {
        /// In metres.
        radius: f32,
    },
    /// A circle in the XZ plane, or a flat band about it.
    Ring {
        /// Of the middle of the band, in metres.
        radius: f32,
        /// Of the band, in metres.
        width: f32,
    },
    /// A nozzle: a disc in the XZ plane, whose outward directions fill a cone about +Y.
    Cone {
        /// Of the nozzle, in metres.
        radius: f32,
        /// Between the cone's axis and its side, in degrees, up to 180.
        angle: f32,
    },
    /// A straight line.
    Line {
        /// One end.
        from: Vec3,
        /// The other end.
        to: Vec3,
    },
    /// Given positions, which births take in turn.
    Points(Vec<Vec3>),
}
