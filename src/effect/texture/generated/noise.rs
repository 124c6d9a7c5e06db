//! Seeded randomness and noise. Both noises are looked up in small lattices, for speed.

use std::{f32::consts::TAU, sync::LazyLock};

use glam::{IVec3, Vec3, ivec3, vec3};

/// Points along each edge of a lattice.
const EDGE: i32 = 32;

/// A repeatable stream of random numbers, from its seed.
pub struct Dice(pub u64);

impl Dice {
    /// Uniform from `min` to `max`, by SplitMix64.
    pub fn range(&mut self, min: f32, max: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        min + (max - min) * (z >> 40) as f32 / (1 << 24) as f32
    }

    pub fn unit(&mut self) -> f32 {
        self.range(0.0, 1.0)
    }

    /// A unit vector in the XZ plane.
    pub fn bearing(&mut self) -> Vec3 {
        let (x, z) = self.range(0.0, TAU).sin_cos();
        vec3(x, 0.0, z)
    }

    /// A point in the unit ball.
    pub fn ball(&mut self) -> Vec3 {
        loop {
            let point = vec3(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0;
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }
}

struct Lattice(Vec<f32>);

impl Lattice {
    fn new(value: impl FnMut(IVec3) -> f32) -> Self {
        Self(cube(EDGE).map(value).collect())
    }

    /// Interpolates by `curve`. It repeats every `period` points: a power of two, up to [`EDGE`].
    #[inline]
    fn sample(&self, p: Vec3, period: i32, curve: impl Fn(f32) -> f32) -> f32 {
        let axis = |x: f32, stride: i32| {
            // Truncation is much quicker than `floor`, and the same for a positive number.
            let x = x + 2048.0;
            let index = |i: i32| ((i & (period - 1)) * stride) as usize;
            (index(x as i32), index(x as i32 + 1), curve(x - x as i32 as f32))
        };
        let (x, y, z) = (axis(p.x, 1), axis(p.y, EDGE), axis(p.z, EDGE * EDGE));
        let mix = |a: f32, b: f32, t: f32| a + (b - a) * t;
        let row = |start: usize| mix(self.0[start + x.0], self.0[start + x.1], x.2);
        let plane = |start: usize| mix(row(start + y.0), row(start + y.1), y.2);
        mix(plane(z.0), plane(z.1), z.2)
    }
}

fn cube(edge: i32) -> impl Iterator<Item = IVec3> {
    (0..edge.pow(3)).map(move |i| ivec3(i % edge, i / edge % edge, i / (edge * edge)))
}

/// Octaves of value noise, within ±1 and mostly within ±0.5. The largest features are 1 across.
pub fn fractal(p: Vec3, octaves: u32) -> f32 {
    tiling(p, EDGE, octaves)
}

/// Like [`fractal`], but it repeats along each axis every `period`: a power of two, up to 32.
pub fn tiling(p: Vec3, period: i32, octaves: u32) -> f32 {
    static VALUES: LazyLock<Lattice> = LazyLock::new(|| {
        let mut dice = Dice(1);
        Lattice::new(|_| dice.range(-1.0, 1.0))
    });
    let (mut p, mut period, mut weight, mut sum) = (p, period, 0.5, 0.0);
    for _ in 0..octaves {
        sum += weight * VALUES.sample(p, period, |t| t * t * (3.0 - 2.0 * t));
        // The offset keeps the octaves' lattices from lining up.
        (p, period, weight) = (p * 2.0 + vec3(5.3, 1.7, 9.1), (period * 2).min(EDGE), weight * 0.5);
    }
    sum
}

/// Round lumps about 1 across with creases between (Worley, 1996), from about −0.7 to 0.3.
#[inline]
pub fn billow(p: Vec3) -> f32 {
    const LUMPS: i32 = 4;
    const SPACING: f32 = (EDGE / LUMPS) as f32;
    static HEIGHTS: LazyLock<Lattice> = LazyLock::new(|| {
        let mut dice = Dice(2);
        let centres: Vec<_> = cube(LUMPS).map(|c| c.as_vec3() + 0.5 + 0.6 * dice.ball()).collect();
        Lattice::new(|point| {
            let point = point.as_vec3() / SPACING;
            let mut nearest = 1f32;
            for &centre in &centres {
                let gap = (centre - point).abs();
                nearest = nearest.min(gap.min(LUMPS as f32 - gap).length_squared());
            }
            0.3 - nearest
        })
    });
    HEIGHTS.sample(p * SPACING, EDGE, |t| t)
}
