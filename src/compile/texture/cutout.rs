//! The alphas at which each level of a cut-out is as much opaque as its texture is at full size.
//!
//! Shrinking a texture pulls its alphas toward their mean, so with one cutoff for every level a
//! tree thins to nothing, or swells to a block. Each level gets a threshold of its own instead,
//! after Castaño's "Computing Alpha Mipmaps". One too flat for any threshold to part is dithered.

use glam::{Vec2, Vec4};

use super::plane::Plane;
use crate::layout::glsl::CUTOFF_STEPS;

/// The most by which storing an alpha changes it, as a share of it.
const ROUNDING: f32 = 1.0 / 256.0;
/// A threshold that fewer samples pass says too little about the rest of a level.
const FEWEST_PASSES: f32 = 32.0;

/// The rows that `shaders/render/cutout.glsl` reads for one cutoff: `CUTOFF_STEPS` for each level of
/// each frame.
///
/// A particle's own alpha raises the cutoff, as far as 1. Each row has the range of thresholds at
/// the start of one step of that rise, and then the range at its end.
pub struct Thresholds {
    pub cutoff: f32,
    pub rows: Vec<Vec4>,
}

impl Thresholds {
    pub fn new(cutoff: f32) -> Self {
        Self { cutoff, rows: Vec::new() }
    }

    /// For so many levels, over all frames, whose alphas are not known.
    pub fn uniform(cutoff: f32, levels: usize) -> Self {
        let mut thresholds = Self::new(cutoff);
        (0..levels).for_each(|_| thresholds.add_level(thresholds.cutoffs().map(Vec2::splat)));
        thresholds
    }

    /// Adds the next of so many `frames` to each of `all`, given that frame at every level.
    pub fn add_frame(all: &mut [Self], planes: &[Plane], frames: u32) {
        if all.is_empty() {
            return;
        }
        // The frames share a budget of samples, so the work does not grow with their size.
        let samples = |plane: &Plane, budget: u32| {
            let most = (budget / frames).max(256);
            alphas(plane, plane.size.element_product().saturating_mul(32).clamp(256, most))
        };
        let full = samples(&planes[0], 1 << 20);
        let levels = Vec::from_iter(planes[1..].iter().map(|p| Level::new(samples(p, 1 << 14))));
        for thresholds in all {
            let cutoffs = thresholds.cutoffs();
            let coverages = cutoffs.map(|cutoff| {
                full.iter().filter(|&&alpha| alpha >= cutoff).count() as f32 / full.len() as f32
            });
            thresholds.add_level(cutoffs.map(Vec2::splat));
            for level in &levels {
                thresholds
                    .add_level(std::array::from_fn(|i| level.range(cutoffs[i], coverages[i])));
            }
        }
    }

    /// At the ends of the steps.
    fn cutoffs(&self) -> [f32; CUTOFF_STEPS as usize + 1] {
        let rise = (1.0 - self.cutoff) / CUTOFF_STEPS as f32;
        std::array::from_fn(|step| self.cutoff + rise * step as f32)
    }

    fn add_level(&mut self, ranges: [Vec2; CUTOFF_STEPS as usize + 1]) {
        self.rows.extend(ranges.array_windows().map(|&[start, end]| Vec4::from((start, end))));
    }
}

/// The filtered alpha at the points of a golden-ratio lattice, which no pattern of texels lines
/// up with.
fn alphas(plane: &Plane, count: u32) -> Vec<f32> {
    let point = |index: u32| {
        let across = index.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
        Vec2::new(across, (index as f32 + 0.5) / count as f32)
    };
    (0..count).map(|index| plane.alpha_at(point(index))).collect()
}

/// Samples of a level's alpha, greatest first.
struct Level(Vec<f32>);

impl Level {
    fn new(mut alphas: Vec<f32>) -> Self {
        alphas.sort_unstable_by_key(|alpha| std::cmp::Reverse(alpha.to_bits()));
        Self(alphas)
    }

    /// The range over which pixels' thresholds must be spread for `coverage` of them to pass.
    fn range(&self, cutoff: f32, coverage: f32) -> Vec2 {
        let passes = coverage * self.0.len() as f32;
        // Means of alphas that are all on one side of the cutoff are on that side too.
        if coverage == 0.0 || coverage == 1.0 || self.parts(cutoff, passes, 0.015) {
            return Vec2::splat(cutoff);
        }
        let quantile = self.0[(passes as usize).min(self.0.len() - 1)];
        if self.parts(quantile, passes, 0.05) {
            Vec2::splat(quantile)
        } else {
            Vec2::new(0.0, self.dithered(passes))
        }
    }

    /// Whether so many samples pass `threshold`, to within a share, however they are rounded.
    fn parts(&self, threshold: f32, passes: f32, within: f32) -> bool {
        passes >= FEWEST_PASSES
            && [1.0 - ROUNDING, 1.0 + ROUNDING].iter().all(|error| {
                let found = self.0.partition_point(|&alpha| alpha >= threshold * error);
                (found as f32 - passes).abs() <= within * passes
            })
    }

    /// The alpha that always passes, if lesser ones pass in proportion and so many do in all.
    fn dithered(&self, mut passes: f32) -> f32 {
        let mut rest: f64 = self.0.iter().copied().map(f64::from).sum();
        for &alpha in &self.0 {
            if passes <= 1.0 || alpha * passes <= rest as f32 {
                break;
            }
            (rest, passes) = (rest - f64::from(alpha), passes - 1.0);
        }
        rest as f32 / passes
    }
}
