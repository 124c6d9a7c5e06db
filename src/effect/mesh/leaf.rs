//! A maple leaf: a curled sheet, and the texture that cuts it out.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::{Mesh, Surface, Vertex, Wrap, solids::grid};
use crate::effect::{Image, texture::generated::noise::fractal};

const PIXELS: u32 = 128;
/// Where the veins meet, on a sheet that runs from −0.5 to 0.5.
const BASE: Vec2 = vec2(0.0, -0.22);
/// Each main vein of the right half: its angle from upright in radians, and its length.
const VEINS: [(f32, f32); 3] = [(0.0, 0.7), (0.8, 0.62), (1.7, 0.4)];

pub fn mesh() -> Mesh {
    let (vertices, triangles) = grid(4, 3, |uv| {
        let (x, y) = (uv.x - 0.5, 0.5 - uv.y);
        // It is cupped across, and arched and a little twisted along.
        let height = 0.5 * x * x - 0.3 * y * y + 0.15 * x * y - 0.02;
        let normal = vec3(-x - 0.15 * y, 0.6 * y - 0.15 * x, 1.0);
        Vertex { normal, ..Vertex::at(vec3(x, y, height)) }
    });
    let texture = Image::from_fn(PIXELS, PIXELS, |x, y| {
        color((vec2(x as f32, y as f32) + 0.5) / PIXELS as f32 * vec2(1.0, -1.0) + vec2(-0.5, 0.5))
    });
    let surface = Surface {
        texture: Some(Arc::new(texture)),
        wrap: [Wrap::Clamp; 2],
        cutoff: None,
        two_sided: true,
    };
    Mesh::with_surfaces(vertices, vec![(triangles, surface)]).expect("the leaf is sound")
}

fn color(point: Vec2) -> Vec4 {
    let from_base = vec2(point.x.abs(), point.y) - BASE;
    // How far it is within the outline, and from the middle of a vein, less that one's half width.
    let (mut inside, mut off_vein) = (-1f32, 1f32);
    for (angle, length) in VEINS {
        let Vec2 { x: across, y: along } = Vec2::from_angle(angle).rotate(from_base);
        let (share, across) = (along / length, across.abs());
        if (0.0..1.0).contains(&share) {
            // Side veins leave at a slant, and each ends in a tooth.
            let rib = (4.0 * (share - 0.9 * across / length) + 0.4).rem_euclid(1.0);
            let width = 0.62 * length * share.powf(0.8) * (1.0 - share).powf(0.85);
            inside = inside.max(width * (0.8 + 0.4 * rib) - across);
            off_vein = off_vein.min(across - 0.006 * (1.0 - share));
            if across < 0.8 * width {
                off_vein = off_vein.min(0.004 + rib.min(1.0 - rib) * length / 5.0);
            }
        }
    }
    let sway = point.x - 0.6 * from_base.y * from_base.y;
    let stalk = (0.012 - sway.abs()).min(0.02 - from_base.y).min(point.y + 0.48);
    let blade = inside.max(0.07 - (from_base - vec2(0.0, 0.03)).length());

    let mottle = fractal((point * 7.0).extend(0.5), 4);
    let toward_rim = from_base.length() / 0.7;
    let flesh = Vec3::ONE.lerp(vec3(0.9, 0.55, 0.5), (toward_rim + mottle).clamp(0.0, 1.0));
    let vein = (1.0 - off_vein * PIXELS as f32).clamp(0.0, 1.0);
    let light = (flesh * (0.85 + 0.3 * mottle)).lerp(vec3(0.45, 0.35, 0.3), 0.7 * vein);
    let light = if blade < 0.0 && stalk > blade { vec3(0.4, 0.3, 0.25) } else { light };
    light.min(Vec3::ONE).extend(0.5 + blade.max(stalk) * PIXELS as f32)
}
