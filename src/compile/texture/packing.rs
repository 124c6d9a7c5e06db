//! Packs rectangles into one that is not much larger than they need.

use glam::{UVec2, uvec2};
use guillotiere::{AllocId, AtlasAllocator, size2};

pub fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// The largest rectangle to pack into. A buffer is one that is a single row high.
#[derive(Clone, Copy)]
pub struct Limit {
    pub edges: UVec2,
    pub area: u64,
}

/// Where a rectangle was put.
#[derive(Clone, Copy)]
pub struct Placement {
    pub corner: UVec2,
    id: AllocId,
}

/// A rectangle, and which parts of it are taken.
pub struct Packer(AtlasAllocator);

impl Packer {
    /// The ratios of width to height that are tried at each area.
    const ASPECTS: [f64; 8] = [1.0, 1.3, 0.77, 1.7, 0.6, 2.2, 0.45, 3.0];
    /// A packing may leave unused as much as it uses, and this much more.
    const FREE_WASTE: u64 = 1 << 16;

    pub fn new(size: UVec2) -> Self {
        Self(AtlasAllocator::new(size2(size.x as i32, size.y as i32)))
    }

    /// The smallest that is found to hold `sizes` with `spare` area left over, or with as much as
    /// the limit allows, and the place of each.
    pub fn fit(sizes: &[UVec2], spare: u64, limit: Limit) -> Option<(Self, Vec<Placement>)> {
        let used: u64 = sizes.iter().copied().map(area).sum();
        let least = sizes.iter().copied().fold(UVec2::ONE, UVec2::max);
        let most = limit.area.min(area(limit.edges)).min(2 * used + spare + Self::FREE_WASTE);
        if used.max(area(least)) > most || least.cmpgt(limit.edges).any() {
            return None;
        }
        let mut largest_first = Vec::from_iter(0..sizes.len());
        largest_first.sort_by_key(|&index| std::cmp::Reverse(area(sizes[index])));

        let shape = |area: u64, aspect: f64| {
            let longest = |other: u32, edge: u32| (area / u64::from(other)).min(edge.into()) as u32;
            let wanted =
                ((area as f64 * aspect).sqrt() as u64).max(area.div_ceil(limit.edges.y.into()));
            let width = wanted.clamp(least.x.into(), longest(least.y, limit.edges.x).into()) as u32;
            uvec2(width, longest(width, limit.edges.y))
        };
        let attempt = |size| {
            let (mut packer, mut places) = (Self::new(size), vec![None; sizes.len()]);
            for &index in &largest_first {
                places[index] = Some(packer.insert(sizes[index])?);
            }
            Some((packer, places.into_iter().flatten().collect()))
        };
        let larger = |&area: &u64| (area < most).then(|| (area + area.div_ceil(24)).min(most));
        std::iter::successors(Some((used + spare).clamp(area(least), most)), larger)
            .flat_map(|area| Self::ASPECTS.map(|aspect| shape(area, aspect)))
            .find_map(attempt)
    }

    pub fn size(&self) -> UVec2 {
        self.0.size().to_u32().to_array().into()
    }

    pub fn insert(&mut self, size: UVec2) -> Option<Placement> {
        let found = self.0.allocate(size2(size.x as i32, size.y as i32))?;
        Some(Placement { corner: found.rectangle.min.to_u32().to_array().into(), id: found.id })
    }

    pub fn remove(&mut self, place: Placement) {
        self.0.deallocate(place.id);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    const ROOMY: Limit = Limit { edges: UVec2::splat(16384), area: u64::MAX };

    #[test]
    fn one_rectangle_takes_its_own_size_and_none_takes_a_texel() {
        let size = |sizes: &[UVec2]| Packer::fit(sizes, 0, ROOMY).unwrap().0.size();
        assert_eq!([size(&[uvec2(901, 17)]), size(&[])], [uvec2(901, 17), UVec2::ONE]);
    }

    #[test]
    fn a_packing_that_would_be_mostly_waste_is_refused() {
        assert!(Packer::fit(&[uvec2(8192, 2), uvec2(2, 8192)], 0, ROOMY).is_none());
    }

    #[test]
    fn a_single_row_is_as_long_as_its_parts_and_joins_those_that_are_freed() {
        let row = Limit { edges: uvec2(1 << 27, 1), area: u64::MAX };
        let sizes = [9_000_000, 5, 70_000].map(|length| uvec2(length, 1));
        let (mut packer, places) = Packer::fit(&sizes, 100, row).unwrap();
        assert_eq!(packer.size(), uvec2(9_070_105, 1));
        places.into_iter().for_each(|place| packer.remove(place));
        assert!(packer.insert(uvec2(9_070_105, 1)).is_some());
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn rectangles_lie_apart_and_within_the_limit(
            sizes in prop::collection::vec((1..90_u32, 1..90_u32).prop_map(UVec2::from), 0..20),
            (spare, edge, most) in (0..9000_u64, 1..600_u32, 1..200_000_u64),
        ) {
            let Some((packer, places)) = Packer::fit(&sizes, spare, Limit { edges: UVec2::splat(edge), area: most }) else {
                prop_assert!(most.min(u64::from(edge).pow(2)) < 4 * 90 * 90 * sizes.len() as u64);
                return Ok(());
            };
            prop_assert!(packer.size().max_element() <= edge && area(packer.size()) <= most);
            prop_assert_eq!(places.len(), sizes.len());
            let boxes = Vec::from_iter(places.iter().zip(&sizes).map(|(p, size)| (p.corner, p.corner + size)));
            for (index, &(start, end)) in boxes.iter().enumerate() {
                prop_assert!(end.cmple(packer.size()).all());
                prop_assert!(boxes[..index].iter().all(|other| (other.1.cmple(start) | end.cmple(other.0)).any()));
            }
        }
    }
}
