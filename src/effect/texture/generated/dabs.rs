//! Solids made of many small spheres, which can be lit and then drawn from any side.

use glam::{Mat3, Vec3, Vec4, vec2, vec3};

use super::{Cell, Image};

struct Dab {
    centre: Vec3,
    radius: f32,
    color: Vec3,
}

/// A solid that stands on y = −1, within the cube from −1 to 1.
#[derive(Default)]
pub struct Model(Vec<Dab>);

impl Model {
    pub fn dab(&mut self, centre: Vec3, radius: f32, color: Vec3) {
        self.0.push(Dab { centre, radius, color });
    }

    /// A tapering rod between two points, each with its radius.
    pub fn rod(&mut self, from: (Vec3, f32), to: (Vec3, f32), mut color: impl FnMut(Vec3) -> Vec3) {
        let steps = (from.0.distance(to.0) / (0.5 * to.1).clamp(0.004, 0.01)).ceil();
        for step in 0..=steps as u32 {
            let t = step as f32 / steps;
            let centre = from.0.lerp(to.0, t);
            self.dab(centre, from.1 + (to.1 - from.1) * t, color(centre));
        }
    }

    /// Lights it by the sun of `day-sky` and by the sky, with the shadows that it casts on itself.
    pub fn in_daylight(mut self) -> Self {
        let (sun, sky) = (vec3(2.3, 2.0, 1.45), vec3(0.26, 0.34, 0.44));
        let lamps = [(vec3(-0.7, 0.6, 0.35), sun), (Vec3::Y, sky), (vec3(0.5, 0.2, 0.8), sky)];
        let mut light = vec![0.5 * sky; self.0.len()];
        for (toward, color) in lamps {
            self.shine(toward.normalize(), |index, share| light[index] += color * share);
        }
        self.0.iter_mut().zip(light).for_each(|(dab, light)| dab.color *= light);
        self
    }

    /// Visits the dabs from the nearest to a lamp, each dimming the beam that it lies in.
    fn shine(&self, toward: Vec3, mut receive: impl FnMut(usize, f32)) {
        const BEAMS: usize = 64;
        const WIDTH: f32 = 3.5 / BEAMS as f32;
        let (right, up) = toward.any_orthonormal_pair();
        let mut order: Vec<_> = self.0.iter().map(|dab| -dab.centre.dot(toward)).zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut beams = vec![[1f32; BEAMS]; BEAMS];
        for (_, index) in order {
            let dab: &Dab = &self.0[index];
            let along = |axis| (dab.centre.dot(axis) / WIDTH + BEAMS as f32 / 2.0) as usize;
            let beam = &mut beams[along(up)][along(right)];
            receive(index, *beam);
            *beam *= 1.0 - (2.0 * (dab.radius / WIDTH).powi(2)).min(0.12);
        }
    }

    /// Its orthographic picture, 2 high, from `azimuth` radians anticlockwise of +Z and
    /// `elevation` radians above level.
    pub fn draw(&self, cell: Cell, azimuth: f32, elevation: f32) -> Image {
        let view = Mat3::from_rotation_x(elevation) * Mat3::from_rotation_y(-azimuth);
        let size = cell.size.as_vec2();
        let scale = size.y / 2.0;
        let mut nearest = vec![(f32::MIN, Vec4::ZERO); cell.size.element_product() as usize];
        for dab in &self.0 {
            let centre = view * dab.centre * scale;
            let (middle, radius) = (size / 2.0 + vec2(centre.x, -centre.y), dab.radius * scale);
            let radius = radius.max(0.6);
            let first = (middle - radius).as_uvec2();
            let last = (middle + radius).as_uvec2().min(cell.size - 1);
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let offset = (vec2(x as f32, y as f32) + 0.5 - middle) / radius;
                    let bulge = 1.0 - offset.length_squared();
                    let pixel = &mut nearest[(y * cell.size.x + x) as usize];
                    let depth = centre.z + radius * bulge.max(0.0).sqrt();
                    if bulge > 0.0 && depth > pixel.0 {
                        let shade = 0.8 - 0.4 * (offset.x + offset.y);
                        *pixel = (depth, (dab.color * shade).extend(1.0));
                    }
                }
            }
        }
        Image::from_fn(cell.size.x, cell.size.y, |x, y| nearest[(y * cell.size.x + x) as usize].1)
    }
}
