//! The checks of what happens to a texture on its quad.

use super::bounds::*;
use crate::effect::{Blend, ColorBySpeed, Distortion, Emitter, Erosion, Uv, limits};

const REPEATS: Bounds = -limits::REPEATS..=limits::REPEATS;

pub fn check(e: &Emitter) -> Check {
    uv(&e.uv).map_err(|fault| fault.under("uv"))?;
    uv(&e.second_uv).map_err(|fault| fault.under("second_uv"))?;
    e.erosion.iter().try_for_each(erosion).map_err(|fault| fault.under("erosion"))?;
    e.color_by_speed.iter().try_for_each(by_speed).map_err(|f| f.under("color_by_speed"))?;
    motion_vectors(e)?;
    distortion(&e.distortion).map_err(|fault| fault.under("distortion"))
}

fn motion_vectors(e: &Emitter) -> Check {
    let Some(vectors) = &e.motion_vectors else { return Ok(()) };
    within("strength", vectors.strength, -1.0..=1.0).map_err(|f| f.under("motion_vectors"))?;
    let others = [
        (e.draws_strips(), "a strip"),
        (e.mesh.is_some(), "a mesh"),
        (e.moves_texture(), "`uv`"),
        (e.blend == Blend::Distort, "distortion"),
    ];
    others.into_iter().try_for_each(|(has, other)| {
        let remedy = "remove it, and set `blend = true` in `flipbook`";
        require("motion_vectors", !has, &format!("cannot go with {other}"), remedy)
    })
}

fn uv(uv: &Uv) -> Check {
    within("tiling", uv.tiling, REPEATS)?;
    range("offset", uv.offset, REPEATS)?;
    within("scroll", uv.scroll, REPEATS)?;
    within("twist", uv.twist, -limits::TWIST..=limits::TWIST)
}

fn erosion(erosion: &Erosion) -> Check {
    let over_life = &erosion.over_life;
    require("over_life", !over_life.keys.is_empty(), "is empty", "write `[0, 1]`")?;
    curve("over_life", over_life, |key, amount| within(key, amount, SHARE))?;
    within("feather", erosion.feather, SHARE)?;
    uv(&erosion.uv).map_err(|fault| fault.under("uv"))?;
    let edge = erosion.edge_color.unwrap_or_default();
    color("edge_color", edge)?;
    let brightest = f64::from(edge.truncate().max_element().max(1.0));
    within("edge_intensity", erosion.edge_intensity, 0.0..=limits::LIGHT / brightest)?;
    within("edge_width", erosion.edge_width, SHARE)
}

fn by_speed(by_speed: &ColorBySpeed) -> Check {
    within("min", by_speed.min, UNSIGNED)?;
    within("max", by_speed.max, UNSIGNED)?;
    require("min", by_speed.min <= by_speed.max, "is above `max`", "raise `max`")?;
    curve("colors", &by_speed.colors, color)
}

fn distortion(distortion: &Distortion) -> Check {
    uv(&distortion.uv).map_err(|fault| fault.under("uv"))?;
    within("strength", distortion.strength, SHARE)
}
