//! Patterns that multiply, erode and bend other textures. All but the lens and the stroke tile.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};

use super::{Cell, Image, ease, noise::tiling};

/// Noise that repeats once over a cell, with `period` features along each edge. Each `slice` differs.
fn field(p: Vec2, period: i32, octaves: u32, slice: f32) -> f32 {
    tiling((p * 0.5 * period as f32).extend(slice), period, octaves)
}

/// Bends `p` by noise, which hides the lattice and still tiles.
fn warped(p: Vec2, by: f32) -> Vec2 {
    p + by * Vec2::new(field(p, 4, 2, 1.3), field(p, 4, 2, 2.9))
}

/// Makes each alpha from 0 to 1 cover the same area, so that erosion by it keeps a steady pace.
fn equalised(raw: &Image) -> Image {
    let mut sorted = Vec::from_iter(raw.iter().map(|pixel| pixel.w));
    sorted.sort_by(f32::total_cmp);
    Image::from_fn(raw.width(), raw.height(), |x, y| {
        let rank = sorted.partition_point(|&value| value < raw.pixel(x, y).w);
        Vec4::ONE.with_w((rank as f32 + 0.5) / sorted.len() as f32)
    })
}

pub fn noise(cell: Cell) -> Image {
    equalised(&cell.mask(|p| 0.5 + 0.5 * field(warped(p, 0.2), 4, 5, 0.4)))
}

/// Noise that is eight times as long as it is high. It goes once around a tube, and so tiles.
fn fibres(p: Vec2) -> f32 {
    let around = Vec2::from_angle(p.x * PI) * 0.35;
    tiling(Vec3::new(around.x, p.y * 8.0, around.y) + 0.5, 16, 3)
}

pub fn streaks(cell: Cell) -> Image {
    equalised(&cell.mask(|p| 0.5 + 0.5 * fibres(p)))
}

pub fn stroke(cell: Cell) -> Image {
    cell.mask(|p| {
        let within = 0.5 - 0.5 * p.y;
        let wake = ease(1.0, 0.0, within).powi(2) * ease(-0.5, 0.6, fibres(p)).powi(2);
        ease(0.0, 0.04, within) * (0.75 * (-14.0 * within).exp() + 0.3 * wake).min(1.0)
    })
}

/// Bright lines where two noises pass through 0.
pub fn veins(cell: Cell) -> Image {
    cell.mask(|p| {
        let q = warped(p, 0.3);
        let line = |value: f32| 1.0 / (1.0 + (value / 0.035).powi(2)).powf(0.8);
        let strength = ease(-0.45, 0.35, field(p, 4, 2, 3.4));
        let (coarse, fine) = (line(field(q, 4, 4, 0.6)), line(field(q, 8, 3, 5.5)));
        coarse * (0.25 + 0.75 * strength) + 0.35 * fine * (1.0 - coarse)
    })
}

pub fn ripples(cell: Cell) -> Image {
    let raw = cell.paint(|p| {
        let channel = |slice| 0.5 + 0.8 * field(warped(p, 0.15), 8, 2, slice);
        Vec4::new(channel(0.5), channel(4.5), 0.5, 1.0)
    });
    // On average it moves nothing.
    let excess = raw.iter().sum::<Vec4>() / cell.size.element_product() as f32 - 0.5;
    Image::from_fn(raw.width(), raw.height(), |x, y| (raw.pixel(x, y) - excess).with_w(1.0))
}

pub fn lens(cell: Cell) -> Image {
    cell.paint(|p| Vec4::from((0.5 - 0.5 * p, 0.5, 1.0)))
}
