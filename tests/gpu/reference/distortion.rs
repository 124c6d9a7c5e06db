//! Particles that bend the scene behind them, by `docs/materials.md`.

use motes::glam::{DVec2, DVec4, UVec2, Vec4Swizzles, dvec2, uvec2};

use super::{Canvas, Sheet, modes, particle::Particle, sprite::Sprite, texturing};

impl Canvas<'_> {
    /// Redraws all that has been drawn, as it looks through `particles`.
    pub(super) fn distort(&mut self, particles: &[(Particle, &Sheet)]) {
        let eye = self.eye;
        let index = |pixel: UVec2| (pixel.y * eye.size.x + pixel.x) as usize;
        let mut sums = vec![(DVec2::ZERO, 0.0_f64); self.scene.len()];
        for (particle, sheet) in particles {
            let distortion = &particle.emitter.distortion;
            let map = Sheet::of_map(&distortion.map);
            for quad in modes::quads(particle, eye) {
                let sprite = Sprite::new(&quad, eye, Some(sheet.point_size));
                for pixel in sprite.pixels(eye) {
                    let place = pixel.as_dvec2() + 0.5;
                    let Some(hit) = sprite.hit(eye, place) else { continue };
                    let inside = (0.5 - hit.point.abs()) * hit.across + 0.5;
                    let coverage = inside.clamp(DVec2::ZERO, DVec2::ONE).element_product();
                    let alpha =
                        sheet.sample(0, hit.across, hit.point).w * particle.alpha(eye) * coverage;
                    if alpha == 0.0 || hit.depth > self.scene[index(pixel)] {
                        continue;
                    }
                    let bend = 2.0
                        * texturing::sample(&map, 0, &distortion.uv, particle.age, &hit).xy()
                        - 1.0;
                    let bend = bend.signum() * (bend.abs() * 128.0 - 1.0).max(DVec2::ZERO) / 127.0;
                    // These are the quad's edges on the screen, if it is parallel to that.
                    let [right, up] = [quad.right, quad.up].map(|edge| {
                        (eye.turn.inverse() * edge).truncate().normalize() * dvec2(1.0, -1.0)
                    });
                    let reach = hit.across.min_element() * f64::from(distortion.strength) * alpha;
                    let (offset, depth) = &mut sums[index(pixel)];
                    (*offset, *depth) =
                        (*offset + (right * bend.x + up * bend.y) * reach, depth.max(hit.depth));
                }
            }
        }

        let straight = self.picture.clone();
        for (own, &(offset, depth)) in
            sums.iter().enumerate().filter(|(_, sum)| sum.0 != DVec2::ZERO)
        {
            let pixel = uvec2(own as u32 % eye.size.x, own as u32 / eye.size.x);
            let place = (pixel.as_dvec2() + offset).clamp(DVec2::ZERO, (eye.size - 1).as_dvec2());
            self.picture.pixels[own] = DVec4::ZERO;
            for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| place.floor() + it)
            {
                let tap = index(corner.as_uvec2().min(eye.size - 1));
                let seen = if self.scene[tap] < depth { own } else { tap };
                self.picture.pixels[own] +=
                    straight.pixels[seen] * (1.0 - (corner - place).abs()).element_product();
                self.picture.undecided[own] |= straight.undecided[tap];
            }
        }
    }
}
