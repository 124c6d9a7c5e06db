//! The sizes in which a texture's frames are kept, and which of them a quad takes.
//!
//! They are a quarter of an octave apart, where a plain mip chain's are a whole one. So a quad takes
//! one level whose texels match its pixels, and no second level has to be blended in. Thin quads
//! get thin levels, which keep a streak's lengthwise detail.

use glam::{UVec2, uvec2};

/// How far apart the levels are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spacing {
    Fine,
    /// Fine for the smallest quads, and else the halves that a compressed file holds.
    Halves,
    /// Halves alone, and only so many levels: all that a lent image has.
    Chain(u32),
}

/// The levels of a frame.
pub(crate) struct Levels {
    /// The distinct sizes, largest first.
    pub sizes: Vec<UVec2>,
    /// The length of each side of `table`.
    pub steps: u32,
    /// The index of the level for each width and height of quad.
    pub table: Vec<usize>,
}

impl Levels {
    pub const PER_OCTAVE: u32 = 4;
    /// Up to so many pixels along an edge, a quad has a texel for each.
    pub const SMALL: u32 = 8;

    /// For frames of `full` pixels.
    pub fn new(full: UVec2, spacing: Spacing) -> Self {
        let octaves = f64::from(full.max_element()).log2();
        let steps = (octaves * f64::from(Self::PER_OCTAVE)).ceil() as u32 + 1;
        let size = |i| level_size(full, uvec2(i % steps, i / steps), steps, spacing);
        let wanted = Vec::from_iter((0..steps * steps).map(size));
        let order = |size: &UVec2| std::cmp::Reverse((size.element_product(), size.x));
        let mut sizes = wanted.clone();
        sizes.sort_by_key(order);
        sizes.dedup();
        let index_of = |size| sizes.partition_point(|level| order(level) < order(size));
        Self { table: wanted.iter().map(index_of).collect(), sizes, steps }
    }

    /// The texels that so many frames take at every level, one after another.
    pub fn texel_count(&self, frames: u32) -> u64 {
        let each: u64 = self.sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
        // Filtering the last texel reads one row on, with a weight of 0.
        each * u64::from(frames) + u64::from(self.sizes[0].x) + 2
    }
}

/// The size of level `index` in a plain mip chain.
pub(crate) fn halved(full: UVec2, index: u32) -> UVec2 {
    (full >> index).max(UVec2::ONE)
}

/// The size of the level for a quad of `2^(step / 4)` pixels along each edge.
fn level_size(full: UVec2, step: UVec2, steps: u32, spacing: Spacing) -> UVec2 {
    let octaves = step.as_vec2() / Levels::PER_OCTAVE as f32;
    let wanted = octaves.exp2().round().as_uvec2();
    let longest_thin = match spacing {
        Spacing::Fine => Some(64),
        Spacing::Halves => Some(16),
        Spacing::Chain(_) => None,
    };
    if let Some(longest) = longest_thin.filter(|_| wanted.min_element() <= Levels::SMALL) {
        let edge = |n: u32| if n <= Levels::SMALL { n } else { longest.min(1 << n.ilog2()) };
        return wanted.map(edge).min(full);
    }
    if step.min_element() == steps - 1 {
        return full;
    }
    let shrinking = (full.as_vec2().log2() - octaves).max_element().max(0.0);
    match spacing {
        Spacing::Halves => halved(full, shrinking.round() as u32),
        Spacing::Chain(levels) => halved(full, (shrinking.round() as u32).min(levels - 1)),
        Spacing::Fine => {
            // The steps widen as levels grow, where their memory matters and a step shows less.
            let per_octave = match (full.max_element() as f32).log2() - shrinking {
                ..=6.0 => 4.0,
                ..=10.0 => 2.0,
                _ => 1.0,
            };
            let scale = (-(shrinking * per_octave).round() / per_octave).exp2();
            (full.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn levels_run_from_the_full_size_down_to_one_texel(
            full in (1..3000_u32, 1..3000_u32).prop_map(UVec2::from),
        ) {
            let chain = Spacing::Chain(full.max_element().ilog2() + 1);
            for spacing in [Spacing::Fine, Spacing::Halves, chain] {
                let Levels { sizes, table, .. } = Levels::new(full, spacing);
                prop_assert_eq!([sizes[table[0]], sizes[table[table.len() - 1]]], [UVec2::ONE, full]);
                prop_assert!(sizes.iter().all(|size| size.cmple(full).all()));
            }
        }
    }
}
