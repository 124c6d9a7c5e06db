//! Lights as `shaders/include/lights.glsl` reads them, and what it takes to be lit by them.

use glam::{DVec3, UVec4, Vec3};

use super::Look;
use crate::{
    effect::{Effect, Emitter, Light, Lighting},
    layout::glsl::*,
};

/// A position as a float and what that leaves out, which together hold 48 bits of it.
pub fn split(position: DVec3) -> [Vec3; 2] {
    let coarse = position.as_vec3();
    [coarse, (position - coarse.as_dvec3()).as_vec3()]
}

/// Those of an instance that is `scale` times as large as its effect, or else of the host.
pub fn rows(lights: &[Light], scale: f32) -> impl Iterator<Item = UVec4> {
    lights.iter().flat_map(move |light| {
        let toward = light.direction.map_or(Vec3::ZERO, |way| -way.normalize());
        let [coarse, fine] = light
            .position
            .map_or([toward, Vec3::ZERO], |position| split(position * f64::from(scale)));
        let radius = light.position.map_or(0.0, |_| light.radius * scale);
        let per_range = light.range.map_or(0.0, |range| (range * scale).recip());
        let rows: [_; LIGHT_ROWS as usize] = [
            light.peak().extend(radius * radius),
            coarse.extend(per_range.powi(2)),
            fine.extend(0.0),
        ];
        rows.map(bytemuck::cast)
    })
}

/// A bound on the light that they give together.
pub fn peak(lights: &[Light]) -> Vec3 {
    lights.iter().map(Light::peak).sum()
}

/// A bound on what multiplies the texture of emitter `index`, whose colour has the bound `gain`,
/// where the host's lights have the [`peak`] `host`.
pub fn lit_gain(effect: &Effect, index: usize, gain: Vec3, host: Vec3) -> Vec3 {
    let emitter = &effect.emitters[index];
    if emitter.lighting.is_none() {
        return gain;
    }
    let factors = emitter.emission_over_life.keys.iter().map(|(_, factor)| factor.truncate());
    let emission = emitter.emission.truncate() * factors.reduce(Vec3::max).unwrap_or(Vec3::ONE);
    gain * (peak(&effect.lights) + host) + emission
}

/// What an emitter's `lighting` needs of its material.
pub fn look(emitter: &Emitter) -> Look {
    match emitter.lighting {
        None => Look::empty(),
        Some(_) if emitter.draws_strips() => Look::LIT_KNOTS,
        Some(_) if emitter.mesh.is_some() => Look::LIT_MESH,
        Some(Lighting::Round) => Look::LIT | Look::ROUND,
        Some(Lighting::NormalMap(_)) => Look::LIT | Look::NORMAL_MAPPED,
        Some(Lighting::SixWay(_)) => Look::LIT | Look::SIX_WAY,
    }
}
