//! Flames, and the colour of hot things.

use glam::{Vec3, vec3};

use super::{Cell, Image, ease, noise::tiling};

/// The light of soot from cold at 0, through red and orange, to a bright yellow at 1.
pub fn incandescence(heat: f32) -> Vec3 {
    let heat = heat.clamp(0.0, 1.2);
    vec3(3.0 * heat.powi(2), 1.2 * heat.powf(3.6), 0.25 * heat.powi(6))
}

pub fn flame(cell: Cell) -> Image {
    // The noise rises by exactly its period over the sheet, so the frames loop.
    let rise = 4.0 * cell.progress();
    cell.paint(|p| {
        let height = 0.5 + 0.5 * p.y;
        let q = vec3(p.x * 1.3, height * 2.6 - rise, 0.5);
        let x = p.x + 1.1 * height * tiling(q + Vec3::Z, 4, 3);
        let width = 1.5 * height.sqrt() * (1.0 - height) + 0.12;
        let tears = tiling(vec3(x * 3.2, q.y, 2.5), 4, 5);
        let fuel = 1.0 - (x / width).powi(2) - 0.75 * height + (0.8 + 1.5 * height) * tears;
        let frame = ease(0.98, 0.8, p.abs().max_element()) * ease(0.02, 0.3, height);
        let light = incandescence(0.48 + 0.5 * fuel) / 3.0;
        light.extend(ease(0.0, 0.14, fuel) * frame)
    })
}
