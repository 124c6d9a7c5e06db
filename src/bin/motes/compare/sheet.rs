//! The modes side by side. A wide lens parts those that face the eye from those parallel to the
//! screen, and a rolled camera parts those that keep the world's upright from those that keep its own.

use std::sync::Arc;

use anyhow::Result;
use motes::{
    Billboard, Effect, Emitter, Tuning,
    effect::{Background, Blend, Image, Lens, Shape, Texture},
    glam::{IVec2, UVec2, Vec2, Vec3, Vec4, dvec3, ivec2, uvec2, vec3, vec4},
    headless::{Gpu, Picture, Renderer, Settings},
};

use super::lettering::{self, CELL};

const WIDTH: u32 = 1920;
const INK: Vec4 = vec4(0.01, 0.01, 0.015, 1.0);
const PAPER: Vec4 = vec4(0.9, 0.88, 0.8, 1.0);

/// A panel for each mode, under its name.
pub fn draw(gpu: &Gpu, modes: &[Billboard], tuning: Option<Tuning>) -> Result<Picture> {
    let count = modes.len() as u32;
    let columns = if count <= 3 { count } else { count.div_ceil(2).min(5) };
    let panel = uvec2(WIDTH / columns, WIDTH / columns * 7 / 8);
    let size = panel * uvec2(columns, count.div_ceil(columns));
    let mut sheet = Picture { size, pixels: vec![INK; size.element_product() as usize] };

    let dot = panel.x as i32 / 128;
    for (index, &mode) in (0..).zip(modes) {
        // Cut-outs have hard edges, so each pixel is the mean of four.
        let settings = Settings { size: panel * 2, tuning, ..Settings::default() };
        let fine = Renderer::new(gpu, &scene(mode), &settings)?.picture()?;
        let corner = panel * uvec2(index % columns, index / columns);
        for at in (0..panel.y).flat_map(|y| (2..panel.x - 2).map(move |x| uvec2(x, y))) {
            let in_title = at.as_ivec2() / dot - 2;
            let color = if in_title.y < CELL.y + 2 {
                if lettering::is_inked(mode.name(), in_title) { PAPER } else { INK }
            } else {
                let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| 2 * at + step);
                four.iter().map(|at| fine.at(at.x, at.y)).sum::<Vec4>() / 4.0
            };
            sheet.pixels[((corner.y + at.y) * size.x + corner.x + at.x) as usize] = color;
        }
    }
    Ok(sheet)
}

/// Cards above a chequered floor.
fn scene(billboard: Billboard) -> Effect {
    let solid = Emitter { blend: Blend::Cutout, near_fade: Some(0.0), ..Emitter::default() };
    let places = [-3.5, -1.0, 1.2].map(|z| [-2.4, 0.0, 2.4].map(|x| vec3(x, 0.8, z)));
    let cards = Emitter {
        shape: Shape::Points(places.concat()),
        burst: places.as_flattened().len() as u32,
        // Only the `velocity` mode shows this, since no time passes.
        velocity: vec3(1.0, 1.0, 0.0).into(),
        size: Vec2::splat(1.2).into(),
        texture: painted(176, card),
        billboard,
        ..solid.clone()
    };
    let floor = Emitter {
        burst: 1,
        size: Vec2::splat(16.0).into(),
        texture: painted(512, |at| {
            let shade = if (at / 32).element_sum() % 2 == 0 { 0.06 } else { 0.1 };
            vec4(0.8 * shade, shade, 0.9 * shade, 1.0)
        }),
        billboard: Billboard::Fixed,
        normal: Vec3::Y,
        ..solid
    };
    let (eye, target, up) = (dvec3(0.5, 2.8, 3.6), dvec3(0.0, 0.9, 0.0), dvec3(0.35, 1.0, 0.0));
    Effect {
        emitters: vec![floor, cards],
        camera: Lens { eye, target, up, fov: 95.0, ortho_height: None },
        background: Background { color: vec4(0.08, 0.14, 0.26, 1.0), ..Background::default() },
        ..Effect::default()
    }
}

fn painted(edge: u32, paint: impl Fn(IVec2) -> Vec4) -> Texture {
    Texture::Pixels(Arc::new(Image::from_fn(edge, edge, |x, y| paint(uvec2(x, y).as_ivec2()))))
}

/// An R under a red top edge, so that any turn or mirroring shows.
fn card(at: IVec2) -> Vec4 {
    match at / 16 {
        dot if dot.y < 2 => vec4(0.85, 0.1, 0.05, 1.0),
        dot if lettering::is_inked("r", dot - ivec2(3, 3)) => INK,
        _ => PAPER,
    }
}
