//! Where an instance has been for as long as its particles live, and so where they can be.

use glam::DVec3;

use super::Transform;
use crate::{
    compile::bounds::{Aabb, Envelope},
    effect::Space,
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP},
};

/// All that happened to an instance in some span of time.
#[derive(Clone, Copy, Default, PartialEq)]
struct Leg {
    places: Aabb,
    /// The greatest, in metres and radians a second.
    speed: f64,
    spin: f64,
    has_moved: bool,
    has_turned: bool,
    /// Whether the host has fired a burst. Its place is among the `places`.
    has_fired: bool,
    /// Whether its particles may have left their envelope.
    has_strays: bool,
}

/// It keeps two legs, and drops the older whenever the newer has outlasted every particle.
pub struct Track {
    legs: [Leg; 2],
    /// When the newer began, in steps.
    since: f64,
    last: (Transform, f64),
    /// Whether the bounds need working out again.
    pub has_changed: bool,
}

impl Leg {
    fn at(transform: Transform) -> Self {
        Self { places: Aabb::point(transform.position), ..Self::default() }
    }
}

impl Track {
    pub fn new(transform: Transform, now: f64) -> Self {
        Self {
            legs: [Leg::at(transform); 2],
            since: now,
            last: (transform, now),
            has_changed: true,
        }
    }

    /// Notes an update. Nothing that is born in it lasts for more than `horizon` steps.
    pub fn follow(&mut self, transform: Transform, now: f64, horizon: i64) {
        // A move reaches into the two steps after it.
        if now - self.since > (horizon + 4) as f64 {
            let fresh = [self.legs[1], Leg::at(self.last.0)];
            self.has_changed |= std::mem::replace(&mut self.legs, fresh) != fresh;
            self.since = now;
        }
        let (from, then) = self.last;
        if transform != from {
            self.jump(transform, true);
            if now > then {
                let seconds =
                    (now - then).max(f64::from(TICKS_PER_STEP).recip()) / STEPS_PER_SECOND;
                let leg = &mut self.legs[1];
                leg.speed = leg.speed.max(transform.position.distance(from.position) / seconds);
                if transform.rotation != from.rotation {
                    // The angle between two rotations is at most π times the chord between their quaternions.
                    let [a, b] = [from, transform].map(|it| it.rotation.as_dquat());
                    let angle = std::f64::consts::PI * (a - b).length().min((a + b).length());
                    leg.spin = leg.spin.max(angle / seconds);
                }
            }
        }
        self.last.1 = now;
    }

    /// Whether it has come to `transform` in no time at all.
    pub fn is_jump(&self, transform: Transform, now: f64) -> bool {
        now == self.last.1 && transform != self.last.0
    }

    /// Notes a move with no speed, which may leave particles behind.
    pub fn jump(&mut self, to: Transform, leaves_any: bool) {
        let from = std::mem::replace(&mut self.last.0, to);
        if !leaves_any && !self.has_fired() {
            self.legs = [Leg::at(to); 2];
        } else if from != to {
            self.visit(to.position).has_turned |= from.rotation != to.rotation;
        }
    }

    /// Notes a burst about `place` in the world.
    pub fn fire(&mut self, place: DVec3, space: Space) {
        let leg = self.visit(place);
        leg.has_strays |= space == Space::Local;
        (leg.has_fired, leg.has_turned) = (true, true);
    }

    fn visit(&mut self, place: DVec3) -> &mut Leg {
        let leg = &mut self.legs[1];
        (leg.places, leg.has_moved) = (leg.places.union(Aabb::point(place)), true);
        self.has_changed = true;
        leg
    }

    /// Says that nothing is known of where the living particles may go.
    pub fn lose(&mut self) {
        (self.legs[1].has_strays, self.has_changed) = (true, true);
    }

    pub fn has_moved(&self) -> bool {
        self.legs.iter().any(|leg| leg.has_moved)
    }

    pub fn has_fired(&self) -> bool {
        self.legs.iter().any(|leg| leg.has_fired)
    }

    /// In the world, around all that the instance can draw.
    pub fn bounds(&self, envelope: &Envelope) -> Option<Aabb> {
        let ([old, new], (transform, _)) = (self.legs, self.last);
        let is_shaken = envelope.is_fixed && self.has_moved();
        if is_shaken || old.has_strays || new.has_strays || !envelope.is_known() {
            return None;
        }
        let turned = || envelope.turned.turned(transform.rotation.as_dquat());
        if envelope.is_local {
            return Some(Aabb::point(transform.position) + turned() + envelope.upright);
        }
        let has_turned = old.has_turned || new.has_turned;
        let turned = if has_turned { envelope.turned.tumbled() } else { turned() };
        let (speed, spin) = (old.speed.max(new.speed), old.spin.max(new.spin));
        // A step ends after its frame, so its births run on past the host's position. A burst's
        // place stands for that of its emitter, and not of the instance.
        let more = speed / STEPS_PER_SECOND
            + (speed + spin * envelope.arm) * envelope.per_speed
            + if self.has_fired() { envelope.arm } else { 0.0 };
        Some(old.places.union(new.places) + turned + envelope.upright.grown(more))
    }
}
