//! An ordinary emitter's births, as closed forms of its own clock in seconds.

use super::{Burst, Emitter};

/// Keeps an event that falls exactly on a boundary, in seconds or births, on one side of it.
pub const NUDGE: f64 = 1e-9;

impl Emitter {
    /// The length of a cycle, or of its whole run if it does not loop.
    pub(crate) fn cycle(&self) -> f64 {
        self.duration.unwrap_or(f64::INFINITY)
    }

    /// Its `burst` and its `bursts`, less those that are empty.
    pub(crate) fn all_bursts(&self) -> impl Iterator<Item = Burst> {
        let first = Burst { count: self.burst, ..Burst::default() };
        std::iter::once(first).chain(self.bursts.iter().copied()).filter(|burst| burst.count > 0)
    }

    /// How often `burst` fires in the first `seconds` of one cycle.
    pub(crate) fn firings_in_cycle(&self, burst: &Burst, seconds: f64) -> f64 {
        let since = (seconds + NUDGE).min(self.cycle() - NUDGE) - burst.time;
        match burst.every {
            _ if since < 0.0 => 0.0,
            Some(every) => {
                ((since / every).floor() + 1.0).min(burst.times.map_or(f64::INFINITY, f64::from))
            }
            None => 1.0,
        }
    }

    pub(crate) fn firings_by(&self, burst: &Burst, clock: f64) -> f64 {
        if !self.looping || clock < 0.0 {
            return self.firings_in_cycle(burst, clock);
        }
        let cycles = ((clock + NUDGE) / self.cycle()).floor();
        let within = (clock - cycles * self.cycle()).max(0.0);
        cycles * self.firings_in_cycle(burst, f64::INFINITY) + self.firings_in_cycle(burst, within)
    }

    /// The clock at firing number `n`, counting from 0.
    pub(crate) fn firing_time(&self, burst: &Burst, n: f64) -> f64 {
        let every = burst.every.unwrap_or(0.0);
        if !self.looping {
            return burst.time + n * every;
        }
        let each_cycle = self.firings_in_cycle(burst, f64::INFINITY);
        (n / each_cycle).floor() * self.cycle() + burst.time + n % each_cycle * every
    }

    /// The particles of all its bursts up to `clock`.
    pub(crate) fn burst_births_by(&self, clock: f64) -> f64 {
        self.all_bursts().map(|burst| self.firings_by(&burst, clock) * f64::from(burst.count)).sum()
    }

    /// The effect's time before which its particles certainly stay as they are at 0.
    pub(crate) fn still_until(&self) -> f64 {
        let rest = Self::default();
        let born_once = self.rate == 0.0
            && self.bursts.is_empty()
            && self.delay == 0.0
            && !self.looping
            && self.spawn_on.is_none();
        let thrown = (self.velocity, self.speed, self.outward_speed)
            != (rest.velocity, rest.speed, rest.outward_speed);
        let pushed = (self.gravity, self.wind) != (rest.gravity, rest.wind)
            || self.motion.is_some()
            || self.forces.len() + self.colliders.len() > 0;
        let flipbook = &self.flipbook;
        let plays = self.frame_count() > 1 && !flipbook.impostor && flipbook.fps != Some(0.0);
        let keys = self.size_over_life.keys.len()
            + self.color_over_life.keys.len()
            + self.emission_over_life.keys.len()
            + self.alpha_over_life.keys.len();
        let flickers = self.beam.is_some_and(|beam| beam.frequency > 0.0);
        let wears = self.erosion.is_some()
            || self.uvs().iter().flatten().any(|uv| uv.scroll != Default::default());
        let is_steered = flickers || self.code.is_some() || !self.bindings.is_empty();
        let turns = self.tumbles() || !self.thickness_over_life.keys.is_empty();
        let changes = turns
            || thrown
            || pushed
            || plays
            || wears
            || keys > 0
            || self.spin != rest.spin
            || is_steered;
        if born_once && !changes { f64::from(self.lifetime.min) - self.prewarm - 1e-3 } else { 0.0 }
    }

    /// A bound on its births in any span of `seconds`.
    pub(crate) fn most_births_within(&self, seconds: f64) -> f64 {
        let cycles = if self.looping { (seconds / self.cycle()).floor() + 1.0 } else { 1.0 };
        let each_cycle = |burst: Burst| {
            // A span shorter than a cycle can still take in the end of one and the start of the next.
            let in_span =
                self.firings_in_cycle(&burst, burst.time + seconds) + f64::from(self.looping);
            in_span.min(self.firings_in_cycle(&burst, f64::INFINITY)) * f64::from(burst.count)
        };
        (self.rate * self.most_active_within(seconds)).ceil()
            + cycles * self.all_bursts().map(each_cycle).sum::<f64>()
    }
}
