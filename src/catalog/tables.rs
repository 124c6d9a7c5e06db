//! Encodes effects as the shaders read them: a struct for each emitter, and rows for all else.

use glam::{Quat, UVec4, Vec2, Vec3, Vec4};

use crate::{
    compile::curve::Course,
    effect::{Blend, Collider, Emitter, Force, Range, Shape, Trigger},
    layout::{self, glsl::*},
    schedule::STEPS_PER_SECOND,
};

pub struct Tables {
    pub emitters: Vec<layout::Emitter>,
    pub rows: Vec<UVec4>,
}

fn bits(row: Vec4) -> UVec4 {
    bytemuck::cast(row)
}

fn ends(range: Range<f32>) -> Vec2 {
    Vec2::new(range.min, range.max)
}

fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}

impl Tables {
    pub fn new() -> Self {
        Self { emitters: Vec::new(), rows: Vec::new() }
    }

    /// Adds rows, and returns the first one's index and how many items of `each` rows they make.
    fn list(&mut self, rows: impl IntoIterator<Item = UVec4>, each: u32) -> [u32; 2] {
        let first = self.rows.len() as u32;
        self.rows.extend(rows);
        [first, (self.rows.len() as u32 - first) / each]
    }

    /// Adds a curve, and returns the word by which shaders find it.
    fn curve(&mut self, course: &Course) -> u32 {
        let (intervals, rows) = course.encode();
        self.rows.resize(self.rows.len().next_multiple_of(CURVE_ALIGNMENT as usize), UVec4::ZERO);
        let [first, _] = self.list(rows.into_iter().map(bits), 1);
        (first / CURVE_ALIGNMENT) << CURVE_GRID_BITS | intervals
    }

    pub fn add_emitter(&mut self, emitter: &Emitter, tint: Vec4, first_cell: u32) {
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
        };
        let flipbook = &emitter.flipbook;
        let steps = STEPS_PER_SECOND as f32;

        let encoded = layout::Emitter {
            color_min: emitter.color.min * tint,
            color_max: emitter.color.max * tint,
            shape_turn: Quat::from_mat3(&crate::shortest_arc(
                Vec3::Y,
                emitter.direction.normalize(),
            )),
            shape_size,
            shape,
            // Jobs place an ordinary emitter, in double precision.
            shape_offset: if emitter.spawn_on.is_some() {
                emitter.position.as_vec3()
            } else {
                Vec3::ZERO
            },
            flags: flag(emitter.blend == Blend::Add, ADDITIVE)
                | flag(emitter.die_on_collision, FRAGILE)
                | flag(flipbook.random_start, RANDOM_START)
                | flag(flipbook.blend, BLEND_FRAMES)
                | flag(flipbook.impostor, IMPOSTOR),
            velocity_min: emitter.velocity.min,
            stretch: emitter.stretch,
            velocity_max: emitter.velocity.max,
            near_fade: emitter.near_fade.unwrap_or(-1.0),
            gravity: emitter.gravity,
            cap: emitter.cap.unwrap_or(0.0),
            wind: emitter.wind,
            frame_rate: flipbook.fps.unwrap_or(-1.0),
            lifetime: ends(emitter.lifetime).map(crate::schedule::lifetime_in_steps),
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
            points: self.list(points.iter().map(|point| bits(point.extend(0.0))), 1),
            forces: self.list(emitter.forces.iter().flat_map(force_rows), 3),
            colliders: self.list(emitter.colliders.iter().flat_map(collider_rows), 2),
            cells: [first_cell, emitter.frame_count()],
            columns: emitter.grid().x,
            color_curve: self.curve(&Course::of_color(emitter)),
            size_curve: self.curve(&Course::of_size(emitter)),
            trigger: match emitter.spawn_on {
                Some(Trigger::Collision(_)) => ON_COLLISION,
                Some(Trigger::Path(_)) => ON_PATH,
                Some(Trigger::Death(_)) | None => ON_DEATH,
            },
            births_per_event: emitter.burst.max(1),
            births_per_step: emitter.rate as f32 / steps,
        };
        self.emitters.push(encoded);
    }
}

/// See `shaders/include/forces.glsl`. The first word is the feature that the force needs.
pub fn force_rows(force: &Force) -> [UVec4; 3] {
    match *force {
        Force::CurlNoise { strength, scale, frequency } => {
            // The waves turn at odd multiples of this phase, of 6 on average.
            let turns_per_step = f64::from(frequency) / 6.0 / STEPS_PER_SECOND;
            let phase_rate = (turns_per_step.fract() * 2_f64.powi(32)) as u32;
            [
                UVec4::new(CURL_NOISE, phase_rate, 0, 0),
                bits(Vec4::W * strength),
                bits(Vec4::W * scale),
            ]
        }
        Force::Attractor { position, strength, radius } => {
            [UVec4::X * ATTRACTORS, bits(position.extend(strength)), bits(Vec4::W * radius)]
        }
        Force::Vortex { position, axis, strength, pull, radius } => [
            UVec4::new(VORTICES, 0, pull.to_bits(), 0),
            bits(position.extend(strength)),
            bits(axis.normalize().extend(radius)),
        ],
    }
}

/// See `shaders/include/colliders.glsl`. The fourth word is the feature that the collider needs.
pub fn collider_rows(collider: &Collider) -> [UVec4; 2] {
    let (kind, position, own) = match *collider {
        Collider::Plane { position, normal } => (PLANES, position, normal.normalize()),
        Collider::Sphere { position, radius } => (SPHERES, position, Vec3::splat(radius)),
        Collider::Box { position, size } => (BOXES, position, 0.5 * size),
        Collider::Depth { thickness } => (SCENE_DEPTH, Vec3::ZERO, Vec3::splat(thickness)),
    };
    [bits(position.extend(0.0)).with_w(kind), bits(own.extend(0.0))]
}

/// The features that simulating `emitter` needs.
pub fn motion_features(emitter: &Emitter) -> u32 {
    let forces = emitter.forces.iter().map(|force| force_rows(force)[0].x);
    let colliders = emitter.colliders.iter().map(|collider| collider_rows(collider)[0].w);
    forces.chain(colliders).fold(0, |all, one| all | one)
}

/// The features that drawing `emitter` needs, whatever its billboard mode and texture.
pub fn look_features(emitter: &Emitter) -> u32 {
    let level = Range::from(0.0);
    let courses = [Course::of_color(emitter), Course::of_size(emitter)];
    let flipbook = &emitter.flipbook;
    flag(emitter.roll != level || emitter.spin != level, ROLL | SLANTED)
        | flag(!emitter.size_over_life.keys.is_empty(), SIZE_CURVES)
        | flag(courses.iter().any(|course| course.grid().is_none()), SEARCHED_CURVES)
        | flag(emitter.frame_count() > 1, if flipbook.impostor { IMPOSTORS } else { FLIPBOOKS })
        | flag(flipbook.blend, FRAME_BLENDING)
        | flag(emitter.soft > 0.0, SOFT)
}
