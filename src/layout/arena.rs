//! Which ranges of a long array are in use, and when the array is worth making shorter.

use std::ops::Range;

use range_alloc::RangeAllocator;

/// Whether to move `used` bytes out of the `held` bytes about them. The move then costs less than
/// it frees, and small comings and goings never cause one.
pub fn is_worth_shrinking(used: u64, held: u64) -> bool {
    2 * used < held && held - used >= 1 << 20
}

/// Consecutive elements to copy.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: u64,
    pub to: u64,
    pub count: u64,
}

/// Hands out ranges of elements. The memory behind them is its owner's.
pub struct Arena {
    space: RangeAllocator<u64>,
    claimed: u64,
}

impl Arena {
    pub fn new(limit: u64) -> Self {
        Self { space: RangeAllocator::new(0..limit), claimed: 0 }
    }

    /// The elements in all claimed ranges.
    pub fn claimed(&self) -> u64 {
        self.claimed
    }

    /// One past the last claimed element.
    pub fn end(&self) -> u64 {
        self.space.allocated_ranges().last().map_or(0, |range| range.end)
    }

    /// `count` is not 0.
    pub fn claim(&mut self, count: u64) -> Option<Range<u64>> {
        let range = self.space.allocate_range(count).ok()?;
        self.claimed += count;
        Some(range)
    }

    pub fn release(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            self.claimed -= range.end - range.start;
            self.space.free_range(range);
        }
    }

    /// Whether to compact an array that has memory for `capacity` elements, or is about to grow.
    pub fn is_sparse(&self, capacity: u64, element_bytes: u64) -> bool {
        is_worth_shrinking(self.claimed * element_bytes, capacity.max(self.end()) * element_bytes)
    }

    /// Closes the gaps between `ranges`, which are all that are claimed. Returns what takes their
    /// contents to a new array from an old one of `capacity` elements, beyond which they have none.
    pub fn compact<'a>(
        &mut self,
        ranges: impl Iterator<Item = &'a mut Range<u64>>,
        capacity: u64,
    ) -> Vec<Move> {
        let mut ranges: Vec<_> = ranges.filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        self.space.reset();
        self.claimed = 0;

        let mut moves: Vec<Move> = Vec::new();
        for range in ranges {
            let packed = self.claim(range.end - range.start).expect("it fitted with the gaps");
            let (from, count) = (range.start, range.end.min(capacity).saturating_sub(range.start));
            match moves.last_mut() {
                Some(last) if last.from + last.count == from => last.count += count,
                _ if count > 0 => moves.push(Move { from, to: packed.start, count }),
                _ => {}
            }
            *range = packed;
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    #[test]
    fn only_an_array_that_is_large_and_mostly_unused_is_worth_shrinking() {
        const MIB: u64 = 1 << 20;
        assert!(is_worth_shrinking(0, MIB) && is_worth_shrinking(4 * MIB, 9 * MIB));
        assert!(!is_worth_shrinking(1, MIB) && !is_worth_shrinking(4 * MIB, 8 * MIB));
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn compacting_leaves_no_gap_and_carries_every_element_that_had_memory(
            claims in prop::collection::vec((1..20_u64, any::<bool>()), 0..30),
            capacity in 0..400_u64,
        ) {
            let mut arena = Arena::new(claims.iter().map(|claim| claim.0).sum::<u64>().max(1));
            let claims = claims.into_iter().map(|(count, stays)| (arena.claim(count).unwrap(), stays));
            let (kept, gone): (Vec<_>, Vec<_>) = claims.partition(|claim| claim.1);
            gone.into_iter().for_each(|(range, _)| arena.release(range));
            let old = Vec::from_iter(kept.into_iter().rev().map(|(range, _)| range));
            prop_assert_eq!(arena.end(), old.first().map_or(0, |range| range.end));

            let mut new = old.clone();
            let moves = arena.compact(new.iter_mut(), capacity);
            let places = new.iter().rev().cloned().flatten();
            prop_assert!(places.clone().eq(0..arena.claimed()) && arena.end() == arena.claimed());
            let expected = old.iter().rev().cloned().flatten().zip(places);
            let moved = moves.iter().flat_map(|m| (m.from..m.from + m.count).zip(m.to..));
            prop_assert!(moved.eq(expected.filter(|&(from, _)| from < capacity)));
            prop_assert!(moves.is_sorted_by(|a, b| a.from + a.count < b.from));
        }
    }
}
