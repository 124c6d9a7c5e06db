//! What pushes particles and what they hit. Positions and axes are in the effect's space.

use glam::Vec3;

/// An acceleration that depends on where a particle is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    /// Turbulence with no sources or sinks, so that particles swirl without clumping.
    CurlNoise {
        /// The typical acceleration, in m/s².
        strength: f32,
        /// The size of an eddy, in metres.
        scale: f32,
        /// How fast the eddies change, in turnovers a second.
        frequency: f32,
    },
    /// A pull toward a point of `strength · d / (d² + radius²)^(3/2)` at a distance `d`.
    Attractor {
        /// The point.
        position: Vec3,
        /// Far from the point, the acceleration times the squared distance. Negative repels.
        strength: f32,
        /// Within this distance, in metres, the pull eases to nothing.
        radius: f32,
    },
    /// A push around a line of `strength · d / (d² + radius²)` at a distance `d`.
    Vortex {
        /// A point on the line.
        position: Vec3,
        /// The line's direction. The push is anticlockwise, seen from its tip.
        axis: Vec3,
        /// Far from the line, the acceleration times the distance.
        strength: f32,
        /// Like `strength`, but toward the line.
        pull: f32,
        /// Within this distance, in metres, the push eases to nothing.
        radius: f32,
    },
}

/// A solid that particles' centres cannot enter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collider {
    /// Everything behind a plane.
    Plane {
        /// A point on the plane.
        position: Vec3,
        /// Points out of the solid.
        normal: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its centre.
        position: Vec3,
        /// In metres.
        radius: f32,
    },
    /// A box along the effect's axes.
    Box {
        /// Its centre.
        position: Vec3,
        /// The length of each edge, in metres.
        size: Vec3,
    },
    /// The surfaces in the scene's depth buffer.
    Depth {
        /// How far the solid is taken to reach behind a surface, in metres.
        thickness: f32,
    },
}
