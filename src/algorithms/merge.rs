//! The merge sort, for comparisons. It sorts each tile, and each pass then merges pairs of runs.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Comparison, DoubleBuffer, Job};
use crate::kernels::wgsl;

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (shape, payload) = (job.policy.merge(job.lines.items), arrays.payload());
    let (tiles, passes) =
        (job.tile_count(shape), job.lines.length.div_ceil(shape.tile()).next_power_of_two().ilog2());
    let search_apart = job.lines.items > job.policy.numbers.merge.merge_search_above;

    // Pass 0 sorts the tiles. It can do so in place, and so writes wherever the last pass then ends in the destination.
    let after =
        |pass: u32, array: DoubleBuffer| [array.destination, array.alternate][(passes - pass) as usize % 2];
    for pass in 0..=passes {
        let before = |array: DoubleBuffer| if pass == 0 { array.source } else { after(pass - 1, array) };
        let run = shape.tile() << pass.saturating_sub(1);
        // A line that is one run already can skip passes, but only two at a time.
        let settled = match (pass, (passes - pass) % 2) {
            (0, _) | (1, 0) => 0,
            (_, 0) => run / 2,
            _ => run,
        };
        let of_pass = |step: Draft| {
            step.with(job.tiles(shape))
                .with(wgsl::MergePairs { run, settled })
                .with(job.word)
                .with(job.comparison.map(Comparison))
        };

        let tile_splits = (search_apart && pass > 0).then(|| graph.scratch(tiles));
        if let Some(tile_splits) = tile_splits {
            let (kernel, warp) =
                (wgsl::MergeSearch { keys: before(arrays.keys), tile_splits }, job.policy.shape(32, 1));
            graph.push(of_pass(job.step(
                "search for the splits",
                kernel,
                warp,
                tiles.div_ceil(warp.threads),
            )));
        }
        let kernel = wgsl::MergeSort {
            is_first: pass == 0,
            keys_in: before(arrays.keys),
            keys_out: after(pass, arrays.keys),
            values_in: payload.map(before).filter(|&values| values != Array::NOTHING),
            values_out: payload.map(|values| after(pass, values)),
            tile_splits,
        };
        let label = if pass == 0 { "sort each tile".into() } else { format!("merge runs of {run}") };
        let tile = wgsl::MergeTile { held_words: 1, has_values: payload.is_some() };
        graph.push(of_pass(job.step(label, kernel, shape, tiles)).with(tile));
    }
}
