//! Encodes effects as the shaders read them: a struct for each emitter, and rows for all else.

use std::sync::Arc;

use glam::{Quat, UVec4, Vec2, Vec3, Vec4};

use super::{
    body,
    code::Module,
    curve::Course,
    fields::Grids,
    lights::LightTree,
    physics::{collider_rows, force_rows},
    samples::Sampled,
};
use crate::{
    effect::{Collider, Effect, Emitter, Force, Range, Shape, Trigger, billboard::shortest_arc},
    layout::{self, STEPS_PER_SECOND, glsl::*, lifetime_in_steps},
};

/// They count rows from their own first, which holds the first parameter. After an effect's `rows`
/// come its **samples**: those of its fields and sites, which are staged apart.
pub struct Tables {
    pub emitters: Vec<layout::Emitter>,
    pub rows: Vec<UVec4>,
    /// Whether they leave out the curves and points that no parameter changes.
    pub(super) is_instances: bool,
    sample_rows: usize,
}

/// In place of the row of a list that was left out.
pub(super) const SHARED: u32 = u32::MAX;

pub(super) fn bits(row: Vec4) -> UVec4 {
    bytemuck::cast(row)
}

fn ends(range: Range<f32>) -> Vec2 {
    Vec2::new(range.min, range.max)
}

fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}

impl Tables {
    /// `samples` has all that the effect has, in order, each with the number of its rows.
    pub fn of_effect(
        effect: &Effect,
        modules: &[Option<Arc<Module>>],
        samples: &[(Sampled, u32)],
    ) -> Self {
        let mut tables = Self::encode(effect, modules, 1.0, false);
        tables.align();
        let first = tables.rows.len() as u32;
        for (encoded, emitter) in tables.emitters.iter_mut().zip(&effect.emitters) {
            encoded.fields = first;
            if let Some(own) = emitter.shape.sites().map(|it| Sampled::Sites(it, emitter.sweep)) {
                let earlier = samples.iter().take_while(|(other, _)| *other != own);
                encoded.points = [first + earlier.map(|&(_, rows)| rows).sum::<u32>(), 0];
            }
        }
        tables.sample_rows = samples.iter().map(|&(_, rows)| rows as usize).sum();
        tables
    }

    /// `effect` has the instance's values, and its emitters have been scaled.
    pub fn of_instance(effect: &Effect, modules: &[Option<Arc<Module>>], scale: f32) -> Self {
        Self::encode(effect, modules, scale, true)
    }

    fn encode(
        effect: &Effect,
        modules: &[Option<Arc<Module>>],
        scale: f32,
        is_instances: bool,
    ) -> Self {
        let row = |numbers: &[f32]| {
            UVec4::from_array([0, 1, 2, 3].map(|i| numbers.get(i).map_or(0, |it| it.to_bits())))
        };
        let rows = effect.parameters.values().map(|value| row(value.numbers())).collect();
        let mut tables = Self { emitters: Vec::new(), rows, is_instances, sample_rows: 0 };
        let lights = tables.list(LightTree::default().rows(&effect.lights, scale), LIGHT_ROWS);
        let grids = Grids::of(effect);
        for (emitter, module) in effect.emitters.iter().zip(modules) {
            let code = module.as_ref().map_or(0, |module| module.id);
            let mean_shapes = tables.add_shapes(emitter, &effect.emitters);
            let shape_scale = scale * emitter.shape_scale;
            let encoded = layout::Emitter {
                code,
                scale,
                shape_scale,
                lights,
                mean_shapes,
                fields: SHARED,
                ..tables.add_emitter(emitter, &grids)
            };
            tables.emitters.push(encoded);
        }
        tables
    }

    /// With its samples.
    pub fn row_count(&self) -> usize {
        self.rows.len() + self.sample_rows
    }

    /// An emitter, once the rows start at `first_row`. Lists that were left out are those of `shared`.
    pub fn placed(
        &self,
        index: usize,
        first_row: u32,
        shared: &layout::Emitter,
    ) -> layout::Emitter {
        let own = self.emitters[index];
        let list = |[first, count]: [u32; 2]| [first + first_row, count];
        let row = |own, shared| if own == SHARED { shared } else { own + first_row };
        let curve = |own, shared| match own {
            SHARED => shared,
            _ => own + ((first_row / CURVE_ALIGNMENT) << CURVE_GRID_BITS),
        };
        layout::Emitter {
            points: if own.points[0] == SHARED { shared.points } else { list(own.points) },
            forces: list(own.forces),
            colliders: list(own.colliders),
            lights: list(own.lights),
            mean_shapes: row(own.mean_shapes, shared.mean_shapes),
            fields: row(own.fields, shared.fields),
            emission_curve: curve(own.emission_curve, shared.emission_curve),
            body: own.body + first_row,
            parameters: first_row,
            strip: layout::Strip {
                width_curve: curve(own.strip.width_curve, shared.strip.width_curve),
                color_curve: curve(own.strip.color_curve, shared.strip.color_curve),
                ..own.strip
            },
            color_curve: curve(own.color_curve, shared.color_curve),
            size_curve: curve(own.size_curve, shared.size_curve),
            force_curve: curve(own.force_curve, shared.force_curve),
            spin_curve: curve(own.spin_curve, shared.spin_curve),
            ..own
        }
    }

    /// Adds rows, and returns the first one's index and how many items of `each` rows they make.
    fn list(&mut self, rows: impl IntoIterator<Item = UVec4>, each: u32) -> [u32; 2] {
        let first = self.rows.len() as u32;
        self.rows.extend(rows);
        [first, (self.rows.len() as u32 - first) / each]
    }

    /// Adds the curve that follows from `keys`, and returns the word by which shaders find it.
    pub(super) fn curve(
        &mut self,
        emitter: &Emitter,
        keys: &[&str],
        course: fn(&Emitter) -> Course,
    ) -> u32 {
        if self.is_instances && !keys.iter().any(|key| emitter.is_bound(key)) {
            return SHARED;
        }
        self.add_curve(course(emitter))
    }

    fn align(&mut self) {
        self.rows.resize(self.rows.len().next_multiple_of(CURVE_ALIGNMENT as usize), UVec4::ZERO);
    }

    fn add_curve(&mut self, course: Course) -> u32 {
        let (intervals, rows) = course.encode();
        self.align();
        let [first, _] = self.list(rows.into_iter().map(bits), 1);
        (first / CURVE_ALIGNMENT) << CURVE_GRID_BITS | intervals
    }

    /// Adds its lists.
    fn add_emitter(&mut self, emitter: &Emitter, grids: &Grids) -> layout::Emitter {
        let (shape, shape_size, points): (_, _, &[Vec3]) = match &emitter.shape {
            Shape::Point => (SHAPE_POINT, Vec3::ZERO, &[]),
            &Shape::Ball { radius } => (SHAPE_BALL, Vec3::splat(radius), &[]),
            &Shape::Sphere { radius } => (SHAPE_SPHERE, Vec3::splat(radius), &[]),
            &Shape::Box { size } => (SHAPE_BOX, size, &[]),
            &Shape::Disc { radius } => (SHAPE_RING, Vec3::Y * radius, &[]),
            &Shape::Ring { radius, width } => (
                SHAPE_RING,
                Vec3::new((radius - 0.5 * width).max(0.0), radius + 0.5 * width, 0.0),
                &[],
            ),
            &Shape::Cone { radius, angle } => {
                let cap_depth = 2.0 * (0.5 * angle.to_radians()).sin().powi(2);
                (SHAPE_CONE, Vec3::new(0.0, radius, cap_depth), &[])
            }
            &Shape::Line { from, to } => (SHAPE_LINE, Vec3::ZERO, &[from, to]),
            Shape::Points(points) => (SHAPE_POINTS, Vec3::ZERO, points),
            Shape::Cloud(_) => (SHAPE_CLOUD, Vec3::ZERO, &[]),
            Shape::Mesh(_) => (SHAPE_MESH, Vec3::ZERO, &[]),
            Shape::Image { size, .. } => (SHAPE_IMAGE, size.unwrap_or(Vec2::ONE).extend(0.0), &[]),
            Shape::Vertices { .. } => (SHAPE_VERTICES, Vec3::ZERO, &[]),
        };
        let flipbook = &emitter.flipbook;
        let steps = STEPS_PER_SECOND as f32;
        let forces = self.list(emitter.forces.iter().flat_map(force_rows), 3);
        self.rows.extend(grids.places(emitter.forces.iter().map(Force::field)));
        let colliders = self.list(emitter.colliders.iter().flat_map(collider_rows), 2);
        self.rows.extend(grids.places(emitter.colliders.iter().map(Collider::field)));

        layout::Emitter {
            strip: self.add_strip(emitter),
            color_min: emitter.color.min,
            color_max: emitter.color.max,
            shape_rotation: Quat::from_mat3(&shortest_arc(Vec3::Y, emitter.direction.normalize())),
            shape_size,
            shape,
            // Jobs place an ordinary emitter, in double precision.
            shape_offset: if emitter.spawn_on.is_some() {
                emitter.position.as_vec3()
            } else {
                Vec3::ZERO
            },
            flags: flag(emitter.die_on_collision, FRAGILE)
                | flag(emitter.rests(), KEEPS_REST)
                | flag(emitter.ribbon, STRANDED)
                | flag(flipbook.random_start, RANDOM_START),
            velocity_min: emitter.velocity.min,
            stretch: emitter.stretch,
            velocity_max: emitter.velocity.max,
            near_fade: emitter.near_fade.unwrap_or(if emitter.is_opaque() { 0.0 } else { -1.0 }),
            gravity: emitter.gravity,
            cap: emitter.cap.unwrap_or(0.0),
            wind: emitter.wind,
            frame_rate: flipbook.fps.unwrap_or(-1.0),
            emission_curve: emitter.lighting.as_ref().map_or(0, |_| {
                self.curve(emitter, &["emission", "emission_over_life"], Course::of_emission)
            }),
            lifetime: ends(emitter.lifetime).map(lifetime_in_steps),
            speed: ends(emitter.speed),
            outward_speed: ends(emitter.outward_speed),
            inherit_velocity: ends(emitter.inherit_velocity),
            drag: ends(emitter.drag),
            bounce: ends(emitter.bounce),
            friction: ends(emitter.friction),
            intensity: ends(emitter.intensity),
            roll: ends(emitter.roll).map(f32::to_radians),
            spin: ends(emitter.spin).map(f32::to_radians),
            size_min: emitter.size.min,
            size_max: emitter.size.max,
            pivot: emitter.pivot,
            points: if self.is_instances && (shape == SHAPE_POINTS || emitter.shape.has_sites()) {
                [SHARED, 0]
            } else {
                self.list(points.iter().map(|point| bits(point.extend(0.0))), 1)
            },
            forces,
            colliders,
            body: self.list(body::rows(emitter), 1)[0],
            frames: emitter.frame_count(),
            columns: emitter.grid().x,
            color_curve: self.curve(
                emitter,
                &["color_over_life", "alpha_over_life"],
                Course::of_color,
            ),
            size_curve: self.curve(
                emitter,
                &["size_over_life", "thickness_over_life"],
                Course::of_size,
            ),
            force_curve: match emitter.forces_over_life.keys.len() {
                0 => 0,
                _ => self.curve(emitter, &["forces_over_life"], Course::of_forces),
            },
            spin_curve: match emitter.spin_over_life.keys.len() {
                0 => 0,
                _ => self.curve(emitter, &["spin_over_life"], Course::of_spin),
            },
            texturing: {
                let rows = super::texturing::rows(emitter, |course| self.add_curve(course));
                self.list(rows, 1)[0]
            },
            trigger: match emitter.spawn_on {
                Some(Trigger::Collision(_)) => ON_COLLISION,
                Some(Trigger::Path(_)) => ON_PATH,
                Some(Trigger::Death(_)) | None => ON_DEATH,
            },
            births_in_sweep: emitter.births_in_sweep(),
            births_per_step: emitter.rate as f32 / steps,
            ..layout::Emitter::default()
        }
    }
}
