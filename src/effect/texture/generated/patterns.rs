//! Patterns that multiply, erode and bend other textures. All but the lens tile.

use glam::{Vec2, Vec4};

use super::{Cell, Image, ease, noise::tiling};

/// Noise that repeats once over a cell, with `period` features along each edge. Each `slice` differs.
fn field(p: Vec2, period: i32, octaves: u32, slice: f32) -> f32 {
    tiling((p * 0.5 * period as f32).extend(slice), period, octaves)
}

/// Bends `p` by noise, which hides the lattice and still tiles.
fn warped(p: Vec2, by: f32) -> Vec2 {
    p + by * Vec2::new(field(p, 4, 2, 1.3), field(p, 4, 2, 2.9))
}

/// Each value from 0 to 1 covers the same area, so that erosion by it keeps a steady pace.
pub fn noise(cell: Cell) -> Image {
    let raw = cell.mask(|p| 0.5 + 0.5 * field(warped(p, 0.2), 4, 5, 0.4));
    let mut sorted = Vec::from_iter(raw.iter().map(|pixel| pixel.w));
    sorted.sort_by(f32::total_cmp);
    Image::from_fn(raw.width(), raw.height(), |x, y| {
        let rank = sorted.partition_point(|&value| value < raw.pixel(x, y).w);
        Vec4::ONE.with_w((rank as f32 + 0.5) / sorted.len() as f32)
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
