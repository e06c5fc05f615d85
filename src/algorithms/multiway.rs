//! The multiway merge sort of long lines. The counting sort first sorts each tile. Each level then merges many sorted
//! pieces into one: it finds which items of each piece belong in each tile of the output, and sorts those again.

use super::counting::{self, Ranges};
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, RADIX};
use crate::policy::{Item, Merges, Shape};

fn tile(job: Job<'_>) -> Shape {
    job.policy.multiway_tile(job.lines.length, job.lines.items, job.item)
}

/// Each tile has a word of scratch for each way, and those must stay within the bound.
fn merges(job: Job<'_>) -> Merges {
    let (shape, copies) = (tile(job), if job.item == Item::Key { 1 } else { 2 });
    let words = job.affordable_rows(copies) * RADIX;
    job.policy.merges(job.lines.length, shape, words / job.tile_count(shape).max(1))
}

/// A second level costs more than the other sorts' passes.
pub fn wins(job: Job<'_>) -> bool {
    let (numbers, lines) = (&job.policy.numbers, job.lines);
    let is_of_its_size = numbers.multiway_above < lines.items && lines.items <= numbers.multiway_up_to;
    lines.number <= numbers.few_lines && lines.are_rows() && is_of_its_size && merges(job).levels == 1
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (shape, Merges { levels, ways }) = (tile(job), merges(job));
    let home = arrays.back_from_alternates();
    let away = home.map(|array| DoubleBuffer::new(array.destination, array.source, array.source));
    let first = if levels % 2 == 0 { arrays } else { arrays.to_alternates() };
    graph.push(counting::step(job, "tile", Ranges::Tiles, shape, first));

    let cuts = graph.scratch(job.tile_count(shape) * ways);
    for level in 0..levels {
        let arrays = if (levels - level) % 2 == 0 { away } else { home };
        let pieces = wgsl::MultiwayPieces { piece_tiles: ways.pow(level), ways, cuts };
        find_cuts(graph, job, arrays, &pieces);
        let shares = wgsl::MultiwayShares { pieces_each: ways.div_ceil(shape.threads) };
        graph.push(
            counting::step(job, "merged tile", Ranges::Merged, shape, arrays).with(pieces).with(shares),
        );
    }
}

fn find_cuts(graph: &mut Graph, job: Job<'_>, arrays: Arrays, pieces: &wgsl::MultiwayPieces) {
    let (policy, tile) = (job.policy, tile(job));
    let tiles = job.tile_count(tile);
    // All pivots are numbered in one word.
    let pivots_a_tile =
        policy.pivots_a_tile(job.lines.items, tile, pieces.ways).min((1 << 31) / tiles.max(1));
    let with_pivots = |step: Draft| {
        step.with(job.tiles(tile)).with(pieces.clone()).with(wgsl::MultiwayPivots {
            pivots_a_tile,
            keys_in: arrays.keys.source,
            halves_in: arrays.halves.map(|halves| halves.source),
            notes: arrays.keys.destination,
        })
    };
    if pivots_a_tile > 0 {
        let (shape, pivots) = policy.pivot_search(pieces.ways);
        let workgroups = (tiles * pivots_a_tile).div_ceil(pivots);
        graph.push(with_pivots(job.step(
            "rank some pivots",
            wgsl::MultiwayRank { pivots },
            shape,
            workgroups,
        )));
    }
    let (kernel, shape) =
        (wgsl::MultiwayCut { list: policy.numbers.cut_list }, policy.cut_search(pieces.ways));
    graph.push(with_pivots(job.step("cut the pieces", kernel, shape, tiles)).with(policy.random()));
}
