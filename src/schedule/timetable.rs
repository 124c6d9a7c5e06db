//! When an emitter gives birth. Counts are closed forms of its clock, so they never drift.

use std::ops::Range;

use crate::{
    effect::{Burst, Emitter, timing::NUDGE},
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP},
};

/// Births at equal intervals within one step. Times are shares of the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub count: u64,
    pub first_time: f64,
    pub interval: f64,
}

impl Run {
    /// Splits off the births before `time`, or else the first.
    pub fn take_before(&mut self, time: f64) -> Self {
        let before = ((time - self.first_time) / self.interval).ceil() as u64;
        let count = if self.interval == 0.0 { self.count } else { before.clamp(1, self.count) };
        let taken = Self { count, ..*self };
        self.count -= count;
        self.first_time += count as f64 * self.interval;
        taken
    }
}

/// Halves `births` until each part is evenly spaced, to a fraction of a tick. `timed` gives a
/// birth's time, and that to which the rate changes steadily: until then, the middle birth strays
/// at least half as far as any.
fn even_runs(births: Range<u64>, timed: &impl Fn(u64) -> (f64, f64), each: &mut impl FnMut(Run)) {
    let count = births.end - births.start;
    let middle = births.start + count / 2;
    let ((first_time, straight_until), (last_time, _)) =
        (timed(births.start), timed(births.end - 1));
    let interval = (last_time - first_time) / (count - 1).max(1) as f64;
    let stray = timed(middle).0 - (first_time + (count / 2) as f64 * interval);
    if count <= 2 || (last_time <= straight_until && stray.abs() < 0.25 / f64::from(TICKS_PER_STEP))
    {
        return each(Run { count, first_time, interval });
    }
    even_runs(births.start..middle, timed, each);
    even_runs(middle..births.end, timed, each);
}

/// The host's say in an emitter's rate. Births so far are `rate · scale · t + bias`, after
/// `t` [active](Emitter::active_by) seconds.
#[derive(Clone, Copy)]
pub struct Throttle {
    scale: f64,
    bias: f64,
}

impl Throttle {
    pub const OPEN: Self = Self { scale: 1.0, bias: 0.0 };
}

#[derive(Clone, Copy)]
pub struct Timetable<'a>(pub &'a Emitter);

impl Timetable<'_> {
    /// The emitter's own clock at the end of `step`, in seconds.
    fn clock(self, step: i64) -> f64 {
        step as f64 / STEPS_PER_SECOND + self.0.prewarm - self.0.delay
    }

    /// The births at its rate up to the end of `step`, with the fraction of the next.
    fn accrued(self, step: i64, throttle: Throttle) -> f64 {
        self.0.rate * throttle.scale * self.0.active_by(self.clock(step)) + throttle.bias
    }

    fn rate_births(self, step: i64, throttle: Throttle) -> f64 {
        (self.accrued(step, throttle) * (1.0 + 1e-14) + NUDGE).floor()
    }

    /// All births up to the end of `step`, with the throttle open.
    pub fn born_by(self, step: i64) -> u64 {
        // The bound leaves a counter that starts from here all the room that it can ever need.
        (self.born_under(Throttle::OPEN, step) as u64).min(1 << 63)
    }

    /// The same as a whole number, had this throttle always held.
    pub fn born_under(self, throttle: Throttle, step: i64) -> f64 {
        self.rate_births(step, throttle) + self.0.burst_births_by(self.clock(step))
    }

    /// Calls `each` with the births of `step`.
    pub fn births(self, step: i64, throttle: Throttle, mut each: impl FnMut(Run)) {
        let start = self.clock(step - 1);
        let share = |clock: f64| ((clock - start) * STEPS_PER_SECOND).clamp(0.0, 1.0);
        if self.0.rate > 0.0 {
            let before = self.rate_births(step - 1, throttle);
            let count = (self.rate_births(step, throttle) - before) as u64;
            if count > 0 && !self.0.has_steady_rate() {
                let timed = |birth: u64| {
                    let due = before + 1.0 + birth as f64 - throttle.bias - NUDGE;
                    let (clock, straight_until) =
                        self.0.clock_at(due / (self.0.rate * throttle.scale));
                    (share(clock), share(straight_until))
                };
                even_runs(0..count, &timed, &mut each);
            } else if count > 0 {
                let first_time =
                    share((before + 1.0 - throttle.bias) / (self.0.rate * throttle.scale));
                each(Run {
                    count,
                    first_time,
                    interval: (STEPS_PER_SECOND / (self.0.rate * throttle.scale)).min(1.0),
                });
            }
        }
        for burst in self.0.all_bursts() {
            let [before, after] =
                [start, self.clock(step)].map(|clock| self.0.firings_by(&burst, clock) as u64);
            for n in before..after {
                let first_time = share(self.0.firing_time(&burst, n as f64));
                each(Run { count: burst.count.into(), first_time, interval: 0.0 });
            }
        }
    }

    /// The throttle that goes on from where `earlier` is at the end of `step`, at `scale` times
    /// this one's rate.
    pub fn carry_on(self, earlier: Self, throttle: Throttle, step: i64, scale: f64) -> Throttle {
        let unbiased = Throttle { scale, bias: 0.0 };
        Throttle { scale, bias: earlier.accrued(step, throttle) - self.accrued(step, unbiased) }
    }

    /// A bound on the births in any `steps` steps: the room that a new instance is given.
    pub fn most_within(self, steps: i64) -> u64 {
        self.0.most_births_within(steps as f64 / STEPS_PER_SECOND) as u64
    }

    /// The first moment from 0 on, in steps, of births that may not soon be followed by others: a
    /// burst's, or a rate's that is over by `until`.
    pub fn first_flash(self, until: f64) -> Option<f64> {
        let emitter = self.0;
        let bursts = emitter.all_bursts().map(|burst| burst.time);
        let is_brief = emitter.rate * emitter.active_by(emitter.cycle()) >= 1.0
            && self.is_over(until.ceil() as i64);
        let clocks = bursts.chain(emitter.first_steady_birth().filter(|_| is_brief));
        let times = clocks.map(|clock| clock - self.clock(0)).filter(|&time| time >= 0.0);
        times.reduce(f64::min).map(|time| time * STEPS_PER_SECOND)
    }

    /// Whether nothing is born after `step`.
    pub fn is_over(self, step: i64) -> bool {
        let clock = self.clock(step);
        let ends = !self.0.looping;
        let spent = |burst: Burst| {
            ends && self.0.firings_by(&burst, clock) == self.0.firings_by(&burst, f64::INFINITY)
        };
        (self.0.rate == 0.0 || (ends && clock >= self.0.cycle())) && self.0.all_bursts().all(spent)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::Curve;

    fn birth_times(emitter: &Emitter, steps: i64) -> Vec<f64> {
        let mut times = Vec::new();
        for step in 0..=steps {
            Timetable(emitter).births(step, Throttle::OPEN, |run| {
                let share = |i| run.first_time + i as f64 * run.interval;
                times.extend(
                    (0..run.count).map(|i| (step as f64 - 1.0 + share(i)) / STEPS_PER_SECOND),
                );
            });
        }
        times
    }

    #[test]
    fn looping_bursts_repeat_within_each_cycle() {
        let burst = Burst { time: 0.25, count: 1, every: Some(0.5), times: Some(9) };
        let emitter = Emitter {
            bursts: vec![burst],
            delay: 0.1,
            duration: Some(1.25),
            looping: true,
            ..Emitter::default()
        };
        let times = birth_times(&emitter, 180);
        assert_eq!(times.len(), 5);
        for (time, expected) in times.iter().zip([0.35, 0.85, 1.6, 2.1, 2.85]) {
            assert!((time - expected).abs() < 1e-9, "{times:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::effect::seeded(256))]

        #[test]
        fn the_nth_birth_is_where_the_integral_of_a_curve_reaches_n(
            (rate, duration, looping) in (10.0..3000.0_f64, 0.003..0.9_f64, any::<bool>()),
            mut keys in prop::collection::vec((0..=8_u8, prop_oneof![Just(0.0), 0.0..3.0_f32]), 1..6),
        ) {
            keys.sort_by_key(|key| key.0);
            let curve = Curve { keys: keys.iter().map(|&(at, it)| (f32::from(at) / 8.0, it)).collect() };
            // The midpoint rule is exact on each eighth, in which the curve is straight.
            let integral = |time: f64| {
                let eighths = 8.0 * (time / duration).clamp(0.0, if looping { 1e9 } else { 1.0 });
                let part = |n: u32| {
                    let width = (eighths - f64::from(n)).min(1.0);
                    let share = ((f64::from(n % 8) + 0.5 * width) / 8.0) as f32;
                    width * f64::from(curve.at(share).unwrap())
                };
                let cycles = (eighths / 8.0) as u32;
                let whole = if cycles > 0 { (0..8).map(part).sum() } else { 0.0 };
                let rest: f64 = (8 * cycles..eighths.ceil() as u32).map(part).sum();
                (f64::from(cycles) * whole + rest) * rate * duration / 8.0
            };
            let (duration, rate_over_time) = (Some(duration), curve.clone());
            let emitter = Emitter { rate, duration, looping, rate_over_time, ..Emitter::default() };
            let times = birth_times(&emitter, 60);
            prop_assert_eq!(times.len() as u64, Timetable(&emitter).born_by(60));
            prop_assert!((integral(1.0) - times.len() as f64 - 0.5).abs() < 0.502);
            let tick = 1.0 / STEPS_PER_SECOND / f64::from(TICKS_PER_STEP);
            for (time, n) in times.iter().zip(1..) {
                let bounds = integral(time - tick) - 2e-3..integral(time + tick) + 2e-3;
                prop_assert!(bounds.contains(&f64::from(n)), "birth {n} is due within {bounds:?}");
                let recent = n - times.partition_point(|&other| other <= time - 0.1 + tick) as u32;
                prop_assert!(u64::from(recent) <= Timetable(&emitter).most_within(6));
            }
        }

        #[test]
        fn the_nth_birth_is_at_n_over_the_rate(rate in 0.1..3000.0, delay in 0.0..1.0, steps in 0..200_i64) {
            let emitter = Emitter { rate, delay, ..Emitter::default() };
            let times = birth_times(&emitter, steps);
            prop_assert_eq!(times.len() as u64, Timetable(&emitter).born_by(steps));
            prop_assert_eq!(times.len(), (rate * (steps as f64 / 60.0 - delay).max(0.0)) as usize);
            for (n, time) in times.iter().enumerate() {
                prop_assert!((time - delay - (n + 1) as f64 / rate).abs() < 1e-9);
            }
        }
    }
}
