//! An emitter's place and rotation at chosen times, and the way between them.

use glam::{DQuat, DVec3, EulerRot, Vec3};
use serde::Deserialize;

/// Where an emitter is at one time, and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Keyframe {
    /// Seconds after the emitter starts, and after each restart of a looping one.
    pub time: f64,
    /// In metres, from the emitter's `position`.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub position: Vec3,
    /// Degrees about X, then Y, then Z. Each angle is interpolated, so 0 to 720 is two turns.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub rotation: Vec3,
}

/// Those of [`Motion::Keyframes`](super::Motion::Keyframes).
#[derive(Clone, Copy)]
pub struct Keyframes<'a> {
    pub keys: &'a [Keyframe],
    pub smooth: bool,
    /// The length of a looping emitter's.
    pub cycle: Option<f64>,
}

/// A cubic in the seconds since a key, by rising power.
#[derive(Clone, Copy, Default)]
pub struct Cubic([DVec3; 4]);

/// The way from one key to the next.
#[derive(Clone, Copy)]
pub struct Segment {
    /// The times of the two keys. After the last key there is no end.
    pub start: f64,
    pub end: f64,
    pub position: Cubic,
    /// In radians.
    pub angles: Cubic,
}

impl Cubic {
    /// Hermite's, from its values and slopes at either end of `seconds`.
    pub fn between([from, to]: [DVec3; 2], [first, last]: [DVec3; 2], seconds: f64) -> Self {
        let mean = (to - from) / seconds;
        let quadratic = (3.0 * mean - 2.0 * first - last) / seconds;
        Self([from, first, quadratic, (first + last - 2.0 * mean) / (seconds * seconds)])
    }

    fn level(value: DVec3) -> Self {
        Self([value, DVec3::ZERO, DVec3::ZERO, DVec3::ZERO])
    }

    pub fn powers(self) -> [DVec3; 4] {
        self.0
    }

    pub fn at(self, t: f64) -> DVec3 {
        self.0.into_iter().rfold(DVec3::ZERO, |sum, coefficient| sum * t + coefficient)
    }

    pub fn slope(self) -> Self {
        let [_, linear, quadratic, cubic] = self.0;
        Self([linear, 2.0 * quadratic, 3.0 * cubic, DVec3::ZERO])
    }
}

/// By these radians about X, then Y, then Z.
pub fn rotation(angles: DVec3) -> DQuat {
    DQuat::from_euler(EulerRot::XYZEx, angles.x, angles.y, angles.z)
}

type Track = fn(&Keyframe) -> DVec3;

const POSITION: Track = |key| key.position.as_dvec3();
const ANGLES: Track = |key| key.rotation.as_dvec3().map(f64::to_radians);

impl Keyframes<'_> {
    /// The segment that holds `time`.
    pub fn segment(&self, time: f64) -> Segment {
        let next = self.keys.partition_point(|key| key.time <= time);
        let from = &self.keys[next.saturating_sub(1)];
        let end = self.keys.get(next).map_or(f64::INFINITY, |key| key.time);
        let [position, angles] = [POSITION, ANGLES].map(|track| {
            if next == 0 || next == self.keys.len() {
                return Cubic::level(track(from));
            }
            let slope = |key| match self.smooth {
                true => self.tangent(track, key),
                false => self.chord(track, next - 1).0,
            };
            let values = [from, &self.keys[next]].map(track);
            Cubic::between(values, [next - 1, next].map(slope), end - from.time)
        });
        Segment { start: from.time, end, position, angles }
    }

    /// The mean slope from a key to the next, and the seconds between them.
    fn chord(&self, track: Track, key: usize) -> (DVec3, f64) {
        let (from, to) = (&self.keys[key], &self.keys[key + 1]);
        ((track(to) - track(from)) / (to.time - from.time), to.time - from.time)
    }

    /// That of the parabola through a key and its neighbours, held within Fritsch and Carlson's
    /// bound so that no coordinate overshoots a key.
    fn tangent(&self, track: Track, key: usize) -> DVec3 {
        let chords = self.keys.len() - 1;
        if key.is_multiple_of(chords) && !self.closes() {
            return DVec3::ZERO;
        }
        let [(before, since), (after, until)] =
            [key + chords - 1, key].map(|chord| self.chord(track, chord % chords));
        let parabola = (before * until + after * since) / (since + until);
        let most = 3.0 * before.min(after).max(DVec3::ZERO);
        parabola.clamp(3.0 * before.max(after).min(DVec3::ZERO), most)
    }

    /// Whether each cycle ends in the pose in which the next begins, and so runs on into it.
    fn closes(&self) -> bool {
        let (first, last) = (&self.keys[0], &self.keys[self.keys.len() - 1]);
        (first.time, Some(last.time), first.position) == (0.0, self.cycle, last.position)
            && (last.rotation - first.rotation) % 360.0 == Vec3::ZERO
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    fn through(places: &[(f64, f32)]) -> Vec<Keyframe> {
        let mut time = 0.0;
        let keys = places.iter().map(|&(wait, x)| {
            time += wait;
            Keyframe { time, position: Vec3::X * x, rotation: Vec3::ZERO }
        });
        keys.collect()
    }

    #[test]
    fn a_loop_that_closes_keeps_its_speed_at_the_seam() {
        let keys = &mut through(&[(0.0, 0.0), (2.0, 0.0)]);
        keys[1].rotation.y = 720.0;
        let first = |cycle| Keyframes { keys, smooth: true, cycle }.segment(0.0);
        let speed = |cycle| first(cycle).angles.slope().at(0.0).y.to_degrees();
        assert_eq!([None, Some(3.0), Some(2.0)].map(speed), [0.0, 0.0, 360.0]);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_smooth_path_meets_its_keys_with_no_corner_and_no_overshoot(
            places in prop::collection::vec((0.01..2.0, -9.0..9.0_f32), 1..8),
        ) {
            let frames = Keyframes { keys: &through(&places), smooth: true, cycle: None };
            let mut arrival = DVec3::ZERO;
            for [from, to] in frames.keys.array_windows() {
                let (path, span) = (frames.segment(from.time).position, to.time - from.time);
                prop_assert!(path.slope().at(0.0).abs_diff_eq(arrival, 1e-9));
                prop_assert!(path.at(span).abs_diff_eq(POSITION(to), 1e-9));
                let xs = (0..=20).map(|part| path.at(span * f64::from(part) / 20.0).x);
                let rising = f64::from(to.position.x - from.position.x).signum();
                prop_assert!(xs.is_sorted_by(|a, b| (b - a) * rising >= -1e-9));
                arrival = path.slope().at(span);
            }
            prop_assert!(arrival.length() < 1e-9);
        }
    }
}
