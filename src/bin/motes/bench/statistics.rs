//! Medians, and ratios of them with their uncertainty.

use serde::{Deserialize, Serialize};

/// Measurements of one quantity, in the order in which they were taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub median: f64,
    /// The interquartile range.
    pub spread: f64,
    pub worst: f64,
    pub samples: Vec<f64>,
}

impl From<Vec<f64>> for Summary {
    fn from(samples: Vec<f64>) -> Self {
        let [low, median, high, worst] = quantiles(samples.clone(), [0.25, 0.5, 0.75, 1.0]);
        Self { median, spread: high - low, worst, samples }
    }
}

/// Interpolates between neighbours. With no values, each is 0.
fn quantiles<const N: usize>(mut values: Vec<f64>, shares: [f64; N]) -> [f64; N] {
    values.sort_by(f64::total_cmp);
    let Some(last) = values.len().checked_sub(1) else { return [0.0; N] };
    shares.map(|share| {
        let place = share * last as f64;
        let (below, above) = (values[place as usize], values[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantiles(values.into_iter().collect(), [0.5])[0]
}

/// Whether two series were taken side by side, so that what disturbed one disturbed the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Pairing {
    Interleaved,
    Independent,
}

/// One median over another, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// Smaller gaps than this come and go with the placing of code and memory.
    const LEAST_GAP: f64 = 0.03;
    const RESAMPLES: usize = 2000;

    /// `b` over `a`, by a circular block bootstrap, since neighbouring frames correlate. One sample
    /// says nothing of the noise, and gives an interval from 0 to infinity.
    pub fn of(a: &Summary, b: &Summary, pairing: Pairing) -> Self {
        let ratio = b.median / a.median;
        let (a, b) = (&a.samples, &b.samples);
        let fewest = a.len().min(b.len());
        if fewest < 2 {
            return Self { ratio, low: 0.0, high: f64::INFINITY };
        }
        let block = (fewest as f64).cbrt() as usize;
        let centre = median(b.iter().copied()) / median(a.iter().copied());
        let mut random = Random(0);
        let errors = (0..Self::RESAMPLES).map(|_| {
            let mut twin = random;
            let under = resampled_median(a, block, &mut random);
            let draws = if pairing == Pairing::Interleaved { &mut twin } else { &mut random };
            (resampled_median(b, block, draws) / under / centre).ln()
        });
        let [low, high] = quantiles(errors.collect(), [0.025, 0.975]);
        // A bootstrap of few blocks is too sure of itself, as a normal interval is beside Student's.
        let margin = low.abs().max(high.abs()) * student(fewest / block - 1) / 1.96;
        Self { ratio, low: ratio / margin.exp(), high: ratio * margin.exp() }
    }

    pub fn is_measurable(&self) -> bool {
        (self.low > 1.0 || self.high < 1.0) && (self.ratio - 1.0).abs() >= Self::LEAST_GAP
    }

    /// Whether the interval could hide a doubling.
    pub fn is_vague(&self) -> bool {
        self.low < 0.5 || self.high > 2.0
    }
}

impl std::fmt::Display for Ratio {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.2}× [{:.2}, {:.2}]", self.ratio, self.low, self.high)
    }
}

fn resampled_median(samples: &[f64], block: usize, random: &mut Random) -> f64 {
    let starts = std::iter::repeat_with(|| (random.share() * samples.len() as f64) as usize);
    let places = starts.flat_map(|start| start..start + block).take(samples.len());
    median(places.map(|place| samples[place % samples.len()]))
}

/// The 97.5th percentile of Student's t, to within 2%.
fn student(degrees_of_freedom: usize) -> f64 {
    let few = [12.71, 4.30, 3.18, 2.78].get(degrees_of_freedom - 1).copied();
    few.unwrap_or(1.96 + 2.85 / degrees_of_freedom as f64)
}

/// Knuth's MMIX generator. A fixed seed makes an interval depend on its samples alone.
#[derive(Clone, Copy)]
struct Random(u64);

impl Random {
    /// From 0 up to 1.
    fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as f64 / 2f64.powi(32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{Pairing::*, *};

    /// Times about `level`, each of which keeps half of the last one's error.
    fn correlated(level: f64, count: usize, random: &mut Random) -> Summary {
        let errors = (0..count).scan(0.0, |error, _| {
            *error = 0.5 * *error + 0.2 * (random.share() - 0.5);
            Some(level * (1.0 + *error))
        });
        errors.collect::<Vec<_>>().into()
    }

    #[test]
    fn a_summary_has_the_median_the_interquartile_range_and_the_worst() {
        let odd = Summary::from(vec![9.0, 1.0, 4.0, 2.0, 100.0]);
        assert_eq!((odd.median, odd.spread, odd.worst, odd.samples[0]), (4.0, 7.0, 100.0, 9.0));
        assert_eq!(Summary::from(vec![4.0, 1.0]).median, 2.5);
    }

    #[test]
    fn intervals_cover_the_true_ratio_of_correlated_series() {
        let mut random = Random(7);
        for count in [3, 15, 60] {
            let covers = |_: &u32| {
                let [a, b] = [10.0, 12.0].map(|level| correlated(level, count, &mut random));
                let ratio = Ratio::of(&a, &b, Interleaved);
                (ratio.low..=ratio.high).contains(&1.2)
            };
            let covered = (0..100).filter(covers).count();
            assert!(covered >= 90, "{covered} of 100, with {count} samples");
        }
    }

    #[test]
    fn interleaving_cancels_a_drift_that_hides_a_gap() {
        let [a, b] = [1.0, 1.1].map(|k| (10..40).map(|t| k * f64::from(t)).collect::<Vec<_>>());
        let (a, b) = (a.into(), b.into());
        assert!(Ratio::of(&a, &b, Interleaved).is_measurable());
        assert!(!Ratio::of(&a, &b, Independent).is_measurable());
    }

    #[test]
    fn neither_a_small_gap_nor_a_single_sample_is_measurable() {
        let gap = |b: f64, count| {
            Ratio::of(&vec![1.0; count].into(), &vec![b; count].into(), Interleaved).is_measurable()
        };
        assert_eq!([gap(1.02, 9), gap(0.98, 9), gap(5.0, 1)], [false; 3]);
        assert_eq!([gap(1.04, 9), gap(0.96, 9)], [true; 2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn swapping_the_series_inverts_the_interval(
            pairs in prop::collection::vec((0.1..10.0, 0.1..10.0), 2..40),
        ) {
            let (a, b): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
            let (a, b) = (a.into(), b.into());
            let (there, back) = (Ratio::of(&a, &b, Interleaved), Ratio::of(&b, &a, Interleaved));
            prop_assert!(there.low <= there.ratio && there.ratio <= there.high);
            prop_assert!((there.low * back.high - 1.0).abs() < 1e-9);
            prop_assert!(!Ratio::of(&a, &a, Independent).is_measurable());
        }
    }
}
