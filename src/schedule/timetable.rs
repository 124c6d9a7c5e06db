//! When an emitter gives birth. Counts are closed forms of its clock, so they never drift.

use crate::{
    effect::{Burst, Emitter, timing::NUDGE},
    layout::STEPS_PER_SECOND,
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

/// The host's say in an emitter's rate. Births so far are `rate · scale · t + bias`.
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
        let bursts = self.0.burst_births_by(self.clock(step));
        // The bound leaves a counter that starts from here all the room that it can ever need.
        ((self.rate_births(step, Throttle::OPEN) + bursts) as u64).min(1 << 63)
    }

    /// Calls `each` with the births of `step`.
    pub fn births(self, step: i64, throttle: Throttle, mut each: impl FnMut(Run)) {
        let start = self.clock(step - 1);
        let share = |clock: f64| ((clock - start) * STEPS_PER_SECOND).clamp(0.0, 1.0);
        if self.0.rate > 0.0 {
            let before = self.rate_births(step - 1, throttle);
            let count = (self.rate_births(step, throttle) - before) as u64;
            if count > 0 {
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
        let is_brief = emitter.rate * emitter.cycle() >= 1.0 && self.is_over(until.ceil() as i64);
        let clocks = bursts.chain(is_brief.then(|| emitter.rate.recip()));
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
