use super::{Bench, Dice};
use crate::{
    kernels::sort::{Sort, scan},
    layout::glsl::CLUSTER_RUN,
};

const NO_KEY: u32 = u32::MAX;

#[test]
fn the_sort_is_stable_at_every_length_and_leaves_out_pairs_with_no_key() {
    let keys: [fn(&mut Dice) -> u32; 4] = [
        |dice| dice.below(NO_KEY),
        |dice| dice.below(3) << 24 | dice.below(2),
        |dice| if dice.below(4) == 0 { dice.below(1000) } else { NO_KEY },
        |_| NO_KEY,
    ];
    for mut bench in Bench::each() {
        let (mut dice, ranked) = (Dice(1), bench.device.tuning.ranked_pairs);
        for count in [1, 2, 9, 257, ranked, ranked + 1, 4096, 70_001] {
            for (kind, key) in keys.iter().enumerate() {
                // Values that fall, so that sorting by them too would show.
                let mut expected: Vec<_> = (0..count).map(|i| [key(&mut dice), !i]).collect();
                let sort = Sort::new(&bench.device, count);
                let pairs = bench.pairs(&expected, 0);
                let counts = bench.words(&vec![0xdead; sort.counts() as usize]);
                bench.run(|recorder| sort.record(recorder, &pairs, &counts));

                expected.retain(|pair| pair[0] != NO_KEY);
                expected.sort_by_key(|pair| pair[0]);
                let found: Vec<[u32; 2]> = bench.read(sort.output(&pairs), expected.len());
                assert!(
                    found == expected,
                    "{count} keys of kind {kind}, {:?}",
                    bench.device.tuning
                );
            }
        }
    }
}

#[test]
fn clustering_sorts_each_run_by_its_lowest_digit() {
    for mut bench in Bench::each() {
        let mut dice = Dice(3);
        for count in [1, CLUSTER_RUN, 9 * CLUSTER_RUN + 1] {
            let key = |dice: &mut Dice| if dice.below(4) == 0 { NO_KEY } else { dice.below(1000) };
            let mut expected: Vec<_> = (0..count).map(|i| [key(&mut dice), !i]).collect();
            let sort = Sort::clustering(&bench.device, count);
            let pairs = bench.pairs(&expected, 0);
            let counts = bench.words(&vec![0xdead; sort.counts() as usize]);
            bench.run(|recorder| sort.record(recorder, &pairs, &counts));

            for run in expected.chunks_mut(CLUSTER_RUN as usize) {
                run.sort_by_key(|pair| pair[0] as u8);
            }
            let found: Vec<[u32; 2]> = bench.read(sort.output(&pairs), expected.len());
            assert!(found == expected, "{count} keys");
        }
    }
}

#[test]
fn the_scan_sums_each_row() {
    let [mut bench, _] = Bench::each();
    let mut dice = Dice(2);
    for (rows, columns) in [(1, 1), (3, 31), (2, 128), (5, 129), (2, 2048)] {
        let counts: Vec<_> = (0..rows * (columns + 1)).map(|_| dice.below(1 << 20)).collect();
        let buffer = bench.words(&counts);
        bench.run(|recorder| scan(recorder, &buffer, rows, columns));

        let each_row = || counts.chunks(columns as usize).take(rows as usize);
        let before = each_row().flat_map(|row| (0..row.len()).map(|i| row[..i].iter().sum()));
        let expected: Vec<u32> = before.chain(each_row().map(|row| row.iter().sum())).collect();
        assert_eq!(bench.read::<u32>(&buffer, counts.len()), expected);
    }
}
