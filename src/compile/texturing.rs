//! An emitter's texturing, as `shaders/render/texturing_rows.glsl` reads it.

use glam::{BVec2, UVec4, Vec2, Vec4};

use super::{Look, curve::Course};
use crate::{
    effect::{Blend, Emitter, Uv, limits},
    layout::{STEPS_PER_SECOND, glsl::*},
};

const _: () = assert!(limits::TWIST == MOST_TWIST as f64);

/// What it needs of its material.
pub fn look(emitter: &Emitter) -> Look {
    let uvs @ [own, second, erosion_map, _] = emitter.uvs();
    let is_searched = ["erosion", "color_by_speed"].iter().any(|key| emitter.is_bound(key))
        || courses(emitter).iter().flatten().any(|course| course.grid().is_none());
    let needs = [
        (emitter.has_texturing(), Look::TEXTURING),
        (own.is_some(), Look::MOVED_TEXTURE),
        (second.is_some(), Look::SECOND_TEXTURE),
        (emitter.erosion.is_some(), Look::EROSION),
        (erosion_map.is_some(), Look::MAPPED_EROSION),
        (uvs.iter().flatten().any(|uv| uv.polar), Look::POLAR_UVS),
        (emitter.motion_vectors.is_some(), Look::MOTION_MAPPED | Look::FRAME_BLENDING),
        (emitter.color_by_speed.is_some(), Look::SPEED_COLORS),
        (emitter.blend == Blend::Distort, Look::DISTORTS),
        (is_searched, Look::SEARCHED_CURVES),
    ];
    needs.into_iter().filter_map(|(needed, bits)| needed.then_some(bits)).collect()
}

fn courses(emitter: &Emitter) -> [Option<Course>; 2] {
    [Course::of_speed_color(emitter), Course::of_erosion(emitter)]
}

/// None, if it needs none. `add_curve` stores a curve, and returns the word that finds it.
pub fn rows(emitter: &Emitter, mut add_curve: impl FnMut(Course) -> u32) -> Vec<UVec4> {
    if !emitter.has_texturing() && emitter.color_by_speed.is_none() {
        return Vec::new();
    }
    let curves = courses(emitter).map(|course| course.map_or(0, &mut add_curve));
    let speeds = emitter.color_by_speed.as_ref().map_or([0.0; 2], |it| [it.min, it.max]);
    let (feather, edge_width, edge) =
        emitter.erosion.as_ref().map_or_else(Default::default, |it| {
            let edge = it.edge_color.unwrap_or_default();
            let width = if it.edge_color.is_some() { it.edge_width } else { 0.0 };
            (it.feather, width, (edge * it.edge_intensity).with_w(edge.w))
        });
    let motion = emitter.motion_vectors.as_ref().map_or(0.0, |it| it.strength);
    let own = [
        UVec4::new(curves[0], curves[1], speeds[0].to_bits(), speeds[1].to_bits()),
        bytemuck::cast(Vec4::new(feather, edge_width, emitter.distortion.strength, motion)),
        bytemuck::cast(edge),
    ];
    let uvs = emitter.uvs().map(|uv| uv.map_or([UVec4::ZERO; 3], uv_rows));
    own.into_iter().chain(uvs.into_iter().flatten()).collect()
}

fn uv_rows(uv: &Uv) -> [UVec4; 3] {
    // In 2⁻³² of a repeat, so that a phase wraps with the clock and is as exact after a week as at first.
    let ticks = STEPS_PER_SECOND * f64::from(TICKS_PER_STEP);
    let each_tick = (uv.scroll.as_dvec2() / ticks * 2_f64.powi(32)).round().as_i64vec2().as_uvec2();
    // Along an axis that stays within the picture, its two edges must not bleed into each other.
    let repeat = (uv.offset.min + uv.tiling.min(Vec2::ZERO)).floor();
    let wraps = uv.scroll.cmpne(Vec2::ZERO)
        | (uv.offset.max + uv.tiling.max(Vec2::ZERO)).cmpgt(repeat + 1.0)
        | BVec2::new(uv.polar, false);
    let flags = UV_EXISTS | (u32::from(uv.polar) * UV_POLAR) | (wraps.bitmask() * UV_WRAPS_ACROSS);
    [
        UVec4::new(flags, uv.twist.to_bits(), each_tick.x, each_tick.y),
        bytemuck::cast(Vec4::from((uv.tiling, Vec2::ZERO))),
        bytemuck::cast(Vec4::from((uv.offset.min - repeat, uv.offset.max - repeat))),
    ]
}
