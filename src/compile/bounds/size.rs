//! How large one particle is drawn.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{UNKNOWN, peak};
use crate::effect::{Curve, Emitter, Range};

/// How far what is drawn reaches from a particle, and how much further for each m/s of its speed.
pub fn radius(e: &Emitter) -> [f64; 2] {
    let growth = [0, 1].map(|axis| peak(&e.size_over_life, |it| it[axis]));
    let size = e.size.min.max(e.size.max).as_dvec2() * glam::DVec2::from(growth);
    let (pivot, stretch) = (e.pivot.abs().as_dvec2(), f64::from(e.stretch));
    if e.draws_strips() {
        // A mitre is up to four widths across.
        return [2.0 * size.x * peak(&e.strip.width, f32::abs), 0.0];
    }
    let Some(mesh) = &e.mesh else {
        let cap = if e.cap.is_some() { 0.5 * size.x } else { 0.0 };
        return [(size * (0.5 + pivot)).length() + cap, stretch * (0.5 + pivot.y)];
    };
    let is_own = !e.thickness_over_life.keys.is_empty();
    let growth = if is_own { peak(&e.thickness_over_life, f32::abs) } else { growth[0] };
    let thickness = f64::from(e.thickness.map_or(e.size.min.x.max(e.size.max.x), |it| it.max));
    let [min, max] = mesh.bounds();
    let reach = max.max(-min).as_dvec3();
    let sphere = (reach * size.extend(thickness * growth)).length();
    [sphere + (pivot * size).length(), stretch * (reach.y + pivot.y)]
}

/// How far a beam of this length can stray from the straight line.
pub fn beam_stray(e: &Emitter, length: f64) -> f64 {
    let Some(beam) = e.beam else { return 0.0 };
    let octaves = 0..e.strip.segments.max(2).ilog2() as i32;
    let bends = f64::from(beam.noise * octaves.map(|it| beam.roughness.powi(it)).sum::<f32>());
    // A fork leaves at 0.6 of at most half the length, and has bends of its own.
    if beam.forks > 0 { 1.7 * bends + 0.3 * length } else { bends }
}

/// The square metres that a typical particle covers at this `speed`, times its alpha, and times its
/// brightness where that is above white. The first is its mean over a life, and the second its peak.
/// `span` is the longest that a beam can be.
pub fn cover(e: &Emitter, speed: f64, span: f64) -> [f64; 2] {
    const MOMENTS: u8 = 8;
    if e.ribbon {
        return [UNKNOWN; 2];
    }
    let brightest = |color: Vec4| color.xyz().max_element();
    let middle = |range: Range<f32>| range.min.midpoint(range.max);
    let color = e.color.min.max(e.color.max);
    let by_speed = e.color_by_speed.as_ref().map_or(1.0, |it| peak(&it.colors, brightest));
    let gain = f64::from(brightest(color) * middle(e.intensity))
        * by_speed
        * peak(&e.strip.color, brightest);
    let glow = e.lighting.as_ref().map_or(0.0, |_| brightest(e.emission).into());
    let edge = e
        .erosion
        .as_ref()
        .map_or(0.0, |it| it.edge_intensity * it.edge_color.map_or(0.0, brightest));
    let face = e.mesh.as_ref().map_or(1.0, |mesh| {
        let [min, max] = mesh.bounds();
        let depth = e.thickness.map_or(1.0, |it| it.max / e.size.max.min_element().max(1e-9));
        f64::from((max - min).max_element().powi(2) * depth.max(1.0))
    });

    // Each curve counts by its greatest value in each part of a life, so that no flash is missed.
    let covers = (0..MOMENTS).map(|moment| {
        let part = [moment, moment + 1].map(|end| f32::from(end) / f32::from(MOMENTS));
        let size = e.size.min.midpoint(e.size.max).as_dvec2();
        let width = size.x * most(&e.size_over_life, part, |it: Vec2| it.x);
        let height = match (e.trail, e.beam) {
            (Some(seconds), _) => speed * f64::from(seconds),
            (_, Some(beam)) => span * f64::from(1 + beam.forks),
            _ => size.y * most(&e.size_over_life, part, |it| it.y) + speed * f64::from(e.stretch),
        };
        let light = gain * most(&e.color_over_life, part, brightest)
            + glow * most(&e.emission_over_life, part, brightest);
        let alpha = f64::from(color.w)
            * most(&e.color_over_life, part, |it| it.w)
            * most(&e.alpha_over_life, part, |it| it);
        width * height * alpha * light.max(edge.into()).max(1.0)
    });
    let (sum, most) = covers.fold((0.0, 0.0_f64), |(sum, most), it| (sum + it, most.max(it)));
    [sum / f64::from(MOMENTS), most].map(|it| it * face * peak(&e.strip.width, f32::abs))
}

/// The most by which a curve multiplies anything between two shares of a life.
fn most<T>(curve: &Curve<T>, [from, to]: [f32; 2], of: impl Fn(T) -> f32) -> f64
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let within = curve.keys.iter().filter(|key| (from..=to).contains(&key.0)).map(|key| key.1);
    let values = within.chain(curve.at(from)).chain(curve.at(to));
    values.map(of).reduce(f32::max).unwrap_or(1.0).into()
}
