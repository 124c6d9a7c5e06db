//! The integral of `rate_over_time`, and its inverse. Both count **active** seconds: those that the
//! emitter would have taken at its whole `rate`.

use super::Emitter;

/// A stretch of a cycle in which the curve is straight.
struct Ramp {
    start: f64,
    end: f64,
    from: f64,
    to: f64,
}

impl Ramp {
    fn active_by(&self, clock: f64) -> f64 {
        let t = (clock.min(self.end) - self.start).max(0.0);
        t * (self.from + 0.5 * self.slope() * t)
    }

    /// The root of that quadratic, in the form that does not cancel.
    fn clock_at(&self, active: f64) -> f64 {
        let level = (self.from * self.from + 2.0 * self.slope() * active).max(0.0).sqrt();
        self.start + if active > 0.0 { 2.0 * active / (self.from + level) } else { 0.0 }
    }

    fn slope(&self) -> f64 {
        (self.to - self.from) / (self.end - self.start)
    }
}

impl Emitter {
    pub(crate) fn has_steady_rate(&self) -> bool {
        self.rate_over_time.keys.is_empty()
    }

    fn ramps(&self) -> impl Iterator<Item = Ramp> {
        let (keys, cycle) = (&self.rate_over_time.keys, self.cycle());
        let level = |share, key: Option<&(f32, f32)>| key.map(|key| (share, key.1));
        let starts = level(0.0, keys.first()).into_iter().chain(keys.iter().copied());
        let ends = keys.iter().copied().chain(level(1.0, keys.last()));
        starts.zip(ends).filter(|(from, to)| from.0 < to.0).map(move |(from, to)| Ramp {
            start: f64::from(from.0) * cycle,
            end: f64::from(to.0) * cycle,
            from: from.1.into(),
            to: to.1.into(),
        })
    }

    /// Its active seconds by `clock`.
    pub(crate) fn active_by(&self, clock: f64) -> f64 {
        let clock = clock.clamp(0.0, if self.looping { f64::INFINITY } else { self.cycle() });
        if self.has_steady_rate() {
            return clock;
        }
        let within = |clock| self.ramps().map(|ramp| ramp.active_by(clock)).sum::<f64>();
        let cycles = (clock / self.cycle()).floor();
        cycles * within(self.cycle()) + within(clock - cycles * self.cycle())
    }

    /// The first clock by which it has so many `active` seconds, were it to loop; and the clock to
    /// which the curve is straight from there.
    pub(crate) fn clock_at(&self, active: f64) -> (f64, f64) {
        if self.has_steady_rate() {
            return (active, f64::INFINITY);
        }
        let each = self.active_by(self.cycle());
        let cycles = ((active / each).ceil() - 1.0).max(0.0);
        let (lag, mut left) = (cycles * self.cycle(), active - cycles * each);
        let mut found = (f64::INFINITY, f64::INFINITY);
        for ramp in self.ramps().filter(|ramp| ramp.from + ramp.to > 0.0) {
            let whole = ramp.active_by(ramp.end);
            found = (lag + ramp.clock_at(left.min(whole)), lag + ramp.end);
            left -= whole;
            if left <= 0.0 {
                break;
            }
        }
        found
    }

    /// The clock of its first birth at its rate, if it has any.
    pub(crate) fn first_steady_birth(&self) -> Option<f64> {
        let flows = self.rate > 0.0 && self.active_by(self.cycle()) > 0.0;
        flows.then(|| self.clock_at(self.rate.recip()).0)
    }

    /// A bound on its active seconds in any span of `seconds`.
    pub(crate) fn most_active_within(&self, seconds: f64) -> f64 {
        let levels = self.rate_over_time.keys.iter().map(|key| f64::from(key.1));
        let Some(peak) = levels.reduce(f64::max) else { return self.active_by(seconds) };
        let whole_cycles = (seconds / self.cycle()).ceil() * self.cycle();
        (peak * seconds).min(self.active_by(whole_cycles))
    }

    /// The clocks in its first cycle at which the curve is highest, and a few others.
    pub(super) fn rate_landmarks(&self) -> impl Iterator<Item = f64> {
        const PARTS: u32 = 16;
        let mut keys = self.rate_over_time.keys.clone();
        keys.sort_by(|a, b| b.1.total_cmp(&a.1));
        let parts = if keys.is_empty() { 0 } else { PARTS };
        let even = (0..parts).map(|part| part as f32 / PARTS as f32);
        let shares = keys.into_iter().take(PARTS as usize / 2).map(|key| key.0).chain(even);
        shares.map(|share| f64::from(share) * self.cycle())
    }
}
