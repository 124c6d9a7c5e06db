//! Smoke, fire and cloud: lumpy volumes that shadow themselves.

use glam::{FloatExt, Vec3, Vec4, vec3};

use super::{Cell, Image, ease, fire, noise::billow};

/// Samples along each line of sight.
pub const SLICES: usize = 22;

/// A ball with three sizes of lump on it, inside the unit sphere.
pub struct Puff {
    pub radius: f32,
    /// Where in the noise its lumps come from. Moving this makes them roll.
    pub drift: Vec3,
    /// The height of the largest lumps.
    pub lumps: f32,
    /// The distance from its surface to its full density.
    pub softness: f32,
    /// The optical depth of a unit of length.
    pub density: f32,
}

/// What is seen along one line of sight.
#[derive(Default)]
struct Sight {
    alpha: f32,
    /// The share of the sun's light that reaches what is seen.
    sun: f32,
    /// How far what is seen stands out from the plain ball; negative in the creases.
    relief: f32,
}

/// The share of light that reaches an optical `depth`. It falls more slowly than Beer's law, as light
/// that is scattered many times does.
#[inline]
pub fn scattered(depth: f32) -> f32 {
    1.0 / (1.0 + depth * (0.6 + 0.25 * depth))
}

impl Puff {
    pub fn smoke(cell: Cell) -> Self {
        let t = cell.progress();
        Self {
            radius: 0.72.lerp(0.8, t),
            drift: vec3(0.3, 1.0 - 0.9 * t, 0.5 - 0.5 * t),
            lumps: 0.36.lerp(0.6, t),
            softness: 0.14.lerp(0.4, t),
            density: 14.0 * 0.2f32.powf(t),
        }
    }

    pub fn fireball(cell: Cell) -> Self {
        let t = cell.progress();
        Self {
            radius: 0.66.lerp(0.76, t),
            drift: vec3(2.1, 2.0 - 0.8 * t, 1.5 - 0.6 * t),
            lumps: 0.7,
            softness: 0.3.lerp(0.4, t),
            density: 16.0 * 0.4f32.powf(t),
        }
    }

    pub fn cloud(cell: Cell) -> Self {
        let drift = vec3(1.3, 0.7, 2.1) * cell.index as f32;
        Self { radius: 0.7, drift, lumps: 0.5, softness: 0.2, density: 13.0 }
    }

    #[inline]
    pub fn density_at(&self, p: Vec3) -> f32 {
        let distance = p.length();
        if distance > 0.97 {
            return 0.0;
        }
        let q = p / self.radius;
        let mut depth = self.radius - distance + self.lumps * billow(q * 1.3 + self.drift);
        // Finer lumps matter only near the surface.
        if (-0.2 * self.lumps..self.softness + 0.4 * self.lumps).contains(&depth) {
            depth += self.lumps * 0.5 * billow(q * 3.1 - self.drift);
            depth += self.lumps * 0.25 * billow(q * 7.3 + self.drift);
        }
        self.density * ease(0.0, self.softness, depth) * ease(0.97, 0.85, distance)
    }

    /// The sun is above, to the left and in front, so each row's shadows follow from those of the
    /// row before, and no ray has to be traced toward it.
    fn paint(&self, cell: Cell, shade: impl Fn(Sight) -> Vec3) -> Image {
        let (slice, row) = (2.0 / SLICES as f32, 2.0 / cell.size.y as f32);
        let mut shadows = vec![[0f32; SLICES]; cell.size.x as usize];
        let mut upper_left = [0f32; SLICES];
        let mut column = 0;
        cell.paint(|p| {
            let above = shadows[column];
            let mut sight = Sight::default();
            for i in 1..SLICES {
                let point = p.extend(1.0 - slice * (i as f32 + 0.5));
                let density = self.density_at(point);
                let shadow = 0.55 * upper_left[i] + 0.33 * above[i] + 0.12 * above[i - 1];
                shadows[column][i] = shadow + density * row;
                if density > 0.0 && sight.alpha < 0.995 {
                    let seen = (1.0 - sight.alpha) * (1.0 - (-density * slice).exp());
                    sight.alpha += seen;
                    sight.sun += seen * scattered(shadow);
                    sight.relief += seen * (point.length() - self.radius);
                }
            }
            (upper_left, column) = (above, (column + 1) % shadows.len());
            let Sight { alpha, sun, relief } = sight;
            if alpha == 0.0 {
                return Vec4::ZERO;
            }
            shade(Sight { alpha, sun: sun / alpha, relief: relief / alpha }).extend(alpha)
        })
    }
}

pub fn smoke(cell: Cell) -> Image {
    Puff::smoke(cell).paint(cell, |sight| vec3(0.13, 0.15, 0.19).lerp(Vec3::ONE, sight.sun))
}

pub fn fireball(cell: Cell) -> Image {
    let t = cell.progress();
    Puff::fireball(cell).paint(cell, |sight| {
        // The crests cool first, and the creases between them glow on.
        let heat = (0.7 - 1.4 * t - 1.9 * sight.relief) * (1.15 - 0.5 * sight.sun);
        fire::incandescence(heat)
            + vec3(0.004, 0.004, 0.005).lerp(vec3(0.05, 0.04, 0.042), sight.sun)
    })
}

pub fn cloud(cell: Cell) -> Image {
    Puff::cloud(cell)
        .paint(cell, |sight| vec3(0.16, 0.23, 0.38).lerp(vec3(1.15, 1.02, 0.86), sight.sun.powi(2)))
}
