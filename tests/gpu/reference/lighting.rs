//! The light on a quad, by the manual. Every light is taken anew at every pixel, so this is what the
//! library's few colours stand in for.

use std::sync::Arc;

use motes::{
    Emitter, Light,
    effect::{Image, Lighting, SixWayChannel, Texture},
    glam::{DMat3, DVec2, DVec3, DVec4, Vec4, dvec2},
};

use super::{
    Eye, Sheet,
    modes::Quad,
    particle::{Particle, smoothstep},
};

/// The channels of an emitter's maps, each as a grey sheet of its own.
pub fn channels(emitter: &Emitter) -> Vec<Sheet> {
    let maps = match &emitter.lighting {
        Some(Lighting::NormalMap(map)) => std::slice::from_ref(map),
        Some(Lighting::SixWay(maps)) => &maps.textures[..],
        _ => &[],
    };
    let grey = |map: &Texture, channel: usize| {
        let map = map.load().unwrap();
        let pixel = |x, y| Vec4::splat(map.pixel(x, y)[channel]).with_w(1.0);
        let texture = Texture::Pixels(Arc::new(Image::from_fn(map.width(), map.height(), pixel)));
        Sheet::of(&Emitter { texture, ..emitter.clone() })
    };
    maps.iter().flat_map(|map| (0..4).map(move |channel| grey(map, channel))).collect()
}

pub struct LitQuad<'a> {
    pub lights: &'a [Light],
    pub channels: &'a [Sheet],
    pub particle: &'a Particle<'a>,
    pub quad: &'a Quad,
    pub eye: &'a Eye,
}

impl LitQuad<'_> {
    /// What multiplies the texture, at each point of a quad that is `across` pixels at its centre.
    pub fn shader(&self, sheet: &Sheet, across: DVec2) -> impl Fn(DVec2, DVec2) -> DVec4 {
        let shown = smoothstep((across.min_element() - 2.0) / 6.0);
        let is_even = shown < 1.0 && self.particle.emitter.lighting.is_some();
        let mean = if is_even { self.mean(sheet) } else { DVec4::ZERO };
        move |across, point| mean.lerp(self.at(across, point), if is_even { shown } else { 1.0 })
    }

    fn mean(&self, sheet: &Sheet) -> DVec4 {
        let (mut sum, mut total) = (DVec4::ZERO, 0.0);
        for tap in 0..24 * 24 {
            let point = (dvec2(f64::from(tap % 24), f64::from(tap / 24)) + 0.5) / 24.0 - 0.5;
            let weight = self.sample(sheet, DVec2::MAX, point).truncate().element_sum();
            sum += self.at(DVec2::MAX, point) * weight;
            total += weight;
        }
        sum / total
    }

    fn sample(&self, sheet: &Sheet, across: DVec2, point: DVec2) -> DVec4 {
        let texel = |(frame, share)| sheet.sample(frame, across, point) * share;
        self.particle.frames(self.eye).map(texel).iter().sum()
    }

    fn at(&self, across: DVec2, point: DVec2) -> DVec4 {
        let (color, Quad { centre, right, up }) = (self.particle.color(self.eye), self.quad);
        let Some(lighting) = &self.particle.emitter.lighting else { return color };
        let front = right.cross(*up).normalize();
        let front = front * front.dot(self.eye.seen_from(*centre)).signum();
        let to_quad = DMat3::from_cols(right.normalize(), up.normalize(), front).transpose();
        let value = |channel: usize| self.sample(&self.channels[channel], across, point).x;
        let named = |name| match lighting {
            Lighting::SixWay(maps) => {
                maps.channels.as_flattened().iter().position(|&it| it == name).map(value)
            }
            _ => None,
        };

        let response = |toward: Option<DVec3>| {
            use SixWayChannel::*;
            let xy = match lighting {
                Lighting::Round => 2.0 * point,
                Lighting::NormalMap(_) => 2.0 * dvec2(value(0), value(1)) - 1.0,
                Lighting::SixWay(_) => {
                    let sides = [Right, Top, Front, Left, Bottom, Back].into_iter().enumerate();
                    let weight =
                        |side: usize, l: DVec3| [l, -l][side / 3][side % 3].max(0.0).powi(2);
                    let share = |(side, name)| {
                        named(name).unwrap() * toward.map_or(1.0 / 6.0, |l| weight(side, l))
                    };
                    return sides.map(share).sum();
                }
            };
            let normal = xy.extend((1.0 - xy.length_squared()).max(0.0).sqrt());
            toward.map_or(1.0, |l| normal.dot(l).max(0.0) / normal.length_squared())
        };
        let place = centre + right * point.x + up * point.y;
        let light = self.lights.iter().map(|light| {
            let (toward, color) = arriving(light, place);
            color * response(toward.map(|l| to_quad * l))
        });
        let emission =
            self.particle.emission(self.eye) * named(SixWayChannel::Emissive).unwrap_or(1.0);
        (color.truncate() * light.sum::<DVec3>() + emission).extend(color.w)
    }
}

/// The direction to a light unless it is ambient, and its colour at `place`.
fn arriving(light: &Light, place: DVec3) -> (Option<DVec3>, DVec3) {
    let color = (light.color.truncate() * light.color.w * light.intensity).as_dvec3();
    let Some(position) = light.position else {
        return (light.direction.map(|way| -way.as_dvec3().normalize()), color);
    };
    let distance = position.distance(place);
    let window = light.range.map_or(1.0, |range| 1.0 - (distance / f64::from(range)).powi(4));
    let falloff = (f64::from(light.radius) / distance).min(1.0) * window.max(0.0);
    (Some((position - place) / distance), color * falloff * falloff)
}
