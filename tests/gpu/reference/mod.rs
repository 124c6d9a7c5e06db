//! A plain renderer in double precision: the oracle for both rasterisers.
//!
//! It shares nothing with the library but the description of an effect, and follows
//! `docs/billboards.md`. It casts a ray through each pixel at each quad, from back to front. It
//! knows bursts at known places with steady velocities, and takes every range at its `min`.

mod distortion;
mod eye;
mod lighting;
pub mod meshes;
mod modes;
mod particle;
mod sprite;
pub mod strip;
mod texture;
mod texturing;

use motes::{
    Effect,
    effect::Blend,
    glam::{DVec2, DVec3, DVec4, UVec2},
};

pub use self::{eye::Eye, texture::Sheet};
use self::{lighting::LitQuad, particle::Particle, sprite::Sprite};

/// How far from a hard edge, in pixels, the rounding of a draw record can change a pixel's side.
const HARD_EDGE: f64 = 0.08;

/// Premultiplied pixels, row by row from the top left.
#[derive(Clone)]
pub struct Expected {
    pub size: UVec2,
    pub pixels: Vec<DVec4>,
    /// The pixels that rounding may rightly put on either side of a hard edge or a change of level.
    pub undecided: Vec<bool>,
}

/// Through it, a surface of radiance L shows L × `transmittance` + `scattered`.
pub struct Fog {
    pub transmittance: DVec3,
    pub scattered: DVec3,
}

impl Fog {
    /// What it makes of a premultiplied colour.
    pub fn over(&self, color: DVec4) -> DVec4 {
        (color.truncate() * self.transmittance + self.scattered * color.w).extend(color.w)
    }
}

/// What `eye` sees of `effect` at `time`.
pub fn picture(effect: &Effect, eye: &Eye, time: f64, exact_corners: bool) -> Expected {
    let clear = |_| Fog { transmittance: DVec3::ONE, scattered: DVec3::ZERO };
    picture_through(effect, eye, time, exact_corners, &clear)
}

/// The same, with the `fog` in front of each point.
pub fn picture_through(
    effect: &Effect,
    eye: &Eye,
    time: f64,
    exact_corners: bool,
    fog: &dyn Fn(DVec3) -> Fog,
) -> Expected {
    let count = eye.size.element_product() as usize;
    let clear = effect.background.color.as_dvec4();
    let mut canvas = Canvas {
        eye,
        fog,
        scene: vec![f64::INFINITY; count],
        picture: Expected {
            size: eye.size,
            pixels: vec![clear.with_w(1.0) * clear.w; count],
            undecided: vec![false; count],
        },
    };
    canvas.draw_meshes(effect, time, false);
    let sheets: Vec<_> = effect.emitters.iter().map(Sheet::of).collect();
    let maps: Vec<_> = effect.emitters.iter().map(lighting::channels).collect();
    let mut particles: Vec<_> = (effect.emitters.iter().zip(sheets.iter().zip(&maps)))
        .filter(|(emitter, _)| emitter.mesh.is_none())
        .flat_map(|(emitter, sheet)| Particle::all(emitter, time).map(move |p| (p, sheet)))
        .collect();
    // Stable, so that at equal depths the later emitter and the later birth are on top.
    particles.sort_by(|(a, _), (b, _)| eye.depth(b.centre).total_cmp(&eye.depth(a.centre)));
    particles.sort_by_key(|(particle, _)| particle.emitter.blend != Blend::Cutout);
    let mut bending = Vec::from_iter(
        particles
            .extract_if(.., |it| it.0.emitter.blend == Blend::Distort)
            .map(|(it, (sheet, _))| (it, sheet)),
    );
    for (particle, (sheet, channels)) in &particles {
        if particle.emitter.blend != Blend::Cutout && !bending.is_empty() {
            canvas.distort(&std::mem::take(&mut bending));
        }
        let exact = exact_corners || particle.emitter.blend == Blend::Cutout;
        let hides = if particle.emitter.blend == Blend::Add { 0.0 } else { particle.alpha(eye) };
        let point_size = sheet.point_size / (3.0 * hides).max(1.0).sqrt();
        for quad in modes::quads(particle, eye) {
            let sprite = Sprite::new(&quad, eye, (!exact).then_some(point_size));
            let lit = LitQuad { lights: &effect.lights, channels, particle, quad: &quad, eye };
            canvas.draw(&sprite, particle, sheet, &lit);
        }
    }
    canvas.distort(&bending);
    canvas.draw_meshes(effect, time, true);
    canvas.picture
}

struct Canvas<'a> {
    eye: &'a Eye,
    fog: &'a dyn Fn(DVec3) -> Fog,
    /// The depth of the nearest cut-out.
    scene: Vec<f64>,
    picture: Expected,
}

impl Canvas<'_> {
    fn draw(&mut self, sprite: &Sprite, particle: &Particle, sheet: &Sheet, lit: &LitQuad) {
        let (emitter, eye) = (particle.emitter, self.eye);
        let (shade, frames) =
            (lit.shader(sheet, sprite.across.unwrap_or(DVec2::MAX)), particle.frames(eye));
        let between_levels =
            sprite.across.is_some_and(|across| sheet.is_between_levels(across, 0.002));
        let fog = (self.fog)(particle.centre);
        for pixel in sprite.pixels(eye) {
            let Some(hit) = sprite.hit(eye, pixel.as_dvec2() + 0.5) else { continue };
            let index = (pixel.y * eye.size.x + pixel.x) as usize;
            let inside = (0.5 - hit.point.abs()) * hit.across;
            let mut undecided = between_levels && inside.min_element() > -0.5;
            let coverage = if sprite.across.is_none() {
                // The GPU measures such a quad over blocks of 2 × 2 pixels.
                undecided = inside.min_element() > -HARD_EDGE
                    && (inside.min_element() < HARD_EDGE
                        || sheet.is_between_levels(hit.across, 0.2));
                f64::from(inside.min_element() >= 0.0)
            } else {
                (inside + 0.5).clamp(DVec2::ZERO, DVec2::ONE).element_product()
            };
            self.picture.undecided[index] |= undecided;
            if coverage == 0.0 {
                continue;
            }

            let color = shade(hit.across, hit.point) * sprite.dimming;
            let texel = |(frame, share)| sheet.sample(frame, hit.across, hit.point) * share;
            let mut light = frames.map(texel).iter().sum::<DVec4>() * color * coverage;
            if let Some(texturing) = &sheet.texturing {
                light =
                    texturing.light((particle, color, sprite.dimming), sheet, eye, &hit) * coverage;
            }
            light = fog.over(light);
            let gap = self.scene[index] - hit.depth;
            let is_close = |distance: f64| distance.abs() < 1e-3 * hit.depth;
            undecided |= is_close(hit.depth - eye.near) || (emitter.soft == 0.0 && is_close(gap));
            if emitter.blend == Blend::Cutout {
                let cutoff = f64::from(emitter.cutoff) / color.w;
                let [least, most] = sheet.thresholds(frames[0].0, hit.across, cutoff);
                undecided |= (least..most).contains(&(light.w / color.w));
                light = if light.w / color.w >= most { light / light.w } else { DVec4::ZERO };
            } else if emitter.soft > 0.0 {
                light *= (gap / f64::from(emitter.soft)).clamp(0.0, 1.0);
            }
            self.picture.undecided[index] |= undecided;

            if gap >= 0.0 && hit.depth >= eye.near {
                let behind = &mut self.picture.pixels[index];
                *behind = light + *behind * (1.0 - light.w);
                if emitter.blend == Blend::Cutout && light.w > 0.0 {
                    self.scene[index] = hit.depth;
                }
            }
        }
    }
}
