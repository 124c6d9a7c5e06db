//! Six-way maps: a volume under a light on each of its sides.

use glam::{FloatExt, UVec3, Vec3, Vec4, vec3};

use super::{
    Cell, Image,
    vapour::{Puff, SLICES, scattered},
};

/// How fast a shadow spreads, as the variance that a unit of its length adds to its edge.
const SPREAD: f32 = 0.012;

/// A puff's density at each slice of each pixel: to the right, down, and away from the viewer.
struct Volume {
    size: UVec3,
    densities: Vec<f32>,
}

impl Volume {
    fn new(puff: &Puff, cell: Cell) -> Self {
        let size = cell.size.extend(SLICES as u32);
        let mut densities = Vec::with_capacity(size.element_product() as usize);
        cell.paint(|p| {
            densities.extend((0..SLICES).map(|slice| puff.density_at(p.extend(depth_of(slice)))));
            Vec4::ZERO
        });
        Self { size, densities }
    }

    /// The optical depth of each voxel, for light that enters at the first or the last plane along
    /// `axis`. Each plane's follows from the one before, blurred, so no ray has to be traced.
    fn shadows(&self, axis: usize, from_last: bool) -> Vec<f32> {
        let size = self.size.to_array().map(|edge| edge as usize);
        let strides = [size[2], size[2] * size[0], 1];
        let step = 2.0 / size[axis] as f32;
        // For each other axis, how far off a neighbour is, and its weight.
        let [across, along] = [1, 2].map(|turn| {
            let other = (axis + turn) % 3;
            let variance = SPREAD * step * (0.5 * size[other] as f32).powi(2);
            let reach = (2.5 * variance).sqrt().ceil();
            (other, reach as usize, 0.5 * variance / (reach * reach))
        });
        let mut shadows = vec![0.0; self.densities.len()];
        let plane = |n: usize| strides[axis] * if from_last { size[axis] - 1 - n } else { n };
        for n in 1..size[axis] {
            for u in across.1..size[across.0] - across.1 {
                for v in along.1..size[along.0] - along.1 {
                    let within = u * strides[across.0] + v * strides[along.0];
                    let (here, before) = (plane(n) + within, plane(n - 1) + within);
                    let bend = |(other, reach, weight): (usize, usize, f32)| {
                        let gap = reach * strides[other];
                        weight
                            * (shadows[before - gap] + shadows[before + gap]
                                - 2.0 * shadows[before])
                    };
                    let blurred = shadows[before] + bend(across) + bend(along);
                    shadows[here] = blurred + self.densities[here] * step;
                }
            }
        }
        shadows
    }

    /// For each pixel: the light of three `lamps` on what is seen, and what `fourth` makes of
    /// its alpha and its mean distance from the centre. Where nothing is seen, all light gets there.
    fn paint(
        &self,
        cell: Cell,
        lamps: [(usize, bool); 3],
        fourth: impl Fn(f32, f32) -> f32,
    ) -> Image {
        let shadows = lamps.map(|(axis, from_last)| self.shadows(axis, from_last));
        let mut voxels = self.densities.iter().enumerate();
        cell.paint(|p| {
            let (mut light, mut alpha, mut radius) = (Vec3::ZERO, 0.0, 0.0);
            for (slice, (voxel, &density)) in voxels.by_ref().take(SLICES).enumerate() {
                if density > 0.0 && alpha < 0.995 {
                    let seen = (1.0 - alpha) * (1.0 - (-density * 2.0 / SLICES as f32).exp());
                    let [a, b, c] = [0, 1, 2].map(|lamp| scattered(shadows[lamp][voxel]));
                    light += seen * vec3(a, b, c);
                    radius += seen * p.extend(depth_of(slice)).length();
                    alpha += seen;
                }
            }
            let (light, radius) =
                if alpha > 0.0 { (light / alpha, radius / alpha) } else { (Vec3::ONE, 1.0) };
            light.extend(fourth(alpha, radius))
        })
    }
}

fn depth_of(slice: usize) -> f32 {
    1.0 - 2.0 * (slice as f32 + 0.5) / SLICES as f32
}

/// Right, top, back and alpha.
fn first(puff: Puff, cell: Cell) -> Image {
    Volume::new(&puff, cell).paint(cell, [(0, true), (1, false), (2, true)], |alpha, _| alpha)
}

/// Left, bottom, front, and the glow at a height above the plain ball.
fn second(puff: Puff, cell: Cell, glow: impl Fn(f32) -> f32) -> Image {
    let lamps = [(0, false), (1, true), (2, false)];
    Volume::new(&puff, cell).paint(cell, lamps, |_, radius| glow(radius - puff.radius))
}

/// With no light painted in, it needs deeper folds than `smoke` has, and keeps them as it thins.
fn ragged_smoke(cell: Cell) -> Puff {
    let t = cell.progress();
    Puff {
        radius: 0.66,
        lumps: 0.6.lerp(0.95, t),
        softness: 0.12.lerp(0.26, t),
        density: 16.0 * 0.22f32.powf(t),
        ..Puff::smoke(cell)
    }
}

pub fn smoke_a(cell: Cell) -> Image {
    first(ragged_smoke(cell), cell)
}

pub fn smoke_b(cell: Cell) -> Image {
    second(ragged_smoke(cell), cell, |_| 1.0)
}

pub fn fireball_a(cell: Cell) -> Image {
    first(Puff::fireball(cell), cell)
}

pub fn fireball_b(cell: Cell) -> Image {
    // The crests cool first, and the creases between them glow on.
    let heat = |relief: f32| 0.54 - 1.1 * cell.progress() - 2.3 * relief;
    second(Puff::fireball(cell), cell, |relief| heat(relief).clamp(0.0, 1.0).powi(3))
}

pub fn cloud_a(cell: Cell) -> Image {
    first(Puff::cloud(cell), cell)
}

pub fn cloud_b(cell: Cell) -> Image {
    second(Puff::cloud(cell), cell, |_| 1.0)
}
