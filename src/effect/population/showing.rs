//! The stretch of time that shows all that an effect does.

use super::{
    forecast::Cohort,
    moments::{PATIENCE, SPREADING},
};
use crate::effect::{Effect, timing::NUDGE};

/// An effect's life, or one cycle of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Showing {
    /// When it starts, in seconds.
    pub start: f64,
    /// How long it is.
    pub seconds: f64,
    /// Whether it is cut from an effect that is always there. If not, it starts and ends with nothing.
    pub is_steady: bool,
}

impl Effect {
    /// From the first birth until all have died, if that happens or does in every cycle. Otherwise one
    /// cycle, or one lifetime, once the effect has filled up. Scenery is not counted.
    pub fn showing(&self) -> Showing {
        let cohorts = self.cohorts();
        let born = Vec::from_iter(cohorts.iter().filter_map(|it| Some((it, it.first_birth()?))));
        let start = born.iter().map(|it| it.1).reduce(f64::min).unwrap_or(0.0);
        if let Some(ends) = born.iter().map(|it| it.0.end()).collect::<Option<Vec<_>>>() {
            let end = ends.into_iter().filter(|&end| end > start).reduce(f64::max);
            return Showing {
                start,
                seconds: end.map_or(1.0, |end| end - start),
                is_steady: false,
            };
        }
        let endless = born.iter().filter(|it| it.0.end().is_none());
        let filling = |it: &Cohort| if it.horizon > PATIENCE { 0.0 } else { it.horizon };
        let full = endless.clone().map(|(it, first)| first + filling(it)).fold(0.0, f64::max);
        let longest = endless.map(|it| it.0.horizon).fold(0.0, f64::max).min(SPREADING);
        let period = born.iter().filter_map(|it| it.0.period()).reduce(f64::max);
        let cycles = period.map(|period| ((full - start) / period - NUDGE).ceil() * period);
        let start = cycles.map_or(full, |cycles| start + cycles.max(0.0));
        Showing { start, seconds: period.unwrap_or(longest), is_steady: true }
    }
}

impl Cohort<'_> {
    /// The seconds after which its root's births repeat, if they come and go.
    fn period(&self) -> Option<f64> {
        let root = self.root;
        let endless = root.all_bursts().filter(|it| it.times.is_none() && root.duration.is_none());
        let slowest = endless.filter_map(|burst| burst.every).reduce(f64::max);
        if root.looping { root.duration } else { slowest }
    }

    /// The effect's time by which all have died: for good, or until the next period.
    fn end(&self) -> Option<f64> {
        let root = self.root;
        let last_firings = root.all_bursts().map(|burst| {
            let repeats = root.firings_in_cycle(&burst, f64::INFINITY) - 1.0;
            burst.time
                + if repeats.is_finite() { repeats * burst.every.unwrap_or(0.0) } else { 0.0 }
        });
        let last_birth =
            last_firings.fold(if root.rate > 0.0 { root.cycle() } else { 0.0 }, f64::max);
        let end = last_birth + self.horizon - self.head_start();
        let span = end - self.first_birth()?;
        let rests = self.period().is_none_or(|period| root.prewarm == 0.0 && span <= period + 1e-6);
        (rests && end.is_finite() && self.horizon <= PATIENCE).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_life_or_else_a_cycle_once_full() {
        for (keys, start, seconds, is_steady) in [
            ("burst = 9; lifetime = { min = 1, max = 2 }; delay = 3", 3.0, 2.0, false),
            ("rate = 1e9; duration = 0.25; lifetime = 0.25", 0.0, 0.5, false),
            ("bursts = [{ time = 1, count = 1, every = 2, times = 3 }]", 1.0, 5.0, false),
            ("burst = 1; duration = 5; loop = true", 0.0, 1.0, false),
            ("bursts = [{ count = 1, every = 4 }]", 0.0, 1.0, false),
            (
                "name = 'a'; burst = 1; [[emitter]]; spawn_on.death = 'a'; burst = 1",
                0.0,
                2.0,
                false,
            ),
            ("burst = 1; duration = 2; loop = true; lifetime = 3", 4.0, 2.0, true),
            ("rate = 1e6; lifetime = 3", 3.0, 3.0, true),
            ("burst = 1; lifetime = 1e6", 0.0, 10.0, true),
            ("burst = 1; [[emitter]]; scenery = true; rate = 1", 0.0, 1.0, false),
            ("", 0.0, 1.0, false),
        ] {
            let text = format!("[[emitter]];{keys}").replace(';', "\n");
            let showing = Effect::from_toml(&text, "").unwrap().showing();
            let error = (showing.start - start).abs() + (showing.seconds - seconds).abs();
            assert!(error < 1e-4 && showing.is_steady == is_steady, "{keys}: {showing:?}");
        }
    }
}
