//! Mesh particles, turning, and coming to rest.

mod lent;
mod looks;
mod rest;

use motes::{
    Effect, Emitter,
    effect::{Light, Lighting, Model},
    glam::{Vec3, dvec3, vec3},
};

use crate::picture::props::{at, scene};

/// A still, lasting mesh at each of `points`.
fn meshes(model: impl Into<Model>, points: impl Into<Vec<Vec3>>, size: f32) -> Emitter {
    Emitter { mesh: Some(model.into()), ..at(points, size) }
}

/// The emitters' meshes take a light of each kind.
fn lit(emitters: impl IntoIterator<Item = Emitter>) -> Effect {
    let lights = vec![
        Light::ambient(vec3(0.05, 0.1, 0.15)),
        Light::directional(vec3(1.0, -2.0, -1.5), vec3(0.9, 0.6, 0.3)),
        Light { radius: 3.0, ..Light::point(dvec3(3.0, -1.0, 2.0), vec3(0.1, 0.5, 0.9)) },
    ];
    let light = |e: Emitter| Emitter { lighting: e.mesh.as_ref().map(|_| Lighting::Round), ..e };
    Effect { lights, ..scene(emitters.into_iter().map(light)) }
}
