//! A ground and a few solids, for particles to fade into and bounce off.

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use motes::{
    Camera, Effect, Target,
    effect::Collider,
    glam::{DMat4, DQuat, DVec3, Mat4, dvec3, vec2},
    headless::Commands,
};

use crate::{
    viewer::orbit::Orbit,
    vulkan::{Blending, Layout, Owned, Program, Vulkan, spirv},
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
    half_size: DVec3,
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
    layout: Layout,
}

/// Those that props can stand for, which fields are not.
fn colliders(effect: &Effect) -> impl Iterator<Item = &Collider> {
    let all = effect.emitters.iter().flat_map(|emitter| &emitter.colliders);
    all.filter(|it| !matches!(it, Collider::DistanceField { .. } | Collider::HeightField { .. }))
}

/// Whether the effect's particles feel what is in the depth buffer.
fn feels_depth(effect: &Effect) -> bool {
    effect.emitters.iter().any(|emitter| emitter.soft > 0.0) || effect.collides_with_depth()
}

/// Whether the effect has a use for props, and has not built its own from cut-outs.
pub fn suits_props(effect: &Effect) -> bool {
    !effect.has_cutouts() && (feels_depth(effect) || colliders(effect).next().is_some())
}

impl Props {
    pub fn new(vulkan: &Vulkan, target: &Target, effect: &Effect) -> Result<Self> {
        let layout = Layout::new(vulkan)?;
        let pipeline = layout.pipeline(&Program {
            shaders: [spirv!("viewer_solid.vert"), spirv!("viewer_solid.frag")],
            variant: 0,
            blending: Blending::Over,
            color: target.color,
            depth: target.depth,
        })?;
        let mut props = Self { solids: Vec::new(), cell: 1.0, pipeline, layout };
        props.arrange(effect);
        Ok(props)
    }

    /// Takes the effect's own colliders and, unless it can meet nothing else, a ground with props.
    pub fn arrange(&mut self, effect: &Effect) {
        let height = Orbit::new(&effect.camera).height();
        let (middle, ground) = (effect.camera.target, DVec3::splat(1.6 * height));
        let disc = |point: DVec3, up| {
            // A hair below its plane, so as not to fight with the quads that lie on it.
            let centre = point + (middle - point).reject_from_normalized(up) - up * 1e-3 * height;
            Solid { shape: Shape::Disc, centre, half_size: ground, up }
        };
        let upright = |shape, centre, half_size| Solid { shape, centre, half_size, up: DVec3::Y };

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
                _ => continue,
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
            solids.extend(props.map(|(shape, centre, half_size)| {
                upright(shape, floor.centre + centre * 0.1 * height, half_size * 0.1 * height)
            }));
        }
        // A disc fades out at its rim, so it goes over whatever lies behind it.
        solids.sort_by_key(|solid| solid.shape == Shape::Disc);
        (self.solids, self.cell) = (solids, 10f64.powf((0.1 * height).log10().round()));
    }

    /// Draws them, within a render pass.
    pub fn draw(&self, commands: &Commands, camera: &Camera, brightness: f32) {
        let vk::Viewport { x, y, width, height, .. } = camera.viewport;
        commands.aim(vec2(x, y).as_uvec2(), vec2(width, height).as_uvec2());
        for solid in &self.solids {
            let (divisions, triangles) = match solid.shape {
                Shape::Disc => (24, 24),
                Shape::Box => (1, 12),
                Shape::Ball => (10, 12 * 10 * 10),
            };
            let rotation = DQuat::from_rotation_arc(DVec3::Y, solid.up);
            let to_world =
                DMat4::from_scale_rotation_translation(solid.half_size, rotation, solid.centre);
            let constants = Constants {
                to_clip: camera.projection * (camera.view * to_world).as_mat4(),
                shape: solid.shape as u32,
                divisions,
                cells: (solid.half_size.x / self.cell) as f32,
                brightness,
            };
            self.layout.draw(commands, &self.pipeline, &[], &constants, 3 * triangles);
        }
    }
}
