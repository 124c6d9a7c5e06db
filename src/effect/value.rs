//! Values that differ between particles, or over a particle's life.

use std::ops::{Add, Mul};

/// Each particle draws a value uniformly between `min` and `max`, and keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range<T> {
    /// The lower end.
    pub min: T,
    /// The upper end.
    pub max: T,
}

impl<T: Copy> From<T> for Range<T> {
    fn from(value: T) -> Self {
        Self { min: value, max: value }
    }
}

impl<T> From<std::ops::Range<T>> for Range<T> {
    fn from(range: std::ops::Range<T>) -> Self {
        Self { min: range.start, max: range.end }
    }
}

/// A piecewise linear function of the share of its life that a particle has lived, from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve<T> {
    /// Pairs of share and value, by rising share. With none, the curve changes nothing.
    pub keys: Vec<(f32, T)>,
}

impl<T> Curve<T> {
    /// Where the key at `index` lies, of `count` at equal intervals.
    pub(super) fn even_share(index: usize, count: usize) -> f32 {
        index as f32 / (count.max(2) - 1) as f32
    }
}

impl<T: Copy> Curve<T> {
    /// The most by which it multiplies anything, as `measure` has it.
    pub(crate) fn peak(&self, measure: impl Fn(T) -> f32) -> f32 {
        self.keys.iter().map(|&(_, value)| measure(value)).reduce(f32::max).unwrap_or(1.0)
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Curve<T> {
    /// A curve through `values` at equal intervals.
    pub fn through(values: &[T]) -> Self {
        let shares = (0..).map(|index| Self::even_share(index, values.len()));
        Self { keys: shares.zip(values.iter().copied()).collect() }
    }

    /// The value at `share`, held level beyond the first and last keys.
    pub fn at(&self, share: f32) -> Option<T> {
        let next = self.keys.partition_point(|&(at, _)| at <= share);
        let &(start, from) = self.keys.get(next.saturating_sub(1))?;
        Some(match self.keys.get(next) {
            Some(&(end, to)) if next > 0 => {
                let t = (share - start) / (end - start);
                from * (1.0 - t) + to * t
            }
            _ => from,
        })
    }
}
