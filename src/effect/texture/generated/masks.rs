//! White shapes whose picture is all in their alpha, and the goggles that filter a view.

use glam::{Vec4, vec2};

use super::{
    Cell, Image, ease,
    noise::{Dice, fractal},
};

pub fn soft_disc(cell: Cell) -> Image {
    cell.mask(|p| (1.0 - p.length_squared()).max(0.0).powi(2))
}

pub fn glow(cell: Cell) -> Image {
    cell.mask(|p| ease(1.0, 0.2, p.length()) / (1.0 + 60.0 * p.length_squared()))
}

pub fn spark(cell: Cell) -> Image {
    cell.mask(|p| {
        let rays = (-30.0 * p.abs().min_element()).exp() * (1.0 - p.length());
        ((-40.0 * p.length_squared()).exp() + rays) * ease(0.98, 0.6, p.length())
    })
}

pub fn ring(cell: Cell) -> Image {
    cell.mask(|p| {
        let unevenness = 0.8 + 0.5 * fractal((p.normalize() * 4.0).extend(p.length()), 3);
        ease(0.97, 0.9, p.length()) * ease(0.45, 0.92, p.length()).powi(4) * unevenness
    })
}

pub fn wisp(cell: Cell) -> Image {
    cell.mask(|p| {
        let q = (p * 2.0).extend(cell.index as f32 * 3.3);
        let curled = q + 0.9 * vec2(fractal(q + 7.0, 2), fractal(q + 13.0, 2)).extend(0.0);
        let body = ease(0.98, 0.0, p.length());
        body * ease(-0.35, 0.7, fractal(curled, 4) + 0.3 * body)
    })
}

pub fn goggles(cell: Cell) -> Image {
    let mut dice = Dice(3);
    let size = cell.size.as_vec2();
    cell.paint(|p| {
        let q = p.abs() * vec2(size.x / size.y, 1.0);
        let off_centre = q.distance(vec2(0.68, 0.0));
        let lens = ease(0.97, 0.86, off_centre) * (1.0 - 0.6 * ease(0.5, 1.8, q.length()));
        let row = ((p.y + 1.0) * size.y / 2.0) as u32;
        let scan_line = if row.is_multiple_of(3) { 0.7 } else { 1.0 };
        let tick = q.min_element() < 0.004 && (0.04..0.14).contains(&q.max_element());
        let passed = if tick { 0.05 } else { lens * scan_line * dice.range(0.75, 1.0) };
        Vec4::splat(passed).with_w(1.0)
    })
}
