//! The mean of each frame's shape, by which a quad keeps its light when it is too small to show that.

use std::sync::Arc;

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4, Vec4Swizzles, uvec2, vec2, vec3};

use super::{
    Look, lights,
    tables::{SHARED, Tables},
};
use crate::effect::{Channels, Emitter, Image, Lighting, SixWay, SixWayChannel, Texture};

/// Samples along each edge of a frame.
const TAPS: u32 = 32;

impl Tables {
    /// Returns the first row of those of `emitter`, which is the next of `all`. Emitters that have
    /// the same ones share them.
    pub(super) fn add_shapes(&mut self, emitter: &Emitter, all: &[Emitter]) -> u32 {
        let is_lit = |it: &Emitter| lights::look(it).contains(Look::LIT);
        let Some(lighting) = emitter.lighting.as_ref().filter(|_| is_lit(emitter)) else {
            return 0;
        };
        if self.is_instances {
            return SHARED;
        }
        let frames = |it: &Emitter| (is_lit(it), it.grid(), it.frame_count());
        let twin = all.iter().zip(&self.emitters).find(|(it, _)| {
            (frames(it), &it.lighting, &it.texture)
                == (frames(emitter), &emitter.lighting, &emitter.texture)
        });
        twin.map(|(_, encoded)| encoded.mean_shapes).unwrap_or_else(|| {
            let first = self.rows.len() as u32;
            self.rows.extend(rows(emitter, lighting));
            first
        })
    }
}

/// Two for each frame, as `load_shape` in `shaders/render/illuminate.glsl` reads them.
fn rows(emitter: &Emitter, lighting: &Lighting) -> impl Iterator<Item = UVec4> {
    // The pixels of a lent image are not known, so it counts as a middling grey.
    let sheet = |texture: &Texture, channels| Sheet {
        image: texture.load_as(channels).ok(),
        grid: emitter.grid(),
    };
    let own = sheet(&emitter.texture, Channels::Color);
    let maps = Vec::from_iter(lighting.maps().map(|(_, map)| sheet(map, Channels::Data)));
    (0..emitter.frame_count()).flat_map(move |frame| {
        let map = |index: usize, uv| maps[index].at(frame, uv);
        match lighting {
            Lighting::Round => normals(own.mean(frame, |uv| moments(vec2(uv.x, 1.0 - uv.y)))),
            Lighting::NormalMap(_) => normals(own.mean(frame, |uv| moments(map(0, uv).xy()))),
            Lighting::SixWay(six) => sides(six, own.mean(frame, |uv| [map(0, uv), map(1, uv)])),
        }
    })
}

/// The normal that red and green stand for, and its square.
fn moments(code: Vec2) -> [Vec4; 2] {
    let xy = (2.0 * code - 1.0).clamp_length_max(1.0);
    let normal = Vec4::from((xy, (1.0 - xy.length_squared()).max(0.0).sqrt(), 0.0));
    [normal, normal * normal]
}

fn normals([mean, square]: [Vec4; 2]) -> [UVec4; 2] {
    bytemuck::cast([mean, (square - mean * mean).max(Vec4::ZERO)])
}

fn sides(maps: &SixWay, means: [Vec4; 2]) -> [UVec4; 2] {
    use SixWayChannel::*;
    let mean = |wanted| maps.find(wanted).map_or(-1.0, |index| means[index / 4][index % 4]);
    let faces = |[x, y, z]: [SixWayChannel; 3]| -> Vec3 { vec3(mean(x), mean(y), mean(z)) };
    let [positive, negative]: [UVec4; 2] = bytemuck::cast([
        faces([Right, Top, Front]).extend(mean(Emissive)),
        faces([Left, Bottom, Back]).extend(0.0),
    ]);
    let channels = maps.channels.as_flattened().iter().rev();
    [positive, negative.with_w(channels.fold(0, |word, &channel| word << 4 | channel as u32))]
}

struct Sheet {
    image: Option<Arc<Image>>,
    grid: UVec2,
}

impl Sheet {
    fn at(&self, frame: u32, uv: Vec2) -> Vec4 {
        let Some(image) = &self.image else { return Vec4::splat(0.5) };
        let cell = uvec2(frame % self.grid.x, frame / self.grid.x).as_vec2();
        let texel = ((cell + uv) / self.grid.as_vec2() * image.size().as_vec2()).as_uvec2();
        let texel = texel.min(image.size() - 1);
        image.pixel(texel.x, texel.y).min(Vec4::ONE)
    }

    /// Of `values` over a frame, weighted by the light that it shows.
    fn mean(&self, frame: u32, values: impl Fn(Vec2) -> [Vec4; 2]) -> [Vec4; 2] {
        let (mut sums, mut total) = ([Vec4::ZERO; 2], 0.0);
        for tap in 0..TAPS * TAPS {
            let uv = (uvec2(tap % TAPS, tap / TAPS).as_vec2() + 0.5) / TAPS as f32;
            let texel = self.at(frame, uv);
            let weight = texel.xyz().element_sum() * texel.w + 1e-12;
            sums.iter_mut().zip(values(uv)).for_each(|(sum, value)| *sum += value * weight);
            total += weight;
        }
        sums.map(|sum| sum / total)
    }
}
