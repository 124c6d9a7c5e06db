//! The checks on trails, ribbons and beams.

use super::bounds::*;
use crate::effect::{Beam, Blend, Emitter, Strip, limits};

pub fn check(e: &Emitter) -> Check {
    within("trail", e.trail, INTERVAL)?;
    e.beam.map_or(Ok(()), beam).map_err(|fault| fault.under("beam"))?;
    strip(&e.strip).map_err(|fault| fault.under("strip"))?;
    if !e.draws_strips() {
        return Ok(());
    }
    let (problem, remedy) = ("is a second kind of strip", "give each an emitter of its own");
    require("ribbon", !e.ribbon || e.trail.is_none(), problem, remedy)?;
    require("beam", e.beam.is_none() || !e.ribbon && e.trail.is_none(), problem, remedy)?;
    let remedy = r#"use "alpha" or "add""#;
    require("blend", e.blend != Blend::Cutout, "does not apply to a strip", remedy)?;
    if e.ribbon { ribbon(e) } else { Ok(()) }
}

fn ribbon(e: &Emitter) -> Check {
    let remedy = "to draw the path of each parent, give that a `trail`";
    require("ribbon", e.spawn_on.is_none(), "does not apply to a sub-emitter", remedy)?;
    let remedy = "remove it, and lower `rate` or `lifetime`";
    require("capacity", e.capacity.is_none(), "would put a ribbon out of order", remedy)?;
    let (count, most) = (e.most_births_within(e.lifetime.max.into()), limits::RIBBON_PARTICLES);
    if count > most.into() {
        let problem = format!("joins {} particles, and the limit is {most}", typed(count));
        return require("ribbon", false, &problem, "lower `rate`, `burst` or `lifetime`");
    }
    Ok(())
}

fn beam(beam: Beam) -> Check {
    within("to", beam.to, SIGNED)?;
    within("spread", beam.spread, UNSIGNED)?;
    within("noise", beam.noise, UNSIGNED)?;
    within("roughness", beam.roughness, SHARE)?;
    within("frequency", beam.frequency, UNSIGNED)?;
    within("forks", beam.forks, 0.0..=limits::FORKS.into())
}

fn strip(strip: &Strip) -> Check {
    curve("width", &strip.width, |key, factor| within(key, factor, 0.0..=limits::SIZE))?;
    curve("color", &strip.color, color)?;
    curve("alpha", &strip.alpha, |key, alpha| within(key, alpha, SHARE))?;
    within("tile", strip.tile, DIVISOR)?;
    within("segments", strip.segments, 1.0..=limits::SEGMENTS.into())
}
