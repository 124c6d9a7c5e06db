//! Where an emitter is at any moment: its `motion` within its effect, and the host's moving of that.
//!
//! Times are in steps, and so are those in velocities.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Quat, Vec3, Vec3Swizzles, Vec4};

use super::Transform;
use crate::{
    effect::{
        Emitter, Motion,
        keyframes::{self, Cubic, Keyframes, Segment},
        timing::NUDGE,
    },
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP},
};

/// An ordinary emitter's path within its effect, in one cycle. It runs on smoothly past either end.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    emitter: &'a Emitter,
    /// How much later this cycle is than the first.
    lag: f64,
    /// When the next cycle starts the path again.
    pub end: f64,
}

impl<'a> Path<'a> {
    /// The path of the cycle that holds `moment`.
    pub fn at(emitter: &'a Emitter, moment: f64) -> Self {
        if !emitter.looping || emitter.motion.is_none() {
            return Self { emitter, lag: 0.0, end: f64::INFINITY };
        }
        let head_start = emitter.prewarm - emitter.delay + NUDGE;
        let lag = Self::cycle_at(emitter, moment) * emitter.cycle();
        let end = lag + emitter.cycle() - head_start;
        Self { emitter, lag: lag * STEPS_PER_SECOND, end: end * STEPS_PER_SECOND }
    }

    /// The number of the cycle that holds `moment`, for an emitter that loops.
    pub fn cycle_at(emitter: &Emitter, moment: f64) -> f64 {
        let clock = moment / STEPS_PER_SECOND + emitter.prewarm - emitter.delay + NUDGE;
        (clock / emitter.cycle()).floor().max(0.0)
    }

    /// Whether a cycle ends where it began, to within a millimetre.
    pub fn is_closed(emitter: &'a Emitter) -> bool {
        let path = Self { emitter, lag: 0.0, end: f64::INFINITY };
        let place = |clock: f64| {
            path.pose((clock + emitter.delay - emitter.prewarm) * STEPS_PER_SECOND).position
        };
        emitter.looping && place(0.0).distance(place(emitter.cycle() - 2.0 * NUDGE)) < 1e-3
    }

    /// From the emitter's axes to the effect's.
    pub fn pose(self, moment: f64) -> Transform {
        if self.emitter.motion.is_none() {
            return self.emitter.position.into();
        }
        let (position, _, rotation) = self.state(self.segment(moment), moment);
        Transform { position, rotation: rotation.as_quat() }
    }

    /// The emitter's own clock in this cycle, in seconds.
    fn clock(self, moment: f64) -> f64 {
        (moment - self.lag) / STEPS_PER_SECOND + self.emitter.prewarm - self.emitter.delay
    }

    /// The way between the keyframes on either side of `moment`, if it has any.
    fn segment(self, moment: f64) -> Option<Segment> {
        let Some(Motion::Keyframes { ref keys, smooth }) = self.emitter.motion else { return None };
        let cycle = self.emitter.duration.filter(|_| self.emitter.looping);
        Some(Keyframes { keys, smooth, cycle }.segment(self.clock(moment) + NUDGE))
    }

    /// Its position, velocity and rotation.
    fn state(self, segment: Option<Segment>, moment: f64) -> (DVec3, DVec3, DQuat) {
        if let Some(Segment { start, position, angles, .. }) = segment {
            let t = self.clock(moment) - start;
            let velocity = position.slope().at(t) / STEPS_PER_SECOND;
            let rotation = keyframes::rotation(angles.at(t));
            return (self.emitter.position + position.at(t), velocity, rotation);
        }
        let moment = moment - self.lag;
        let (offset, velocity) = match self.emitter.motion {
            None | Some(Motion::Keyframes { .. }) => (DVec3::ZERO, DVec3::ZERO),
            Some(Motion::Linear { velocity }) => {
                let velocity = velocity.as_dvec3() / STEPS_PER_SECOND;
                (velocity * moment, velocity)
            }
            Some(Motion::Orbit { radius, axis, .. }) => {
                let axis = axis.normalize();
                let start = crate::effect::billboard::perpendicular(axis) * radius;
                let (start, ahead) = (start.as_dvec3(), axis.cross(start).as_dvec3());
                let (sin, cos) = (self.turn_rate() * moment).sin_cos();
                (start * cos + ahead * sin, (ahead * cos - start * sin) * self.turn_rate())
            }
        };
        (self.emitter.position + offset, velocity, DQuat::IDENTITY)
    }

    /// The steps from `moment` to the end of its segment, and the turn rate of an orbit that would
    /// be as hard to follow for one of them.
    fn ahead(self, segment: Option<Segment>, moment: f64) -> (f64, f64) {
        let Some(Segment { start, end, angles, .. }) = segment else {
            return (f64::INFINITY, self.turn_rate());
        };
        let (now, speeds) = (self.clock(moment), angles.slope());
        let ends = [now, end.min(now + STEPS_PER_SECOND.recip())].map(|clock| clock - start);
        let most = |cubic: Cubic| cubic.at(ends[0]).abs().max(cubic.at(ends[1]).abs());
        let (speed, change) = (most(speeds), most(speeds.slope()));
        // Turns about two axes swing the axis of the whole. A steady turn for h seconds is then out
        // by acceleration · h² / 8, which this keeps to about 10⁻⁵.
        let acceleration = change.element_sum() + speed.dot(speed.yzx());
        let turn_rate = speed.element_sum() + 12.0 * acceleration.sqrt();
        ((end - now) * STEPS_PER_SECOND, turn_rate / STEPS_PER_SECOND)
    }

    /// In radians a step.
    fn turn_rate(self) -> f64 {
        match self.emitter.motion {
            Some(Motion::Orbit { period, .. }) => TAU / (f64::from(period) * STEPS_PER_SECOND),
            _ => 0.0,
        }
    }
}

/// The host's moving of an instance, which is taken to be steady between two transforms.
#[derive(Clone, Copy)]
pub struct Travel {
    start: Transform,
    /// The moment of `start`, until which it stands there.
    since: f64,
    velocity: DVec3,
    /// The axis about which it turns, times the rate.
    spin: DVec3,
}

impl Travel {
    /// From one transform and its moment to another. A move in no time at all is a jump.
    pub fn between((start, since): (Transform, f64), (end, until): (Transform, f64)) -> Self {
        let steps = until - since;
        if steps < f64::from(TICKS_PER_STEP).recip() || start == end {
            return Self { start: end, since, velocity: DVec3::ZERO, spin: DVec3::ZERO };
        }
        let mut spin = DVec3::ZERO;
        if end.rotation != start.rotation {
            let rotation = end.rotation.as_dquat() * start.rotation.as_dquat().conjugate();
            spin = (rotation.normalize() * 1_f64.copysign(rotation.w)).to_scaled_axis() / steps;
        }
        Self { start, since, velocity: (end.position - start.position) / steps, spin }
    }

    /// A step ends after its frame, so this runs on past the second transform.
    pub fn at(self, moment: f64) -> Transform {
        let steps = (moment - self.since).max(0.0);
        let mut rotation = self.start.rotation;
        if self.spin != DVec3::ZERO {
            rotation = (DQuat::from_scaled_axis(self.spin * steps) * rotation.as_dquat()).as_quat();
        }
        Transform { position: self.start.position + self.velocity * steps, rotation }
    }
}

/// A short stretch of an emitter's way, as polynomials in the steps since its start.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub place: DVec3,
    /// The coefficients of the first three powers.
    pub powers: [Vec3; 3],
    /// From the emitter's axes, and the change of that in a step.
    pub rotation: Quat,
    pub rotation_change: Vec4,
}

impl Stretch {
    /// The most radians by which a stretch turns. A cubic then keeps to a circle within 10⁻⁶ of its
    /// radius, and to its velocity within 10⁻⁴.
    const ANGLE: f64 = 0.125;

    pub fn still(place: DVec3, rotation: Quat) -> Self {
        Self { place, rotation, ..Self::default() }
    }

    /// The stretch through the world from `start`, by Hermite's cubic, and the moment to which it holds.
    pub fn of(path: Path, travel: Travel, start: f64) -> (Self, f64) {
        let (velocity, spin) =
            if start > travel.since { (travel.velocity, travel.spin) } else { Default::default() };
        let transform = travel.at(start);
        if path.emitter.motion.is_none() && spin == DVec3::ZERO {
            let mut stretch =
                Self::still(transform.apply(path.emitter.position), transform.rotation);
            stretch.powers[0] = velocity.as_vec3();
            return (stretch, path.end);
        }
        let segment = path.segment(start);
        // The emitter's offset from the instance, its velocity and its rotation.
        let after = |steps: f64| {
            let rotation = DQuat::from_scaled_axis(spin * steps) * transform.rotation.as_dquat();
            let (position, own, turn) = path.state(segment, start + steps);
            (rotation * position, rotation * own + spin.cross(rotation * position), rotation * turn)
        };
        let (from, first, rotation) = after(0.0);
        let mut stretch = Self::still(transform.position + from, rotation.as_quat());
        stretch.powers[0] = (velocity + first).as_vec3();

        let (to_key, turn_rate) = path.ahead(segment, start);
        let turn_rate = turn_rate + spin.length();
        if turn_rate == 0.0 && segment.is_none() {
            return (stretch, path.end);
        }
        // Over less than a tick, the differences would be mostly rounding.
        let steps =
            (Self::ANGLE / turn_rate).min(to_key.clamp(f64::from(TICKS_PER_STEP).recip(), 1.0));
        let (to, last, turned) = after(steps);
        let [.., quadratic, cubic] = Cubic::between([from, to], [first, last], steps).powers();
        stretch.powers[1..].copy_from_slice(&[quadratic.as_vec3(), cubic.as_vec3()]);
        stretch.rotation_change = ((turned - rotation) / steps).as_quat().into();
        (stretch, path.end.min(start + steps.min(to_key)))
    }
}
