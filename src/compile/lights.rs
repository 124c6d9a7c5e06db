//! Lights as `shaders/include/lights.glsl` reads them.

use glam::{DVec3, UVec4, Vec3};

use crate::{effect::Light, layout::glsl::*};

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
