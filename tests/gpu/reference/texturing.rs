//! Tiling, scrolling, a second texture and erosion, by `docs/materials.md`.

use std::f64::consts::TAU;

use motes::{
    Emitter,
    effect::{Blend, Erosion, Uv},
    glam::{BVec2, DVec2, DVec3, DVec4, dvec2},
};

use super::{Eye, Sheet, particle::Particle, sprite::Hit};

/// An emitter's further textures.
pub struct Texturing {
    second: Option<Sheet>,
    erosion_map: Option<Sheet>,
}

/// What a pixel sees of a `frame` that is laid out by `uv`, at a `time` on the clock.
pub fn sample(sheet: &Sheet, frame: u32, uv: &Uv, time: f64, hit: &Hit) -> DVec4 {
    let (mut plain, mut across) = (0.5 + hit.point * dvec2(1.0, -1.0), hit.across);
    if uv.polar {
        let polar = |p: DVec2| {
            let turns = (DVec2::Y.angle_to(p) / TAU).rem_euclid(1.0);
            dvec2(turns + f64::from(uv.twist) * 2.0 * p.length(), 2.0 * p.length())
        };
        let point = hit.point.map(|x| if x.abs() > 0.5 { x.signum() - x } else { x });
        plain = polar(point);
        let [dx, dy] = DVec2::AXES.map(|axis| {
            let change = polar(point + 1e-5 * axis / hit.across) - plain;
            (change - change.round()) / 1e-5
        });
        across = (dx * dx + dy * dy).powf(-0.5).max(dvec2(0.0, 8.0));
    }
    let [tiling, offset, scroll] = [uv.tiling, uv.offset.min, uv.scroll].map(|it| it.as_dvec2());
    let repeat = offset.min(offset + tiling).floor();
    let leaves = offset.max(offset + tiling).cmpgt(repeat + 1.0);
    let wraps = leaves | scroll.cmpne(DVec2::ZERO) | BVec2::new(uv.polar, false);
    let place = plain * tiling + offset + scroll * time - repeat;
    sheet.sample_wrapped(frame, across / tiling.abs(), place, wraps)
}

impl Texturing {
    /// `None` if its quads just show their texture.
    pub fn of(emitter: &Emitter) -> Option<Self> {
        let second = emitter.second_texture.as_ref().map(Sheet::of_map);
        let erosion_map =
            emitter.erosion.as_ref().and_then(|it| it.map.as_ref()).map(Sheet::of_map);
        (emitter.uv != Uv::default() || second.is_some() || emitter.erosion.is_some())
            .then_some(Self { second, erosion_map })
    }

    /// The premultiplied light at `hit` of a particle whose own texture is `sheet`. Its `color`
    /// has been lit, and scaled by the `dimming` of a small quad.
    pub fn light(
        &self,
        (particle, color, dimming): (&Particle, DVec4, f64),
        sheet: &Sheet,
        eye: &Eye,
        hit: &Hit,
    ) -> DVec4 {
        let (emitter, frames) = (particle.emitter, particle.frames(eye));
        let sample = |sheet, frame, uv| sample(sheet, frame, uv, particle.age, hit);
        let own: DVec4 =
            frames.iter().map(|&(at, share)| sample(sheet, at, &emitter.uv) * share).sum();
        let texel =
            own * self.second.as_ref().map_or(DVec4::ONE, |it| sample(it, 0, &emitter.second_uv));
        let Some(erosion) = &emitter.erosion else { return texel * color };

        let amount = f64::from(erosion.over_life.at(particle.share as f32).unwrap());
        let (value, uv, all) = match &self.erosion_map {
            Some(map) => (sample(map, 0, &erosion.uv).x, &erosion.uv, map.pixels(0)),
            None => (own.w, &emitter.uv, sheet.pixels(frames[0].0)),
        };
        let mut shares = eroded(erosion, amount, value);
        let pixels = (hit.across / uv.tiling.abs().as_dvec2()).element_product();
        if pixels < 256.0 && emitter.blend != Blend::Cutout {
            let weighed = all.iter().map(|pixel| match self.erosion_map {
                Some(_) => eroded(erosion, amount, pixel.x).extend(1.0),
                None => eroded(erosion, amount, pixel.w).extend(1.0) * pixel.w,
            });
            let sum: DVec3 = weighed.sum();
            shares = shares.lerp(sum.truncate() / sum.z, (256.0 / pixels).log(16.0).min(1.0));
        }
        let edge = erosion.edge_color.unwrap_or_default().as_dvec4();
        let glow = (edge * f64::from(erosion.edge_intensity) * particle.alpha(eye) * dimming)
            .with_w(color.w);
        let glowing = shares.y * edge.w;
        texel * color * (shares.x - glowing) + glow * texel.w * glowing
    }
}

/// The share that is left at `value`, and the share that is left and within the edge.
fn eroded(erosion: &Erosion, amount: f64, value: f64) -> DVec2 {
    let feather = f64::from(erosion.feather).max(1e-9);
    let edge = erosion.edge_color.map_or(1e-9, |_| f64::from(erosion.edge_width));
    let threshold = amount * (1.0 + feather + edge) - feather - edge;
    let left = ((value - threshold) / feather).clamp(0.0, 1.0);
    dvec2(left, left * ((threshold + feather + edge - value) / edge).clamp(0.0, 1.0))
}
