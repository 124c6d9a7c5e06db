//! What lies in the distance: skies, stars and a city.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, Vec4, vec2, vec3};

use super::{
    Cell, Image, ease,
    noise::{Dice, fractal},
};

/// An equirectangular picture with its middle toward −Z, from the light in each direction.
fn panorama(cell: Cell, light: impl Fn(Vec3) -> Vec3) -> Image {
    cell.paint(|p| {
        let ((east, north), (up, level)) = ((p.x * PI).sin_cos(), (p.y * FRAC_PI_2).sin_cos());
        light(vec3(east * level, up, -north * level)).extend(1.0)
    })
}

/// How much of a high sheet of cloud lies along a direction.
fn cirrus(toward: Vec3) -> f32 {
    if toward.y <= 0.0 {
        return 0.0;
    }
    let overhead = vec3(toward.x * 1.6, 0.0, toward.z * 3.0) / (toward.y + 0.18);
    ease(-0.05, 0.55, fractal(overhead, 4)) * ease(0.0, 0.15, toward.y)
}

pub fn day(cell: Cell) -> Image {
    panorama(cell, |toward| {
        let haze = (-5.5 * toward.y.abs()).exp();
        let clear = vec3(0.045, 0.15, 0.46).lerp(vec3(0.52, 0.62, 0.72), haze);
        let sun = (12.0 * (toward.dot(vec3(-0.7, 0.6, 0.35).normalize()) - 1.0)).exp();
        clear.lerp(Vec3::splat(0.8), 0.35 * cirrus(toward)) + vec3(1.5, 1.3, 1.0) * sun
    })
}

pub fn dusk(cell: Cell) -> Image {
    panorama(cell, |toward| {
        let west = ease(-0.3, 1.0, toward.dot(vec3(-0.5, 0.0, -0.866)));
        let glow = |falloff: f32| (-falloff * toward.y.abs()).exp();
        let clear = vec3(0.008, 0.016, 0.055)
            + vec3(0.05, 0.07, 0.15) * glow(4.5)
            + vec3(0.75, 0.22, 0.04) * glow(14.0) * (0.1 + west * west);
        let cloud = vec3(0.014, 0.015, 0.035) + vec3(0.4, 0.09, 0.07) * glow(7.0) * west;
        clear.lerp(cloud, 0.8 * cirrus(toward))
    })
}

pub fn stars(cell: Cell) -> Image {
    // There is one star well inside each square of a grid, so none is cut by the edge.
    const SQUARE: u32 = 24;
    Image::from_fn(cell.size.x, cell.size.y, |x, y| {
        let mut dice = Dice(u64::from(y / SQUARE * cell.size.x + x / SQUARE));
        let star = vec2(dice.range(2.0, 21.0), dice.range(2.0, 21.0));
        let distance = star.distance(vec2((x % SQUARE) as f32, (y % SQUARE) as f32));
        Vec4::ONE.with_w(ease(1.7, 0.0, distance) * (0.02 + 0.98 * dice.unit().powi(9)))
    })
}

pub fn skyline(cell: Cell) -> Image {
    let (width, height) = (cell.size.x as usize, cell.size.y as usize);
    let mut pixels = vec![Vec4::ZERO; width * height];
    let mut dice = Dice(10);
    // The rows of towers come nearer, lower and darker.
    for (tallest, wall, lamps) in [(0.95, 0.02, 0.25), (0.65, 0.009, 0.6), (0.3, 0.003, 1.0)] {
        let mut left = 0;
        while left < width {
            let span = (dice.range(5.0, 12.0) as usize * 4 + 2).min(width - left);
            let downtown = 0.3 + 0.7 * ease(0.5, 0.05, (left as f32 / width as f32 - 0.5).abs());
            let roof = (height as f32 * tallest * downtown * dice.range(0.3, 0.9)) as usize;
            let (crown, occupied) = (dice.range(-12.0, 14.0), dice.range(0.05, 0.45));
            let lamp = vec3(1.0, 0.55, 0.2).lerp(vec3(0.7, 0.8, 0.9), dice.unit().powi(3)) * lamps;
            for x in 0..span {
                let set_back =
                    if (span / 4..span * 3 / 4).contains(&x) { crown as usize } else { 0 };
                for y in 0..roof + set_back {
                    let window = x % 4 >= 2 && y % 5 >= 3 && y + 4 < roof;
                    let mut room = Dice(((left + x / 4) * height + y / 5) as u64);
                    let lit = if window && room.unit() < occupied { room.unit() } else { 0.0 };
                    let light = vec3(0.8, 0.9, 1.6) * wall + lamp * lit;
                    pixels[(height - 1 - y) * width + left + x] = light.extend(1.0);
                }
            }
            left += span;
        }
    }
    Image::from_fn(cell.size.x, cell.size.y, |x, y| pixels[y as usize * width + x as usize])
}
