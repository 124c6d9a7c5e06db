//! The corners of a particle's quads, by the definition of each mode.

use motes::{
    Billboard,
    glam::{DQuat, DVec2, DVec3},
};

use super::{
    Eye,
    meshes::rotation,
    particle::{Particle, smoothstep},
};

/// In the world. The axes are as long as the edges.
pub struct Quad {
    pub centre: DVec3,
    pub right: DVec3,
    pub up: DVec3,
}

/// The direction of `v`, whose length is the sine of the angle to a pole, unless that is under 0.05°.
pub fn off_pole(v: DVec3) -> Option<DVec3> {
    (v.length() > 0.05_f64.to_radians().sin()).then(|| v.normalize())
}

/// The direction at right angles to `axis` that is nearest to +X; or to +Z, if `axis` is near X.
pub fn beside(axis: DVec3) -> DVec3 {
    let toward = if axis.x.abs() < 0.9 { DVec3::X } else { DVec3::Z };
    toward.reject_from(axis).normalize()
}

fn facing(normal: DVec3) -> (DVec3, DVec3) {
    let right = off_pole(DVec3::Y.cross(normal)).unwrap_or(beside(normal));
    (right, normal.cross(right))
}

/// The line about which an `axial`, `velocity` or `cross` quad stands, or a `fixed` one's normal.
pub fn axis(particle: &Particle, eye: &Eye) -> DVec3 {
    match particle.emitter.billboard {
        Billboard::Fixed => {
            rotation(particle.emitter) * particle.emitter.normal.as_dvec3().normalize()
        }
        Billboard::Velocity => {
            let to_eye = eye.seen_from(particle.centre);
            let heading = particle.velocity.normalize_or_zero();
            let at_rest = off_pole(heading.reject_from(to_eye)).unwrap_or(facing(to_eye).1);
            at_rest.lerp(heading, smoothstep(particle.velocity.length() / 0.01)).normalize()
        }
        _ => particle.emitter.axis.as_dvec3().normalize(),
    }
}

pub fn quads(particle: &Particle, eye: &Eye) -> Vec<Quad> {
    use Billboard::*;
    let emitter = particle.emitter;
    let [right, up, back] = eye.axes();
    let (to_eye, axis) = (eye.seen_from(particle.centre), axis(particle, eye));
    let bases = match emitter.billboard {
        ViewPlane | ViewSpace | ViewUniform | ScreenAligned => vec![(right, up)],
        WorldAligned => {
            let up = off_pole(DVec3::Y.reject_from(back)).unwrap_or(up);
            vec![(up.cross(back), up)]
        }
        Spherical => vec![facing(to_eye)],
        Axial | Velocity => vec![(off_pole(axis.cross(to_eye)).unwrap_or(beside(axis)), axis)],
        Cross => vec![(beside(axis), axis), (axis.cross(beside(axis)), axis)],
        Fixed => {
            let (right, up) = facing(emitter.normal.as_dvec3().normalize());
            vec![(rotation(emitter) * right, rotation(emitter) * up)]
        }
    };

    let quad = |centre: DVec3, (right, up): (DVec3, DVec3), size: DVec2, pivot: DVec2| {
        let roll = DQuat::from_axis_angle(right.cross(up).normalize(), particle.roll);
        let (right, up) = (roll * right * size.x, roll * up * size.y);
        Quad { centre: centre - right * pivot.x - up * pivot.y, right, up }
    };
    let (size, pivot) = (particle.size, emitter.pivot.as_dvec2());
    let cap = emitter.cap.filter(|_| emitter.billboard == Cross).map(|height| {
        let centre = particle.centre + axis * size.y * (f64::from(height) - pivot.y);
        quad(centre, (bases[0].0, bases[1].0), DVec2::splat(size.x), DVec2::ZERO)
    });
    bases.into_iter().map(|basis| quad(particle.centre, basis, size, pivot)).chain(cap).collect()
}
