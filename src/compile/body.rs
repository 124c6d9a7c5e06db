//! What a mesh, turning and coming to rest add to an emitter's material and tables.

use glam::{UVec4, Vec3, Vec4};

use super::{Look, Material};
use crate::{
    effect::{Emitter, Model, Range, billboard::Billboard, limits},
    layout::glsl::{ATTRIBUTE_FLOATS, HOLDS_HEADING, LIES_FLAT, REST_FLOATS},
};

const _: () = assert!(limits::RESTING_ATTRIBUTE_FLOATS as u32 == ATTRIBUTE_FLOATS - REST_FLOATS);

/// `plain` is what the emitter would have as quads that neither turn nor rest.
pub fn material(e: &Emitter, plain: Material) -> Material {
    let mut look = plain.look;
    look.set(Look::TURNS, e.turns());
    look.set(Look::RESTS, e.rests());
    if e.mesh.is_none() {
        return Material { look, ..plain };
    }
    look -= Look::SLANTED;
    if !e.thickness_over_life.keys.is_empty() {
        look |= Look::SIZE_CURVES;
    }
    if e.is_bound("thickness_over_life") {
        look |= Look::SEARCHED_CURVES;
    }
    let mode = if e.has_heading() { Billboard::Velocity } else { Billboard::Fixed };
    Material { look: look | Look::MESH, mode, ..plain }
}

/// What `load_body` in `shaders/include/body.glsl` reads. Plain sprites have none.
pub fn rows(e: &Emitter) -> impl Iterator<Item = UVec4> {
    let has_body = e.mesh.is_some() || e.turns() || e.is_wide();
    let turn = |angles: Vec3, tumble: f32| {
        angles.extend(if e.can_turn() { tumble } else { 0.0 }).map(f32::to_radians)
    };
    let thickness = e.thickness.unwrap_or(Range { min: e.size.min.x, max: e.size.max.x });
    let flags =
        (u32::from(e.lies_flat()) * LIES_FLAT) | (u32::from(e.has_heading()) * HOLDS_HEADING);
    let [min, max] = e.mesh.as_ref().map_or([Vec3::ZERO; 2], Model::bounds);
    let mut rows = [
        turn(e.rotation.min, e.tumble.min),
        turn(e.rotation.max, e.tumble.max),
        Vec4::new(thickness.min, thickness.max, e.radius.min, e.radius.max),
        e.axis.normalize().extend(0.0),
        (max - min).extend(0.0),
        max.max(-min).extend(0.0),
    ]
    .map(bytemuck::cast::<Vec4, UVec4>);
    rows[3].w = flags;
    rows.into_iter().filter(move |_| has_body)
}
