//! Tiling, scrolling, a second texture and erosion, by `docs/materials.md`.

use std::f64::consts::TAU;

use motes::{
    Emitter,
    effect::{Blend, Erosion, Texture, Uv},
    glam::{BVec2, DVec2, DVec4, dvec2},
};

use super::{Sheet, particle::Particle, sprite::Hit};

/// An emitter's textures, at a moment on the clock.
pub struct Texturing<'a> {
    emitter: &'a Emitter,
    time: f64,
    second: Option<Sheet>,
    erosion_map: Option<Sheet>,
}

/// Where a pixel looks in a texture, and the pixels that one repeat of it takes there.
struct Lookup {
    uv: DVec2,
    across: DVec2,
    wraps: BVec2,
}

impl<'a> Texturing<'a> {
    /// `None` if its quads just show their texture.
    pub fn of(emitter: &'a Emitter, time: f64) -> Option<Self> {
        let sheet = |it: &Texture| Sheet::of(&Emitter { texture: it.clone(), ..Emitter::default() });
        let second = emitter.second_texture.as_ref().map(sheet);
        let erosion_map = emitter.erosion.as_ref().and_then(|it| it.map.as_ref()).map(sheet);
        (emitter.uv != Uv::default() || second.is_some() || emitter.erosion.is_some())
            .then_some(Self { emitter, time, second, erosion_map })
    }

    fn look_up(&self, uv: &Uv, hit: &Hit) -> Lookup {
        let (mut plain, mut across) = (0.5 + hit.point * dvec2(1.0, -1.0), hit.across);
        if uv.polar {
            let twist = f64::from(uv.twist);
            let polar = |p: DVec2| {
                let turns = (DVec2::Y.angle_to(p) / TAU).rem_euclid(1.0);
                dvec2(turns + twist * 2.0 * p.length(), 2.0 * p.length())
            };
            let point = hit.point.map(|x| if x.abs() > 0.5 { x.signum() - x } else { x });
            plain = polar(point);
            let [dx, dy] = DVec2::AXES.map(|axis| {
                let change = polar(point + 1e-7 * axis / hit.across) - plain;
                (change - change.round()) / 1e-7
            });
            across = (dx * dx + dy * dy).powf(-0.5).max(dvec2(0.0, 8.0));
        }
        let [tiling, offset, scroll] = [uv.tiling, uv.offset.min, uv.scroll].map(|v| v.as_dvec2());
        let repeat = offset.min(offset + tiling).floor();
        let leaves = offset.max(offset + tiling).cmpgt(repeat + 1.0);
        Lookup {
            uv: plain * tiling + offset + scroll * self.time - repeat,
            across: across / tiling.abs(),
            wraps: leaves | scroll.cmpne(DVec2::ZERO) | BVec2::new(uv.polar, false),
        }
    }

    /// The premultiplied light at `hit` of a particle that shows `frames` of `sheet` in `color`.
    pub fn light(
        &self,
        (particle, color): (&Particle, DVec4),
        (sheet, frames): (&Sheet, [(u32, f64); 2]),
        hit: &Hit,
    ) -> DVec4 {
        let sample = |sheet: &Sheet, frame, uv| {
            let Lookup { uv, across, wraps } = self.look_up(uv, hit);
            sheet.sample_wrapped(frame, across, uv, wraps)
        };
        let emitter = self.emitter;
        let own: DVec4 = frames.iter().map(|&(at, share)| sample(sheet, at, &emitter.uv) * share).sum();
        let texel = own * self.second.as_ref().map_or(DVec4::ONE, |it| sample(it, 0, &emitter.second_uv));
        let Some(erosion) = &emitter.erosion else { return texel * color };

        let amount = f64::from(erosion.over_life.at(particle.share as f32).unwrap());
        let (value, uv, values) = match &self.erosion_map {
            Some(map) => (sample(map, 0, &erosion.uv).x, &erosion.uv, (map, 0)),
            None => (own.w, &emitter.uv, (sheet, frames[0].0)),
        };
        let mut shares = eroded(erosion, amount, value);
        let pixels = (hit.across / uv.tiling.abs().as_dvec2()).element_product();
        if pixels < 256.0 && emitter.blend != Blend::Cutout {
            let weighed = values.0.pixels(values.1).iter().map(|pixel| match self.erosion_map {
                Some(_) => eroded(erosion, amount, pixel.x).extend(1.0),
                None => eroded(erosion, amount, pixel.w).extend(1.0) * pixel.w,
            });
            let sum: motes::glam::DVec3 = weighed.sum();
            shares = shares.lerp(sum.truncate() / sum.z, (256.0 / pixels).log(16.0).min(1.0));
        }
        let edge = erosion.edge_color.unwrap_or_default().as_dvec4();
        let glow = (edge * f64::from(erosion.edge_intensity) * texel.w * particle.alpha).with_w(texel.w * color.w);
        let glowing = shares.y * edge.w;
        texel * color * (shares.x - glowing) + glow * glowing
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
