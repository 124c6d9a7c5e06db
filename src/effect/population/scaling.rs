//! Giving an effect a chosen number of live particles.

use std::iter;

use super::forecast::Cohort;
use crate::effect::{Effect, EffectError, Emitter, error::Fault, limits};

/// A count is met if it is missed by no more than this share, and the search ends at the second.
const TOLERANCE: f64 = 0.1;
const AIM: f64 = 0.02;
/// With fewer parents than this at once, each one is part of an effect's rhythm.
const CROWD: f64 = 32.0;

impl Effect {
    /// Scales the effect so that [`live_count`](Self::live_count) is within 10% of `count`, or else
    /// names the counts that it can have, and changes nothing. `instances` falls only if it exceeds
    /// `count`. See [`scaled_by`](Self::scaled_by) for the rest.
    pub fn scale_to(&mut self, count: u64) -> Result<(), EffectError> {
        self.scale_to_measured(count, |effect| Ok(effect.live_count()))
    }

    /// The same, going by what `measure` says of each attempt, which it may find by running it.
    pub fn scale_to_measured<E: From<EffectError>>(
        &mut self,
        count: u64,
        mut measure: impl FnMut(&Self) -> Result<u64, E>,
    ) -> Result<(), E> {
        self.check_count(count)?;
        let base = Self { instances: self.instances.min(count.max(1) as u32), ..self.clone() };
        let mut search = Search::new(count, base.live_count());
        while let Some(factor) = search.next {
            let attempt = base.scaled_by(factor);
            match attempt.validate() {
                Ok(()) => search.note(factor, if count == 0 { 0 } else { measure(&attempt)? }),
                Err(error) if search.tries.is_empty() => return Err(error.into()),
                Err(_) => break,
            }
        }
        *self = base.scaled_by(search.outcome().map_err(EffectError::from)?);
        Ok(())
    }

    /// Refuses a count for which it is no use to try scaling.
    pub fn check_count(&self, count: u64) -> Result<(), EffectError> {
        if count > limits::PARTICLES {
            let message = format!("{count} particles are past the limit of {}", limits::PARTICLES);
            return Err(Fault::new(message).into());
        }
        if count > 0 && self.live_count() == 0 {
            let fault = Fault::new("the effect has no particles to scale");
            return Err(fault
                .help("give a `burst` or a `rate` to an emitter that is not scenery")
                .into());
        }
        Ok(())
    }

    /// The effect with about `factor` times the particles, by its bursts, rates and stated capacities.
    ///
    /// A few parents, such as a firework's rockets, stay as they are, and their sub-emitters take
    /// the factor. Above 0, no burst falls to nothing. Scenery does not change.
    pub fn scaled_by(&self, factor: f64) -> Self {
        let lineages = self.lineages();
        let mut order: Vec<_> = (0..lineages.len()).filter(|&i| !lineages[i][0].scenery).collect();
        order.sort_by_key(|&index| lineages[index].len());
        let parents: Vec<_> = (0..lineages.len()).map(|index| self.parent_of(index)).collect();

        let mut scaled = self.clone();
        // For each emitter, the part of the factor that its line has yet to take.
        let mut left = vec![factor; lineages.len()];
        let mut leaves = Rounding::default();
        for index in order {
            let owed = parents[index].map_or(factor, |parent| left[parent]);
            let is_parent = (parents.iter().zip(&self.emitters))
                .any(|(&parent, child)| parent == Some(index) && child.enabled);
            let own = if is_parent && owed > 0.0 {
                let most = Cohort::of(&lineages[index]).peaks().fold(0.0, |n, at| at.alive.max(n));
                if most < CROWD { 1.0 } else { owed.max(CROWD / most) }
            } else {
                owed
            };
            // Only particles that stand for nothing but themselves can make up for each other.
            let is_lone = !is_parent && parents[index].is_none();
            let rounding = if is_lone { &mut leaves } else { &mut Rounding::default() };
            scaled.emitters[index].scale_births(own, rounding);
            left[index] = if own > 0.0 { owed / own } else { 0.0 };
        }
        scaled
    }
}

impl Emitter {
    fn scale_births(&mut self, factor: f64, rounding: &mut Rounding) {
        self.scale_bound_births(factor);
        self.rate *= factor;
        if let Some(capacity) = &mut self.capacity {
            *capacity = (f64::from(*capacity) * factor).round().max(1.0) as u32;
        }
        let later = self.bursts.iter_mut().map(|burst| &mut burst.count);
        for burst in iter::once(&mut self.burst).chain(later) {
            *burst = rounding.round(f64::from(*burst) * factor);
        }
    }
}

/// Carries each burst's rounding error on to the next, which keeps their sum.
#[derive(Default)]
struct Rounding(f64);

impl Rounding {
    fn round(&mut self, exact: f64) -> u32 {
        let whole = if exact > 0.0 { (exact + self.0).round().max(1.0) } else { 0.0 };
        self.0 += exact - whole;
        whole as u32
    }
}

/// Looks for the factor that gives a count. Counts rise with it about in proportion, but in steps.
struct Search {
    wanted: u64,
    /// Each factor so far, with its count.
    tries: Vec<(f64, u64)>,
    next: Option<f64>,
}

impl Search {
    const MAX_TRIES: usize = 24;
    /// From this many tries on, half the tolerance will do: each may be a whole simulation.
    const ENOUGH_TRIES: usize = 4;
    /// A count that stays the same over this many doublings or halvings is the end of the range.
    const MAX_REPEATS: usize = 5;
    const MAX_STRIDE: f64 = 64.0;
    /// If none is alive where this many were meant to be, more births will not help.
    const SURELY_SOME: u64 = 1000;

    fn new(wanted: u64, unscaled: u64) -> Self {
        Self { wanted, tries: Vec::new(), next: Some(wanted as f64 / unscaled.max(1) as f64) }
    }

    fn miss(&self, count: u64) -> f64 {
        count.abs_diff(self.wanted) as f64 / self.wanted.max(1) as f64
    }

    fn note(&mut self, factor: f64, count: u64) {
        let repeats = self.tries.iter().filter(|&&(_, other)| other == count).count();
        self.tries.push((factor, count));
        let too_few = self.tries.iter().filter(|at| at.1 < self.wanted).map(|at| at.0);
        let too_many = self.tries.iter().filter(|at| at.1 > self.wanted).map(|at| at.0);
        let bracket = too_few.reduce(f64::max).zip(too_many.reduce(f64::min));
        let in_proportion = factor * (self.wanted as f64 / count as f64).min(Self::MAX_STRIDE);
        let aim = if self.tries.len() < Self::ENOUGH_TRIES { AIM } else { TOLERANCE / 2.0 };
        self.next = match bracket {
            _ if self.miss(count) <= aim || self.tries.len() == Self::MAX_TRIES => None,
            Some((low, high)) if high < low * (1.0 + AIM) => None,
            Some((low, high)) if repeats == 0 && (low..high).contains(&in_proportion) => {
                Some(in_proportion)
            }
            Some((low, high)) => Some((low * high).sqrt()),
            None if count == 0 && self.wanted >= Self::SURELY_SOME => None,
            None if repeats == 0 => Some(in_proportion),
            None if repeats == Self::MAX_REPEATS => None,
            None => Some(if count < self.wanted { factor * 2.0 } else { factor / 2.0 }),
        };
    }

    /// The best factor, if it is good enough.
    fn outcome(&self) -> Result<f64, Fault> {
        let best = self.tries.iter().min_by_key(|(_, count)| count.abs_diff(self.wanted));
        if let Some(&(factor, _)) = best.filter(|&&(_, count)| self.miss(count) <= TOLERANCE) {
            return Ok(factor);
        }
        let counts = || self.tries.iter().map(|&(_, count)| count);
        let below = counts().filter(|count| (1..self.wanted).contains(count)).max();
        let remedy = match (below, counts().filter(|&count| count > self.wanted).min()) {
            (Some(below), Some(above)) => format!("the nearest counts are {below} and {above}"),
            (None, Some(least)) => format!("the least count is {least}"),
            (Some(most), None) => format!("the greatest count is {most}"),
            (None, None) => "it has none alive when they are counted".into(),
        };
        Err(Fault::new(format!("the effect cannot have {} live particles", self.wanted))
            .help(remedy))
    }
}
