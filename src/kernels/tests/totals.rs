use ash::vk::Format;

use super::{Bench, Dice};
use crate::{
    gpu::{Binding, Hazard, Recipe, shader},
    layout::glsl::*,
};

#[test]
fn totals_are_exact_counts_large_sums_and_maxima() {
    for mut bench in Bench::each() {
        let mut dice = Dice(3);
        for count in [1, 63, 5000, 40_000_u32] {
            // The values' sum passes 2³².
            let input: Vec<_> =
                (0..count).map(|_| [dice.below(100_000), dice.below(1 << 24)]).collect();
            let pairs = bench.pairs(&input, 2);
            let totals =
                bench.buffer(Format::UNDEFINED, &[0_u32; (TOTAL_COPIES * TOTAL_WORDS) as usize]);
            let groups = count.div_ceil(bench.device.tuning.group_size);
            bench.run(|recorder| {
                let [from, to] = pairs.bindings(0);
                let bindings = [from, to, (BIND_TOTALS, Binding::Buffer(&totals))];
                for (phase, groups) in [(COUNTING, groups), (WRITING, 1)] {
                    let kernel = recorder.bind(
                        &Recipe::compute(shader!("test_totals.comp")).with(ID_PHASE, phase),
                        &bindings,
                    )?;
                    kernel.push(&count).dispatch([groups, 1]);
                    recorder.barrier(Hazard::BetweenPasses);
                }
                Ok(())
            });

            let found: Vec<u32> = bench.read(pairs.after(1), 4);
            let column = |i: usize| input.iter().map(move |pair| pair[i]);
            assert_eq!(found[0], column(0).sum::<u32>());
            let sum = f64::from(f32::from_bits(found[1])) / column(1).map(f64::from).sum::<f64>();
            assert!((sum - 1.0).abs() < 1e-6, "{sum}");
            assert_eq!(found[2..], [0, 1].map(|i| column(i).max().unwrap()));
        }
    }
}
