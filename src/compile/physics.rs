//! Forces and colliders as rows of the tables.

use glam::{UVec4, Vec3, Vec4};

use super::{fields, tables::bits};
use crate::{
    effect::{Collider, FieldKind, Force},
    layout::{STEPS_PER_SECOND, glsl::*},
};

/// See `shaders/simulate/forces.glsl`. The first word is the bit of `PHYSICS` that the force needs.
pub fn force_rows(force: &Force) -> [UVec4; 3] {
    match *force {
        Force::CurlNoise { strength, scale, frequency } => {
            // The waves turn at odd multiples of this phase, of 6 on average.
            let turns_per_step = f64::from(frequency) / 6.0 / STEPS_PER_SECOND;
            let phase_rate = (turns_per_step.fract() * 2_f64.powi(32)) as u32;
            [
                UVec4::new(CURL_NOISE, phase_rate, 0, 0),
                bits(Vec4::W * strength),
                bits(Vec4::W * scale),
            ]
        }
        Force::Attractor { position, strength, radius } => {
            [UVec4::X * ATTRACTORS, bits(position.extend(strength)), bits(Vec4::W * radius)]
        }
        Force::Vortex { position, axis, strength, pull, radius } => [
            UVec4::new(VORTICES, 0, pull.to_bits(), 0),
            bits(position.extend(strength)),
            bits(axis.normalize().extend(radius)),
        ],
        Force::VectorField { ref file, strength, tile, .. } => [
            UVec4::new(fields::physics(FieldKind::Vector, file.is_some()), tile.into(), 0, 0),
            bits(Vec4::W * strength),
            UVec4::ZERO,
        ],
    }
}

/// See `shaders/simulate/colliders.glsl`. The fourth word is the bit of `PHYSICS` that the collider needs.
pub fn collider_rows(collider: &Collider) -> [UVec4; 2] {
    let field = |kind, is_own| (fields::physics(kind, is_own), Vec3::ZERO, Vec3::ZERO);
    let (kind, position, own) = match *collider {
        Collider::Plane { position, normal } => (PLANES, position, normal.normalize()),
        Collider::Sphere { position, radius } => (SPHERES, position, Vec3::splat(radius)),
        Collider::Box { position, size } => (BOXES, position, 0.5 * size),
        Collider::Depth { thickness } => (DEPTH_COLLIDERS, Vec3::ZERO, Vec3::splat(thickness)),
        Collider::DistanceField { ref file, .. } => field(FieldKind::Distance, file.is_some()),
        Collider::HeightField { ref file, .. } => field(FieldKind::Height, file.is_some()),
    };
    [bits(position.extend(0.0)).with_w(kind), bits(own.extend(0.0))]
}
