//! How many particles are alive at a moment, and when there are most. Scenery is not counted.

use super::{horizon, is_enabled};
use crate::effect::{Effect, Emitter, Range, Trigger, timing::NUDGE};

/// Particles that live this many seconds are as good to time at their birth as later.
const LONG_LIVED: f64 = 10.0;
/// How many moments are tried in the search for the busiest.
const MOMENTS: usize = 128;

impl Effect {
    /// About how many particles are alive at [`settle_time`](Self::settle_time), in all instances.
    /// Scenery is not counted.
    ///
    /// It takes each particle to live its mean lifetime and, given colliders, to collide once.
    pub fn live_count(&self) -> u64 {
        (self.busiest().alive * f64::from(self.instances)).round() as u64
    }

    /// The seconds after which the effect is at its busiest, and so fit to be timed: at once for a
    /// long-lived burst, when it is full for a rate, and just after the peak for a one-shot effect.
    pub fn settle_time(&self) -> f64 {
        self.busiest().time
    }

    /// How many particles are alive at `time`, unless only running the effect can tell. A `rate` may
    /// be out by one in each instance.
    pub fn live_count_at(&self, time: f64) -> Option<u64> {
        let is_certain = |Cohort { leaf, .. }: &Cohort| {
            leaf.lifetime.min == leaf.lifetime.max
                && leaf.spawn_on.is_none()
                && leaf.capacity.is_none()
                && !leaf.die_on_collision
        };
        let cohorts = self.cohorts();
        let each: f64 = cohorts.iter().map(|cohort| cohort.alive(time)).sum();
        cohorts.iter().all(is_certain).then(|| (each * f64::from(self.instances)).round() as u64)
    }

    /// One for each emitter that is enabled and is not scenery.
    pub(super) fn cohorts(&self) -> Vec<Cohort<'_>> {
        let lineages = self.lineages().into_iter().filter(|it| !it[0].scenery && is_enabled(it));
        lineages.map(|lineage| Cohort::of(&lineage)).collect()
    }

    fn busiest(&self) -> Moment {
        let cohorts = self.cohorts();
        let mut peaks: Vec<_> = cohorts.iter().flat_map(Cohort::peaks).collect();
        peaks.sort_by(|a, b| b.alive.total_cmp(&a.alive));
        let mut times: Vec<_> = peaks.iter().take(MOMENTS).map(|peak| peak.time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let moments = times.into_iter().map(|time| Moment {
            time,
            alive: cohorts.iter().map(|cohort| cohort.alive(time)).sum(),
        });
        // Waiting longer must bring markedly more particles.
        let busier =
            |best: Moment, next: Moment| if next.alive > best.alive * 1.001 { next } else { best };
        moments.reduce(busier).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub time: f64,
    pub alive: f64,
}

pub fn mean(range: Range<f32>) -> f64 {
    (f64::from(range.min) + f64::from(range.max)) / 2.0
}

/// An emitter's particles as an echo of its root's: each birth at the root stands for `gain`
/// particles, which appear `lag` seconds later and stay for `stay`.
pub struct Cohort<'a> {
    pub root: &'a Emitter,
    pub leaf: &'a Emitter,
    gain: f64,
    lag: f64,
    pub stay: f64,
    /// How long after they appear they are spread out and still all there.
    pub unfold: f64,
    /// The longest that any of them can outlast the root's birth.
    pub horizon: f64,
    capacity: f64,
}

impl<'a> Cohort<'a> {
    pub fn of(lineage: &[&'a Emitter]) -> Self {
        let (root, leaf) = (lineage[0], lineage[lineage.len() - 1]);
        let (mut births, mut born) = (1.0, 0.0);
        let (mut gain, mut lag, mut stay) = (1.0, 0.0, mean(root.lifetime));
        let mut unfold = unfolding(root);
        for &[parent, child] in lineage.array_windows() {
            let (parent_life, life) = (mean(parent.lifetime), mean(child.lifetime));
            if let Some(Trigger::Path(_)) = child.spawn_on {
                // A trail takes the shorter of the two lives to grow, and holds for the longer.
                births *= child.rate * parent_life;
                unfold = life.min(parent_life) / 2.0;
                (lag, stay) = (born + unfold, life.max(parent_life));
                gain = births * life / stay;
                born += parent_life / 2.0;
            } else {
                let at_death = matches!(child.spawn_on, Some(Trigger::Death(_)));
                births *= f64::from(child.burst);
                born += if at_death { parent_life } else { parent_life / 2.0 };
                (gain, lag, stay, unfold) = (births, born, life, unfolding(child));
            }
        }
        let capacity = root.capacity.map_or(f64::INFINITY, f64::from);
        let capacity = capacity * (stay / mean(root.lifetime)).max(1.0);
        Self { root, leaf, gain, lag, stay, unfold, horizon: horizon(lineage), capacity }
    }

    /// The root's own clock at the effect's time 0.
    pub fn head_start(&self) -> f64 {
        self.root.prewarm - self.root.delay
    }

    fn alive(&self, time: f64) -> f64 {
        let latest = time + self.head_start() - self.lag;
        let births_by =
            |clock| self.root.rate * self.root.active_by(clock) + self.root.burst_births_by(clock);
        let born = births_by(latest) - births_by(latest - self.stay);
        self.gain * born.min(self.capacity)
    }

    /// The moments at which its rate and its largest bursts have it at its fullest.
    pub fn peaks(&self) -> impl Iterator<Item = Moment> {
        let root = self.root;
        let end = root.cycle();
        let prewarmed = self.head_start() - self.lag;
        let filling = self.horizon - self.lag;
        let cycles_to_fill = if root.looping { ((filling / end).ceil() - 1.0) * end } else { 0.0 };

        let mut bursts: Vec<_> = root.all_bursts().collect();
        bursts.sort_by_key(|burst| std::cmp::Reverse(burst.count));
        let after_bursts = bursts.into_iter().take(8).map(move |burst| {
            let repeats = root.firings_in_cycle(&burst, burst.time + filling - NUDGE * 2.0) - 1.0;
            let fired = cycles_to_fill + burst.time + repeats * burst.every.unwrap_or(0.0);
            let clock = fired + self.unfold.min(burst.every.unwrap_or(end).min(end) / 2.0);
            // A peak that falls within the prewarm comes round again.
            match if root.looping { root.duration } else { burst.every } {
                Some(period) => clock + ((prewarmed - clock) / period).ceil().max(0.0) * period,
                None => clock,
            }
        });
        let full = if root.looping { filling } else { filling.min(end) };
        // Births that are few and far between leave gaps, so wait for the next one to unfold.
        let next_birth = (full.max(prewarmed) * root.rate).ceil() / root.rate + self.unfold;
        let is_sparse = root.rate * self.stay < 1.0 && root.active_by(next_birth) == next_birth;
        let full = if is_sparse { next_birth } else { full };
        // Under a curve, it is fullest when the highest part lies within the last stay.
        let stays = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| share * self.stay);
        let cycles_to_wait =
            if root.looping { (filling.max(prewarmed) / end).ceil() * end } else { 0.0 };
        let crests =
            root.rate_landmarks().flat_map(move |at| stays.map(|it| cycles_to_wait + at + it));
        after_bursts.chain((root.rate > 0.0).then_some(full)).chain(crests).map(move |clock| {
            let time = (clock - prewarmed).max(0.0);
            Moment { time, alive: self.alive(time) }
        })
    }
}

fn unfolding(emitter: &Emitter) -> f64 {
    let (life, shortest) = (mean(emitter.lifetime), f64::from(emitter.lifetime.min));
    if life < LONG_LIVED { (life / 4.0).min(shortest * 0.9) } else { 0.0 }
}
