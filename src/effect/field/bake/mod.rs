//! A distance field from a mesh, however open, doubled or thin that is.

mod bvh;
mod mend;

use std::{num::NonZero, sync::Mutex, thread};

use glam::{Quat, UVec3, Vec3, Vec3A};

use self::bvh::{Bvh, Nearest};
use super::grid::{self, FieldKind, Grid};
use crate::effect::{EffectError, Mesh, error::Fault, limits};

/// What a mesh encloses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interior {
    /// A solid, unless its faces are seen only from within, as a room's are.
    #[default]
    Solid,
    /// Air: only its faces are walls.
    Hollow,
}

/// The cells between the mesh and each side of the box.
const MARGIN: u32 = 3;
/// The cells to which a thinner wall is thickened. However the samples then fall, it is deeper than
/// a sliding particle may sink.
const THINNEST: f32 = 1.6;
/// The thickening holds for so many cells from a wall, and has faded out by twice that.
const NEAR: f32 = 3.0;

impl Grid {
    /// The distances to `mesh`, in a box around it with `resolution` cells along its longest edge.
    /// It takes all cores.
    pub fn distances_to(
        mesh: &Mesh,
        resolution: u32,
        interior: Interior,
    ) -> Result<Self, EffectError> {
        let refusal = |cause| Fault::new(format!("cannot bake the field: {cause}"));
        if resolution <= 2 * MARGIN + 1 {
            return Err(refusal(format!("the least resolution is {}", 2 * MARGIN + 2)).into());
        }
        let [least, most] = mesh.bounds();
        let (centre, inner) = (0.5 * (least + most), resolution - 2 * MARGIN);
        let cell = (most - least).max_element() / inner as f32;
        let resolution = ((most - least) / cell).ceil().as_uvec3().min(UVec3::splat(inner));
        let resolution = resolution + 2 * MARGIN;
        let count = grid::check_resolution(FieldKind::Distance, resolution, limits::FIELD_SAMPLES)
            .map_err(refusal)?;
        // In cells, from the first sample.
        let middle = 0.5 * (resolution - 1).as_vec3();
        let triangles = mend::triangles(mesh, |point| ((point - centre) / cell + middle).into());
        if triangles.is_empty() {
            return Err(refusal("the mesh has no area".into()).into());
        }

        let baker = Baker { bvh: Bvh::new(triangles), interior };
        let mut values = vec![0.0; count];
        let lines = Mutex::new((0..).zip(values.chunks_mut(resolution.x as usize)));
        let next = || lines.lock().expect("no thread panics while it takes a line").next();
        let work = || {
            while let Some((index, line)) = next() {
                baker.fill(line, UVec3::new(0, index % resolution.y, index / resolution.y));
                line.iter_mut().for_each(|value| *value *= cell);
            }
        };
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
                scope.spawn(work);
            }
        });
        let place = (centre, Quat::IDENTITY, resolution.as_vec3() * Vec3::splat(cell));
        Ok(Self::assemble(FieldKind::Distance, resolution, place, values).map_err(refusal)?)
    }
}

/// It works in cells.
struct Baker {
    bvh: Bvh,
    interior: Interior,
}

impl Baker {
    /// The winding number less a half, so that it is positive inside.
    fn insideness(&self, point: Vec3A) -> f32 {
        if self.interior == Interior::Solid { self.bvh.winding_number(point) - 0.5 } else { -0.5 }
    }

    /// Fills a line of samples along X.
    fn fill(&self, line: &mut [f32], start: UVec3) {
        let (mut hint, mut is_inside, mut known_for) = (0, false, 0.0);
        for (x, value) in line.iter_mut().enumerate() {
            let point = start.as_vec3a().with_x(x as f32);
            let nearest = self.bvh.nearest(point, hint);
            hint = nearest.triangle;
            known_for -= 1.0;
            if known_for <= 0.0 {
                // The winding number changes slowly far from every face.
                let insideness = self.insideness(point);
                is_inside = insideness > 0.0;
                known_for = insideness.abs().min(0.5) * nearest.distance;
            }
            let sign = if is_inside { -1.0 } else { 1.0 };
            *value = match nearest.distance / NEAR {
                2.0.. => sign * nearest.distance,
                _ if is_inside && nearest.distance >= 0.5 * THINNEST => -nearest.distance,
                away => {
                    let thickened = self.thickened(&nearest, is_inside);
                    thickened + (sign * nearest.distance - thickened) * (away - 1.0).max(0.0)
                }
            };
        }
    }

    /// A sample's value, once any wall beside it is thick enough for the grid to hold. A thin solid
    /// grows on both sides, and a lone face behind, so that its front stays where it is.
    fn thickened(&self, nearest: &Nearest, is_inside: bool) -> f32 {
        let distance = if is_inside { -nearest.distance } else { nearest.distance };
        if nearest.is_behind && !is_inside {
            return (distance - THINNEST).max(-distance);
        }
        let behind = self.bvh.behind(nearest, THINNEST);
        if self.insideness(behind) > 0.0 {
            return distance;
        }
        let far_side = self.bvh.nearest(behind, nearest.triangle);
        distance - if far_side.is_behind { 0.0 } else { 0.5 * far_side.distance }
    }
}
