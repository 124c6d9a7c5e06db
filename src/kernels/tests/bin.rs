use ash::vk::Format;
use glam::{UVec2, uvec2};

use super::{Bench, Dice};
use crate::{
    kernels::{Pairs, bin::Lists},
    layout::{Bins, Dispatch, glsl::*},
};

/// Of the view, in pixels.
const SIZE: UVec2 = uvec2(96, 72);
const SHIFT: u32 = 3;
const COLUMNS: u32 = SIZE.x >> SHIFT;
const TILES: u32 = COLUMNS * (SIZE.y >> SHIFT);

#[derive(Clone, Copy)]
struct Sprite {
    least: UVec2,
    end: UVec2,
    /// What each corner loses, in 32nds of the shorter edge.
    chamfer: u32,
    key: u32,
}

impl Sprite {
    fn touches(&self, least: UVec2, edge: u32) -> bool {
        self.end.cmpgt(least).all() && self.least.cmplt(least + edge).all()
    }

    /// Whether its octagon has a pixel in the square.
    fn lights(&self, least: UVec2, edge: u32) -> bool {
        let chamfer = self.chamfer * (self.end - self.least).min_element() / 32;
        let has = |pixel: UVec2| {
            self.touches(pixel, 1)
                && (pixel - self.least).min(self.end - 1 - pixel).element_sum() >= chamfer
        };
        self.touches(least, edge)
            && (0..edge * edge).any(|i| has(least + uvec2(i % edge, i / edge)))
    }

    fn footprint(&self) -> [u32; 2] {
        let corner = |at: UVec2, bits: u32| at.x | (bits & 1) << 15 | at.y << 16 | (bits & 2) << 30;
        [corner(self.least, self.chamfer), corner(self.end, self.chamfer >> 2)]
    }

    fn is_large(&self) -> bool {
        (self.end - self.least).max_element() > LARGE_EDGE
    }
}

fn corner(tile: u32) -> UVec2 {
    uvec2(tile % COLUMNS, tile / COLUMNS) << SHIFT
}

/// One in eight is not to be listed. The rest start within `spread`, and are up to `edge` across.
fn sprites(dice: &mut Dice, count: u32, spread: UVec2, edge: u32, keys: u32) -> Vec<Sprite> {
    let sprite = |_| {
        let least = uvec2(dice.below(spread.x), dice.below(spread.y));
        let end = (least + 1 + uvec2(dice.below(edge), dice.below(edge))).min(SIZE);
        let [least, end] = if dice.below(8) == 0 { [UVec2::ZERO; 2] } else { [least, end] };
        let chamfer = dice.below(if end == UVec2::ZERO { 1 } else { 16 });
        Sprite { least, end, chamfer, key: 1000 + dice.below(keys) }
    };
    (0..count).map(sprite).collect()
}

/// Lays the buffers out as the rasteriser's plan would, with `slabs` over the keys from 1,000 to `1000 + keys`.
fn craft(
    bench: &mut Bench,
    sprites: &[Sprite],
    [slabs, shares]: [u32; 2],
    keys: u32,
) -> (Lists, Pairs) {
    let (tuning, count) = (bench.device.tuning, sprites.len() as u32);
    let large: Vec<_> = (0..count).filter(|&i| sprites[i as usize].is_large()).collect();
    let touched = |sprite: &Sprite| {
        (0..TILES).filter(|&tile| sprite.lights(corner(tile), 1 << SHIFT)).count()
    };
    let entries: usize = sprites.iter().map(touched).sum();
    let groups = |items: u32| items.div_ceil(tuning.bin_items * tuning.group_size);
    let row = |x, z| Dispatch { x, y: 1, z };
    let bins = Bins {
        columns: COLUMNS,
        tiles: TILES,
        shift: SHIFT,
        slabs,
        shares,
        slab_pitch: shares * TILES,
        first_key: 1000,
        slabs_per_key: slabs as f32 / keys as f32,
        keys_per_sprite: 0.5 / count as f32,
        end_sprite: count,
        thread_items: tuning.bin_items,
        large: large.len() as u32,
        batch: 100,
        each_sprite: row(groups(count) + large.len() as u32, 1),
        each_tile: row(TILES.div_ceil(tuning.group_size), 1),
        merges: [1, 0, 0].map(|z| row(groups(entries as u32), z)),
        walks: [1, 0].map(|z| row(1, z)),
        ..Bins::default()
    };
    let footprints: Vec<_> = sprites.iter().map(Sprite::footprint).collect();
    let lists = Lists {
        bins: bench.buffer(Format::UNDEFINED, &[bins]),
        footprints: bench.buffer(Format::R32G32_UINT, &footprints),
        large: bench.words(&large),
        table: bench.words(&vec![0; ((slabs * shares + 1) * TILES) as usize]),
        entries: bench.words(&vec![0xdead; entries]),
    };
    let pairs: Vec<_> = (0..count).map(|i| [sprites[i as usize].key, i]).collect();
    (lists, bench.pairs(&pairs, entries))
}

/// The pairs of the sprites that touch a tile, in the order of the sprites.
fn expected(bench: &Bench, sprites: &[Sprite], tile: u32) -> Vec<[u32; 2]> {
    let half = 1 << (SHIFT - 1);
    let entry = |(index, sprite): (u32, &Sprite)| {
        let touches = |i: u32| {
            u32::from(sprite.lights(corner(tile) + half * uvec2(i & 1, i >> 1), half)) << i
        };
        let quadrants: u32 = (0..4).map(touches).sum();
        let value = if bench.device.tuning.quadrants { index << 4 | quadrants } else { index };
        (quadrants != 0).then_some([sprite.key, value])
    };
    (0..).zip(sprites).filter_map(entry).collect()
}

/// Where each tile's entries lie.
fn ranges(bench: &mut Bench, lists: &Lists, rows: u32) -> Vec<std::ops::Range<usize>> {
    let table: Vec<u32> = bench.read(&lists.table, ((rows + 1) * TILES) as usize);
    (0..TILES)
        .map(|tile| table[tile as usize] as usize..table[(rows * TILES + tile) as usize] as usize)
        .collect()
}

#[test]
fn each_tile_lists_the_sprites_that_touch_it() {
    for mut bench in Bench::each() {
        let mut dice = Dice(5);
        for (count, edge, shares) in [(1, 90, 1), (700, 3, 1), (3000, 12, 4), (300, 90, 2)] {
            let sprites = sprites(&mut dice, count, SIZE, edge, 1);
            let (lists, pairs) = craft(&mut bench, &sprites, [1, shares], 1);
            bench.run(|recorder| lists.bin(recorder, &pairs, false));

            let mut entries: Vec<u32> = bench.read(&lists.entries, lists.entries.size as usize / 4);
            let mut fullest = 0;
            for (tile, range) in (0..).zip(ranges(&mut bench, &lists, shares)) {
                fullest = range.len().max(fullest);
                entries[range.clone()].sort_unstable();
                let expected: Vec<_> =
                    expected(&bench, &sprites, tile).iter().map(|pair| pair[1]).collect();
                assert_eq!(entries[range], expected, "tile {tile} of {count} sprites");
            }
            let walks = bench.read::<Bins>(&lists.bins, 1)[0].walks;
            assert_eq!(walks[0].z as usize, fullest.div_ceil(100).max(1));
            let left: Vec<u64> = bench.read(&lists.footprints, sprites.len());
            assert!(
                left.iter().zip(&sprites).all(|(&left, sprite)| left == 0 || sprite.is_large())
            );
        }
    }
}

#[test]
fn lists_of_any_length_come_out_in_order_of_key_and_then_of_sprite() {
    // The last three pile onto a tile or two, and take one merge, three and five.
    let cases = [
        (2000, SIZE, 12, 1 << 30, [16, 2]),
        (2000, SIZE, 12, 1, [16, 1]),
        (400, SIZE, 90, 5, [256, 3]),
        (500, uvec2(8, 4), 2, 50, [1, 1]),
        (5000, uvec2(8, 4), 2, 50, [1, 2]),
        (40_000, uvec2(4, 4), 2, 1 << 20, [1, 2]),
    ];
    for mut bench in Bench::each() {
        let mut dice = Dice(6);
        for (count, spread, edge, keys, [slabs, shares]) in cases {
            let sprites = sprites(&mut dice, count, spread, edge, keys);
            let (lists, pairs) = craft(&mut bench, &sprites, [slabs, shares], keys);
            bench.run(|recorder| {
                lists.bin(recorder, &pairs, true)?;
                lists.sort(recorder, &pairs, count)
            });

            let sorted = Lists::sorted(&pairs);
            let found: Vec<[u32; 2]> = bench.read(sorted, sorted.size as usize / 8);
            for (tile, range) in (0..).zip(ranges(&mut bench, &lists, slabs * shares)) {
                let mut expected = expected(&bench, &sprites, tile);
                expected.sort_unstable();
                assert!(
                    found[range] == expected,
                    "tile {tile} of {count} sprites with {keys} keys"
                );
            }
        }
    }
}

#[test]
fn marking_keeps_the_nearest_key_within_a_splats_reach() {
    for mut bench in Bench::each() {
        let sprites = sprites(&mut Dice(7), 12, SIZE, 40, 1 << 20);
        let (lists, pairs) = craft(&mut bench, &sprites, [1, 1], 1);
        let nearest = bench.words(&[0; TILES as usize]);
        bench.run(|recorder| lists.mark(recorder, &pairs, &nearest));

        let reach = (1 << SHIFT) + bench.device.tuning.splat_edge.max(2) - 1;
        let met = |tile| {
            sprites.iter().filter(|it| it.touches(corner(tile), reach)).map(|it| it.key).max()
        };
        let expected: Vec<_> = (0..TILES).map(|tile| met(tile).unwrap_or(0)).collect();
        assert_eq!(bench.read::<u32>(&nearest, expected.len()), expected);
    }
}
