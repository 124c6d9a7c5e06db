//! How many particles an effect has and when, worked out without running it.

#[cfg(test)]
mod tests;

use std::{collections::HashMap, iter};

use super::{Effect, EffectError, Emitter, Range, Trigger, error::Fault, limits, timing::NUDGE};

/// Particles that live this many seconds are as good to time at their birth as later.
const LONG_LIVED: f64 = 10.0;
/// How many moments are tried in the search for the busiest.
const MOMENTS: usize = 128;

impl Effect {
    /// About how many particles are alive at [`settle_time`](Self::settle_time), in all instances.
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

    /// Scales bursts, rates and stated capacities so that [`live_count`](Self::live_count) is
    /// `count`, or as near as whole bursts allow. Sub-emitters follow their parents, and
    /// `instances` falls only if it exceeds `count`. On an error, nothing changes.
    pub fn scale_to(&mut self, count: u64) -> Result<(), EffectError> {
        if count > limits::PARTICLES {
            let message = format!("{count} particles are past the limit of {}", limits::PARTICLES);
            return Err(Fault::new(message).into());
        }
        let alive = self.busiest().alive;
        if alive == 0.0 && count > 0 {
            let fault = Fault::new("the effect has no particles to scale");
            return Err(fault.help("give an emitter a `burst` or a `rate`").into());
        }
        let mut scaled = self.clone();
        scaled.instances = self.instances.min(count.max(1) as u32);
        let factor =
            if count == 0 { 0.0 } else { count as f64 / f64::from(scaled.instances) / alive };
        // Rounding the running total, and not each burst, keeps the sum exact.
        let (mut exact, mut given) = (0.0, 0.0);
        for emitter in scaled.emitters.iter_mut().filter(|e| e.spawn_on.is_none()) {
            emitter.rate *= factor;
            if let Some(capacity) = &mut emitter.capacity {
                *capacity = (f64::from(*capacity) * factor).round().max(1.0) as u32;
            }
            let later = emitter.bursts.iter_mut().map(|burst| &mut burst.count);
            for burst in iter::once(&mut emitter.burst).chain(later) {
                exact += f64::from(*burst) * factor;
                let total = if exact > 0.0 { exact.round().max(1.0) } else { 0.0 };
                *burst = (total - given) as u32;
                given = total;
            }
        }
        scaled.validate()?;
        *self = scaled;
        Ok(())
    }

    /// For each emitter, the most particles for which one instance needs room.
    pub(super) fn room_needed(&self) -> Vec<f64> {
        self.lineages().iter().map(|lineage| room(lineage)).collect()
    }

    /// For each emitter, its line of descent: an ordinary emitter first, and itself last.
    fn lineages(&self) -> Vec<Vec<&Emitter>> {
        let named: HashMap<_, _> =
            self.emitters.iter().filter_map(|e| Some((e.name.as_deref()?, e))).collect();
        let parent = |child: &&Emitter| named.get(child.spawn_on.as_ref()?.parent()).copied();
        let lineage = |emitter| {
            let ancestry = iter::successors(Some(emitter), parent);
            let mut lineage: Vec<_> = ancestry.take(limits::SUB_EMITTER_DEPTH + 1).collect();
            lineage.reverse();
            lineage
        };
        self.emitters.iter().map(lineage).collect()
    }

    fn busiest(&self) -> Moment {
        let cohorts: Vec<_> = self.lineages().iter().map(|lineage| Cohort::of(lineage)).collect();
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
struct Moment {
    time: f64,
    alive: f64,
}

fn mean(range: Range<f32>) -> f64 {
    (f64::from(range.min) + f64::from(range.max)) / 2.0
}

/// An emitter's particles as an echo of its root's: each birth at the root stands for `gain`
/// particles, which appear `lag` seconds later and stay for `stay`.
struct Cohort<'a> {
    root: &'a Emitter,
    gain: f64,
    lag: f64,
    stay: f64,
    /// How long after they appear they are spread out and still all there.
    unfold: f64,
    /// The longest that any of them can outlast the root's birth.
    reach: f64,
    capacity: f64,
}

impl<'a> Cohort<'a> {
    fn of(lineage: &[&'a Emitter]) -> Self {
        let root = lineage[0];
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
        Self { root, gain, lag, stay, unfold, reach: reach(lineage), capacity }
    }

    /// The root's own clock at the effect's time 0.
    fn head_start(&self) -> f64 {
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
    fn peaks(&self) -> impl Iterator<Item = Moment> {
        let root = self.root;
        let end = root.cycle();
        let prewarmed = self.head_start() - self.lag;
        let filling = self.reach - self.lag;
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
        after_bursts.chain((root.rate > 0.0).then_some(full)).map(move |clock| {
            let time = (clock - prewarmed).max(0.0);
            Moment { time, alive: self.alive(time) }
        })
    }
}

fn unfolding(emitter: &Emitter) -> f64 {
    let (life, shortest) = (mean(emitter.lifetime), f64::from(emitter.lifetime.min));
    if life < LONG_LIVED { (life / 4.0).min(shortest * 0.9) } else { 0.0 }
}

fn reach(lineage: &[&Emitter]) -> f64 {
    lineage.iter().map(|emitter| f64::from(emitter.lifetime.max)).sum()
}

/// The most particles that the last of `lineage` can have at once.
fn room(lineage: &[&Emitter]) -> f64 {
    let (root, reach) = (lineage[0], reach(lineage));
    let ancestors = match root.capacity.map(f64::from) {
        Some(capacity) if lineage.len() == 1 => capacity,
        Some(capacity) => root
            .most_births_within(reach)
            .min(capacity * (reach / f64::from(root.lifetime.min)).ceil()),
        None => root.most_births_within(reach),
    };
    let broods = lineage.array_windows().enumerate().map(|(index, [parent, child])| {
        // Only the last generation can reuse the room of those that have died.
        let last = index + 2 == lineage.len();
        let trail = parent.lifetime.max.min(if last { child.lifetime.max } else { f32::INFINITY });
        match child.spawn_on {
            Some(Trigger::Path(_)) => (child.rate * f64::from(trail)).ceil(),
            Some(Trigger::Collision(_)) if !parent.die_on_collision => {
                f64::from(child.burst) * f64::from(limits::COLLISIONS_EACH)
            }
            _ => f64::from(child.burst),
        }
    });
    ancestors * broods.product::<f64>()
}
