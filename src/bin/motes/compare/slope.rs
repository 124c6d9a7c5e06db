//! The cost of one repeat of some work, where a floor hides the first few.
//!
//! A GPU overlaps a shader with its fixed-function stages, so a draw takes the longer of the two.
//! A CPU takes their sum. Far enough above the floor, either has the same slope.

use anyhow::Result;

/// From some count of repeats to twice as many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub start: u32,
}

impl Stretch {
    /// A time this many times the floor is clear of it.
    const CLEAR: f64 = 1.25;
    /// A doubling of the work that lengthens the time by this much is past any bend.
    const STRAIGHT: f64 = 1.85;
    /// A time this many times the floor is past it too, and to go on would only lengthen the draws.
    const FAR: f64 = 16.0;

    /// The first stretch over which `time` follows the repeats, or else the last within `most`.
    pub fn find(most: u32, mut time: impl FnMut(u32) -> Result<f64>) -> Result<Self> {
        let (mut repeats, mut low) = (1, time(1)?);
        let mut floor = low;
        while 4 * repeats <= most {
            let high = time(2 * repeats)?;
            floor = floor.min(high);
            let follows = low >= Self::CLEAR * floor && high >= Self::STRAIGHT * low;
            if follows || low >= Self::FAR * floor {
                break;
            }
            (repeats, low) = (2 * repeats, high);
        }
        Ok(Self { start: repeats })
    }

    pub fn ends(self) -> [u32; 2] {
        [self.start, 2 * self.start]
    }

    /// What each repeat adds, given the times at the ends.
    pub fn slope(self, [low, high]: [f64; 2]) -> f64 {
        (high - low) / f64::from(self.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(time: impl Fn(u32) -> f64) -> (Stretch, f64) {
        let stretch = Stretch::find(1 << 15, |repeats| Ok(time(repeats))).unwrap();
        (stretch, stretch.slope(stretch.ends().map(time)))
    }

    #[test]
    fn an_h200_s_floor_is_left_behind() {
        // Milliseconds for 1.2 million vertices, with 1, 2, 4 … 64 repeats.
        let view_space = [0.7861, 0.7862, 0.7884, 0.7859, 0.7889, 1.0348, 1.9673];
        let spherical = [0.7886, 0.7860, 0.7867, 0.7867, 1.3327, 2.5914, 5.0845];
        for (ms, from, ns) in [(view_space, 32, 0.024), (spherical, 16, 0.065)] {
            let (stretch, slope) = measure(|repeats| ms[repeats.ilog2() as usize] / 1.2);
            assert!(stretch.start == from && (slope - ns).abs() < 0.001, "{stretch:?} {slope}");
        }
    }

    #[test]
    fn the_slope_is_found_whether_the_floor_overlaps_it_adds_to_it_or_bends_into_it() {
        let devices: [fn(f64) -> f64; 3] =
            [|work| work.max(1.0), |work| work + 1.0, |work| (work.powi(4) + 1.0).powf(0.25)];
        for device in devices {
            for cost in (0..60).map(|step| 0.001 * 1.17_f64.powi(step)) {
                let (stretch, slope) = measure(|repeats| device(cost * f64::from(repeats)));
                assert!((slope / cost - 1.0).abs() < 0.1, "{slope} for {cost}");
                assert!(
                    cost * f64::from(stretch.start) < 12.0 * (1.0 + cost),
                    "{stretch:?} is long"
                );
            }
        }
    }

    #[test]
    fn one_slow_draw_is_not_taken_for_the_slope() {
        for slow in [1, 2, 4, 8] {
            let delay = |repeats| if repeats == slow { 3.0 } else { 0.0 };
            let (_, slope) =
                measure(|repeats| (f64::from(repeats) / 32.0).max(1.0) + delay(repeats));
            assert_eq!(slope, 1.0 / 32.0);
        }
    }

    #[test]
    fn work_that_costs_nothing_stays_within_the_limit() {
        assert_eq!(measure(|_| 1.0), (Stretch { start: 1 << 14 }, 0.0));
    }
}
