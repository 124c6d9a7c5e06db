//! A ground and a few solids, for particles to fade into and bounce off.

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use motes::{
    Camera, Effect, Target,
    effect::{Blend, Collider},
    glam::{DMat4, DQuat, DVec3, Mat4, dvec3},
};

use crate::viewer::{
    orbit::Orbit,
    vulkan::{Commands, Layout, Owned, Program},
};

/// The values are those of `viewer_solid.glsl`.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Disc = 0,
    Box = 1,
    Ball = 2,
}

#[derive(Clone, Copy, PartialEq)]
struct Solid {
    shape: Shape,
    centre: DVec3,
    /// Half of each edge.
    reach: DVec3,
    up: DVec3,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    to_clip: Mat4,
    shape: u32,
    divisions: u32,
    cells: f32,
    brightness: f32,
}

pub struct Props {
    solids: Vec<Solid>,
    /// The metres between the ground's lines.
    cell: f64,
    pipeline: Owned<vk::Pipeline>,
}

fn colliders(effect: &Effect) -> impl Iterator<Item = &Collider> {
    effect.emitters.iter().flat_map(|emitter| &emitter.colliders)
}

/// Whether the effect's particles feel what is in the depth buffer.
fn feels_depth(effect: &Effect) -> bool {
    effect.emitters.iter().any(|emitter| emitter.soft > 0.0)
        || colliders(effect).any(|collider| matches!(collider, Collider::Depth { .. }))
}

pub fn has_cutouts(effect: &Effect) -> bool {
    effect.emitters.iter().any(|emitter| emitter.blend == Blend::Cutout)
}

/// Whether the effect has a use for props, and has not built its own from cut-outs.
pub fn suits_props(effect: &Effect) -> bool {
    !has_cutouts(effect) && (feels_depth(effect) || colliders(effect).next().is_some())
}

impl Props {
    /// The effect's own colliders and, unless those are all that it can meet, a ground with props.
    pub fn new(layout: &Layout, target: &Target, effect: &Effect) -> Result<Self> {
        let height = Orbit::new(&effect.camera).height();
        let (middle, ground_reach) = (effect.camera.target, DVec3::splat(1.6 * height));
        let disc = |point: DVec3, up| {
            // A hair below its plane, so as not to fight with the quads that lie on it.
            let centre = point + (middle - point).reject_from_normalized(up) - up * 1e-3 * height;
            Solid { shape: Shape::Disc, centre, reach: ground_reach, up }
        };
        let upright = |shape, centre, reach| Solid { shape, centre, reach, up: DVec3::Y };

        let mut solids = Vec::new();
        for collider in colliders(effect) {
            let solid = match *collider {
                Collider::Plane { position, normal } => {
                    disc(position.into(), normal.as_dvec3().normalize())
                }
                Collider::Sphere { position, radius } => {
                    upright(Shape::Ball, position.into(), DVec3::splat(radius.into()))
                }
                Collider::Box { position, size } => {
                    upright(Shape::Box, position.into(), 0.5 * size.as_dvec3())
                }
                Collider::Depth { .. } => continue,
            };
            if !solids.contains(&solid) {
                solids.push(solid);
            }
        }

        if solids.is_empty() || feels_depth(effect) {
            let is_floor = |solid: &&Solid| solid.shape == Shape::Disc && solid.up == DVec3::Y;
            let floor = solids.iter().find(is_floor).copied().unwrap_or_else(|| {
                let lowest = effect.emitters.iter().fold(0.0, |y, e| e.position.y.min(y));
                solids.push(disc(DVec3::Y * lowest.max(middle.y - 0.5 * height), DVec3::Y));
                solids[solids.len() - 1]
            });
            // In tenths of the view's height, and clear of its middle.
            let props = [
                (Shape::Ball, dvec3(2.4, 0.8, 0.2), DVec3::splat(0.8)),
                (Shape::Box, dvec3(-2.5, 0.6, 0.3), DVec3::splat(0.6)),
                (Shape::Box, dvec3(-5.6, 1.5, -2.6), dvec3(0.4, 1.5, 0.4)),
            ];
            solids.extend(props.map(|(shape, centre, reach)| {
                upright(shape, floor.centre + centre * 0.1 * height, reach * 0.1 * height)
            }));
        }
        // A disc fades out at its rim, so it goes over whatever lies behind it.
        solids.sort_by_key(|solid| solid.shape == Shape::Disc);

        let pipeline = layout.pipeline(&Program {
            shaders: [spirv!("viewer_solid.vert"), spirv!("viewer_solid.frag")],
            variant: 0,
            blends: true,
            color: target.color,
            depth: target.depth,
        })?;
        Ok(Self { solids, cell: 10f64.powf((0.1 * height).log10().round()), pipeline })
    }

    /// Draws it in a render pass that has been aimed at the camera's viewport.
    pub fn draw(&self, commands: &Commands, layout: &Layout, camera: &Camera, brightness: f32) {
        for solid in &self.solids {
            let (divisions, triangles) = match solid.shape {
                Shape::Disc => (24, 24),
                Shape::Box => (1, 12),
                Shape::Ball => (10, 12 * 10 * 10),
            };
            let turn = DQuat::from_rotation_arc(DVec3::Y, solid.up);
            let to_world = DMat4::from_scale_rotation_translation(solid.reach, turn, solid.centre);
            let constants = Constants {
                to_clip: camera.projection * (camera.view * to_world).as_mat4(),
                shape: solid.shape as u32,
                divisions,
                cells: (solid.reach.x / self.cell) as f32,
                brightness,
            };
            layout.draw(commands, &self.pipeline, &[], &constants, 3 * triangles);
        }
    }
}
