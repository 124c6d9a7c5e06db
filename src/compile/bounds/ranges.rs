//! The range of each quantity on which an emitter's paths depend.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3, Vec2, Vec3, dvec3};

use super::{Aabb, UNKNOWN, peak};
use crate::{
    effect::{
        Emitter, Force, Keyframe, Motion, Shape, billboard::shortest_arc, field::FieldKeys,
        sites::Sites,
    },
    layout::STEPS_PER_SECOND,
};

/// A bound that follows from these holds however the quantities vary within them, so those from
/// before and after a change of parameters can be [joined](Self::union).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranges {
    /// Along the effect's axes: from its origin, or from the parent particle.
    pub birth: Aabb,
    /// At birth, along the effect's axes; and more in any direction.
    pub velocity: Aabb,
    pub speed: f64,
    pub inherit: f64,
    /// Along the world's axes.
    pub gravity: Aabb,
    pub wind: Aabb,
    pub drag: [f64; 2],
    /// The greatest acceleration by all its forces.
    pub push: f64,
    /// In seconds, with the step in which it ends.
    pub life: f64,
    pub stated: Option<Aabb>,
}

/// Around a shape's data, which is not kept once it has been compiled.
pub fn around_data(shape: &Shape) -> Aabb {
    match (shape, shape.sites()) {
        (Shape::Points(points), _) => Aabb::around(points.iter().copied()),
        (_, Some(Sites::Mesh(mesh))) => Aabb::around(mesh.bounds()),
        (_, Some(Sites::Cloud(cloud))) => Aabb::around(cloud.bounds()),
        (_, Some(Sites::Image(image, _))) => {
            // In units of its size. The last block of pixels may overhang.
            let overhang = f64::from(Sites::block(&image) - 1) / image.size().as_dvec2();
            Aabb::centred((0.5 + overhang).extend(0.0))
        }
        (_, None) => Aabb::default(),
    }
}

impl Ranges {
    /// `data` is [around its shape's](around_data). Its descendants live for `horizon` seconds.
    pub fn of(e: &Emitter, data: Aabb, scale: f32, horizon: f64) -> Self {
        let aim = shortest_arc(Vec3::Y, e.direction.normalize()).as_dmat3();
        let (shape, outward) = shape(&e.shape, data);
        let size = f64::from(scale * e.shape_scale);
        let mut shape = shape.times(size, size).mapped(aim);

        let [slowest, fastest] = [e.outward_speed.min, e.outward_speed.max].map(f64::from);
        let (mut velocity, mut speed) = (Aabb::from(e.velocity), f64::from(e.speed.max));
        match outward {
            Some(outward) => velocity = velocity + outward.times(slowest, fastest).mapped(aim),
            None => speed += fastest.max(-slowest),
        }
        let (path, pace, spin) = path(e, horizon);
        let inherit = f64::from(e.inherit_velocity.max.max(-e.inherit_velocity.min));
        speed += inherit * (pace + spin * shape.reach());
        if e.swivels() {
            (shape, velocity) = (shape.tumbled(), velocity.tumbled());
        }
        let push = e.forces.iter().map(strongest).sum::<f64>();
        Self {
            birth: Aabb::point(e.position) + path + shape,
            velocity,
            speed,
            inherit,
            gravity: Aabb::point(e.gravity),
            wind: Aabb::point(e.wind),
            drag: [e.drag.min, e.drag.max].map(f64::from),
            push: push * peak(&e.forces_over_life, f32::abs),
            life: f64::from(e.lifetime.max) + STEPS_PER_SECOND.recip(),
            stated: e.bounds.map(Aabb::from),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            birth: self.birth.union(other.birth),
            velocity: self.velocity.union(other.velocity),
            speed: self.speed.max(other.speed),
            inherit: self.inherit.max(other.inherit),
            gravity: self.gravity.union(other.gravity),
            wind: self.wind.union(other.wind),
            drag: [self.drag[0].min(other.drag[0]), self.drag[1].max(other.drag[1])],
            push: self.push.max(other.push),
            life: self.life.max(other.life),
            stated: self.stated.map(|own| own.union(other.stated.unwrap_or(own))),
        }
    }
}

impl Emitter {
    /// Whether its `motion` turns it.
    pub(super) fn swivels(&self) -> bool {
        let turns = |key: &Keyframe| key.rotation != Vec3::ZERO;
        matches!(&self.motion, Some(Motion::Keyframes { keys, .. }) if keys.iter().any(turns))
    }
}

/// Around its points; and around its outward directions, unless those may be any.
fn shape(shape: &Shape, data: Aabb) -> (Aabb, Option<Aabb>) {
    let flat = |radius: f32| Aabb::centred(Vec3::new(radius, 0.0, radius));
    match *shape {
        Shape::Point => (Aabb::default(), None),
        Shape::Ball { radius } | Shape::Sphere { radius } => (Aabb::ball(radius), None),
        Shape::Box { size } => (Aabb::centred(0.5 * size), None),
        Shape::Disc { radius } => (flat(radius), Some(flat(1.0))),
        Shape::Ring { radius, width } => (flat(radius + 0.5 * width), Some(flat(1.0))),
        Shape::Cone { radius, angle } => {
            let (sin, cos) = f64::from(angle).to_radians().sin_cos();
            let cap = Aabb { min: dvec3(-sin, cos, -sin), max: dvec3(sin, 1.0, sin) };
            (flat(radius), (angle <= 90.0).then_some(cap))
        }
        Shape::Line { from, to } => (Aabb::around([from, to]), None),
        Shape::Points(_) | Shape::Cloud(_) | Shape::Mesh(_) => (data, None),
        Shape::Image { size, .. } => {
            let size = size.unwrap_or(Vec2::ONE).as_dvec2().extend(0.0);
            (data.mapped(DMat3::from_diagonal(size)), Some(Aabb::point(DVec3::Z)))
        }
        Shape::Vertices { .. } => (Aabb::ball(UNKNOWN), None),
    }
}

/// Around an emitter's `motion`; and its greatest speed and rate of turning.
fn path(e: &Emitter, horizon: f64) -> (Aabb, f64, f64) {
    match e.motion {
        None => Default::default(),
        Some(Motion::Linear { velocity }) => {
            // In local space it carries its particles on after its last birth.
            let lasts = e.duration.map_or(UNKNOWN, |it| if e.looping { it } else { it + horizon });
            let (start, step) = (e.delay - e.prewarm, STEPS_PER_SECOND.recip());
            let way = Aabb::point(velocity).times(start.min(0.0) - step, start + lasts + step);
            (way, velocity.length().into(), 0.0)
        }
        Some(Motion::Orbit { radius, period, .. }) => {
            (Aabb::ball(radius), TAU * f64::from(radius / period), 0.0)
        }
        Some(Motion::Keyframes { ref keys, smooth }) => {
            // No coordinate overshoots a key, or changes more than three times as fast as its mean.
            let fastest = |change: fn(&Keyframe, &Keyframe) -> f32| {
                let mean = |[a, b]: &[Keyframe; 2]| f64::from(change(a, b)) / (b.time - a.time);
                keys.array_windows().map(mean).fold(0.0, f64::max) * if smooth { 3.0 } else { 1.0 }
            };
            (
                Aabb::around(keys.iter().map(|key| key.position)),
                fastest(|a, b| a.position.distance(b.position)),
                fastest(|a, b| (a.rotation - b.rotation).abs().element_sum().to_radians()),
            )
        }
    }
}

/// The greatest acceleration that a force gives anywhere. See `shaders/simulate/forces.glsl`.
fn strongest(force: &Force) -> f64 {
    match *force {
        // Twelve waves of √(1/6) each push across their axes. Along any one direction, the squares
        // of the most that they can give add up to under 8.5, and so those to under √(12 · 8.5).
        Force::CurlNoise { strength, .. } => 4.13 * f64::from(strength.abs()),
        // At `radius / √2`.
        Force::Attractor { strength, radius, .. } => {
            0.385 * f64::from(strength.abs()) / f64::from(radius).powi(2)
        }
        // The host's may hold anything.
        Force::VectorField { strength, .. } => {
            let own = force.field().and_then(FieldKeys::placed);
            own.map_or(UNKNOWN, |it| it.grid.peak.into()) * f64::from(strength.abs())
        }
        // At `radius`.
        Force::Vortex { strength, pull, radius, .. } => {
            0.5 * f64::from(strength).hypot(pull.into()) / f64::from(radius)
        }
    }
}
