//! Ground, seen from above.

use glam::{Vec2, vec3};

use super::{
    Cell, Image, ease,
    noise::{Dice, billow, fractal, tiling},
};

pub fn meadow(cell: Cell) -> Image {
    let mut dice = Dice(9);
    cell.paint(|p| {
        let dryness = ease(-0.3, 0.45, tiling((p * 4.0).extend(0.0), 8, 4));
        let tussocks = 1.0 + 0.7 * tiling((p * 32.0).extend(3.0), 32, 2);
        let color = vec3(0.05, 0.085, 0.018).lerp(vec3(0.13, 0.14, 0.04), dryness);
        (color * tussocks * dice.range(0.85, 1.15)).extend(1.0)
    })
}

pub fn clearing(cell: Cell) -> Image {
    let height = |p: Vec2| {
        let pebbles = (billow((p * 23.0).extend(p.x * 7.0 + p.y * 3.0)) - 0.17).max(0.0);
        fractal((p * 14.0).extend(0.0), 4) + 3.0 * pebbles
    };
    cell.paint(|p| {
        let lamp = ease(1.0, 0.3, p.length()) / (1.0 + 22.0 * p.length_squared());
        // Slopes that face the middle catch its light.
        let here = height(p);
        let facing = 1.0 + 3.0 * (here - height(p - p.normalize() * 0.004));
        (vec3(1.0, 0.9, 0.8) * lamp * facing.max(0.15) * (0.7 + 0.4 * here)).extend(1.0)
    })
}
