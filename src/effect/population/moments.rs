//! The moments at which an effect may be worth a look. Only running it can tell which is.

use super::forecast::{Cohort, mean};
use crate::effect::{Effect, Emitter, Trigger};

/// The longest wait, from the first birth, for an effect to fill up or for anything to happen.
pub const PATIENCE: f64 = 60.0;
/// The same for a burst, whose moment is known.
const PATIENCE_FOR_BURSTS: f64 = 600.0;
/// Particles that outlive all patience get this many seconds to spread out.
pub const SPREADING: f64 = 10.0;
/// The fewest and the most moments at even intervals.
const SAMPLES: [f64; 2] = [24.0, 240.0];

impl Effect {
    /// [`settle_time`](Self::settle_time), unless that is over a minute after the first birth.
    pub fn presumed_moment(&self) -> f64 {
        self.settle_time().min(first_birth(&self.cohorts()) + PATIENCE)
    }

    /// Moments, in order, among which is one that shows much of the effect: the presumed one, those
    /// at which bursts look their brightest, and enough others to catch whatever collisions set off.
    pub fn likely_moments(&self) -> Vec<f64> {
        let cohorts = self.cohorts();
        let (start, presumed) = (first_birth(&cohorts), self.presumed_moment());
        let ends = cohorts.iter().filter_map(|cohort| Some(cohort.first_birth()? + cohort.span()));
        let span = (ends.fold(presumed, f64::max) - start).clamp(0.0, PATIENCE);
        let briefest = cohorts.iter().map(|c| mean(c.leaf.lifetime)).fold(PATIENCE, f64::min);
        let [fewest, most] = SAMPLES;
        let samples = (3.0 * span / briefest).ceil().clamp(fewest, most);
        let even = (0..=samples as u32).map(|index| start + span * f64::from(index) / samples);

        let bursts = cohorts.iter().filter(|cohort| cohort.root.rate == 0.0).flat_map(|cohort| {
            let age = brightest_share(cohort.leaf) * cohort.stay;
            cohort.peaks().flat_map(move |peak| [peak.time, peak.time - cohort.unfold + age])
        });
        let bursts = bursts.filter(|time| (start..=start + PATIENCE_FOR_BURSTS).contains(time));
        // Whole milliseconds, so that a moment that is printed can be asked for again.
        let times = even.chain(bursts.take(most as usize)).map(|time| (time * 1e3).ceil() / 1e3);
        let mut times: Vec<_> = times.chain([presumed]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }
}

fn first_birth(cohorts: &[Cohort]) -> f64 {
    cohorts.iter().filter_map(Cohort::first_birth).reduce(f64::min).unwrap_or(0.0)
}

impl Cohort<'_> {
    /// The effect's time at which its root first has particles, if it ever does.
    pub fn first_birth(&self) -> Option<f64> {
        let steady = self.root.first_steady_birth();
        let clock =
            self.root.all_bursts().map(|burst| burst.time).chain(steady).reduce(f64::min)?;
        Some((clock - self.head_start()).max(0.0))
    }

    /// For how long after that it is worth watching.
    fn span(&self) -> f64 {
        let may_come_late = matches!(self.leaf.spawn_on, Some(Trigger::Collision(_)));
        if self.horizon > PATIENCE && !may_come_late { SPREADING } else { self.horizon }
    }
}

/// The earliest share of its life at which a particle gives the most light.
fn brightest_share(emitter: &Emitter) -> f64 {
    /// A particle is gone at the very end of its life.
    const LAST: f32 = 0.98;
    let Emitter { alpha_over_life: alpha, color_over_life: color, size_over_life: size, .. } =
        emitter;
    let light = |share| {
        alpha.at(share).unwrap_or(1.0)
            * color.at(share).map_or(1.0, |color| color.w * color.truncate().max_element())
            * size.at(share).map_or(1.0, |size| size.element_product())
    };
    let keys = (alpha.keys.iter().map(|key| key.0))
        .chain(color.keys.iter().map(|key| key.0))
        .chain(size.keys.iter().map(|key| key.0));
    let shares = keys.chain((1..32).map(|index| index as f32 / 32.0)).map(|share| share.min(LAST));
    shares.fold(0.0, |best, share| if light(share) > light(best) { share } else { best }).into()
}
