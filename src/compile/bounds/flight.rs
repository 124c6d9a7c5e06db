//! Where an emitter's particles can get to, and how fast they can go.

use glam::DVec3;

use super::{Aabb, Ranges, UNKNOWN};
use crate::{
    effect::{Collider, Emitter, field::FieldKeys},
    layout::STEPS_PER_SECOND,
};

/// A bound that grows with the speed at which the host moves the instance.
#[derive(Clone, Copy, Default)]
pub struct Growing {
    pub still: f64,
    pub per_speed: f64,
}

impl Growing {
    /// Adds `factor` times `other`.
    pub fn add(&mut self, factor: f64, other: Self) {
        self.still += factor * other.still;
        self.per_speed += factor * other.per_speed;
    }
}

/// Every place is a point of `turned`, plus one of `upright`, plus at most `radius` in any direction.
#[derive(Clone, Copy, Default)]
pub struct Flight {
    /// Along the effect's axes.
    pub turned: Aabb,
    /// Along the world's.
    pub upright: Aabb,
    pub radius: Growing,
    pub speed: Growing,
}

/// How far a unit of velocity and a unit of acceleration take a particle in `time`, against `drag`.
fn carry(drag: f64, time: f64) -> (f64, f64) {
    if drag * time < 1e-4 {
        return (time, 0.5 * time * time);
    }
    let by_velocity = -(-drag * time).exp_m1() / drag;
    (by_velocity, (time - by_velocity) / drag)
}

impl Flight {
    /// That of an instance's own origin, from which ordinary emitters give birth.
    pub fn of_origin() -> Self {
        Self { speed: Growing { still: 0.0, per_speed: 1.0 }, ..Self::default() }
    }

    /// That of particles that are born along this one.
    ///
    /// The equation of flight is linear, so the velocity at birth, gravity, the forces and the wind
    /// each add a part of their own. Each part grows with time, and is greatest at one end of the
    /// range of drag.
    pub fn followed_by(self, e: &Emitter, r: &Ranges) -> Self {
        let mut own = Self { turned: self.turned + r.birth, ..self };
        own.leave_solids(e);

        let (by_velocity, by_acceleration) = carry(r.drag[0], r.life);
        let by_wind = r.life - carry(r.drag[1], r.life).0;
        let mut thrown = Growing { still: r.speed, per_speed: 0.0 };
        thrown.add(r.inherit, self.speed);
        own.radius.add(by_velocity, thrown);
        own.radius.still += by_acceleration * r.push;

        let parts = [(r.velocity, by_velocity), (r.gravity, by_acceleration), (r.wind, by_wind)];
        if e.colliders.is_empty() || e.die_on_collision {
            let [throw, fall, drift] = parts.map(|(cause, effect)| cause.times(0.0, effect));
            (own.turned, own.upright) = (own.turned + throw, own.upright + fall + drift);
        } else {
            // A solid that stands still can turn a particle any way, but never speeds it up.
            own.radius.still += parts.iter().map(|(it, effect)| it.reach() * effect).sum::<f64>();
        }

        // A view takes a particle back by up to a step, in which drag undoes a push that is left out.
        let step = STEPS_PER_SECOND.recip();
        let decay = (r.drag[1] * step).clamp(1e-3, 4.0);
        own.speed = thrown;
        own.speed.still += r.velocity.reach()
            + by_velocity * (r.gravity.reach() + r.push)
            + r.wind.reach() * -(-r.drag[1] * r.life).exp_m1()
            + r.push * step * decay.exp_m1() / decay;
        if r.push > 0.0 || !e.colliders.is_empty() {
            own.radius.add(step, own.speed);
        }
        own
    }

    /// The same, once an emitter that carries its particles has turned in any way.
    pub fn carried(mut self, swivels: bool, from: &Self) -> Self {
        self.radius.still += std::mem::take(&mut self.upright).reach();
        if swivels {
            self.turned = from.turned.grown(self.turned.reach() + from.turned.reach());
        }
        self
    }

    /// Allows for the particles that are born inside a solid, and put on its surface.
    fn leave_solids(&mut self, e: &Emitter) {
        let (width, loose) = (f64::from(e.radius.max), self.upright.reach() + self.radius.still);
        let births = self.turned.grown(loose);
        let ways_out = |from: Aabb| {
            let all = e.colliders.iter().enumerate();
            all.filter_map(move |(index, it)| Some((index, way_out(it, e, from, width)?)))
        };
        let Some((first, way)) = ways_out(births).next() else { return };
        self.turned = self.turned + way;
        // Between two solids, it may be passed back and forth without end.
        if ways_out(births + way).any(|(index, _)| index != first) {
            self.radius.still = UNKNOWN;
        }
    }
}

/// Around the moves by which a collider expels particles of this `width` that are born within
/// `births`, if it can hold any.
fn way_out(collider: &Collider, e: &Emitter, births: Aabb, width: f64) -> Option<Aabb> {
    let out_of = |solid: Aabb| solid.overlaps(births).then(|| Aabb::centred(2.0 * solid.half()));
    match *collider {
        Collider::Plane { position, normal } => {
            let normal = DVec3::from(normal.normalize());
            let depth = width + normal.dot(position.into()) - births.least_along(normal);
            (depth > 0.0).then(|| Aabb::point(normal).times(0.0, depth))
        }
        Collider::Sphere { position, radius } => {
            out_of(Aabb::point(position).grown(f64::from(radius) + width))
        }
        Collider::Box { position, size } => {
            out_of(Aabb::point(position) + Aabb::centred(0.5 * size).grown(width))
        }
        Collider::DistanceField { .. } | Collider::HeightField { .. } => {
            // The host's may be anywhere, and may move.
            let Some(field) = collider.field().and_then(FieldKeys::placed) else {
                return Some(Aabb::ball(UNKNOWN));
            };
            let rotation = field.rotation.as_dquat();
            if matches!(collider, Collider::DistanceField { .. }) {
                let solid = Aabb::centred(0.5 * field.size).grown(width).turned(rotation);
                return out_of(Aabb::point(field.centre) + solid);
            }
            // It has no bottom, and a way out that is aslant may take several tries.
            let up = rotation * DVec3::Y;
            let top = up.dot(field.centre.into()) + f64::from(field.size.y * field.grid.peak);
            let depth = top + 2.0 * width - births.least_along(up);
            (depth > 0.0).then(|| Aabb::ball(4.0 * depth))
        }
        // What moves in the scene can shove a particle that survives it in every step.
        Collider::Depth { thickness } => {
            let once = f64::from(thickness) + width;
            Some(Aabb::ball(if e.die_on_collision { once } else { UNKNOWN }))
        }
    }
}
