//! Sorts short lines, many to a workgroup, by the bitonic network.

use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Comparison, Job};
use crate::kernels::wgsl::{self, MAX_BINS};
use crate::policy::Shape;

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let lines = job.lines;
    let (label, shape, tiles, sequence_bits);
    if lines.segments {
        (label, sequence_bits) = ("sort of short segments", 0);
        shape = job.policy.tile(job.longest_short_line(), u32::MAX);
        // A segment fills more than half of its sequence, and each bin ends in one partial tile.
        tiles = (2 * lines.length / shape.tile() + MAX_BINS).min(lines.number);
    } else {
        let sequence = lines.length.next_power_of_two();
        (label, sequence_bits) = ("sort of each line", sequence.ilog2());
        shape = job.policy.tile(sequence * job.lines_abreast(), lines.number * sequence);
        tiles = lines.number.div_ceil(shape.tile() / sequence);
    }
    let slots = wgsl::TileSlots { sequence_bits, long_segments: false };
    let listed = job.bins.map(|bins| wgsl::TileOfShortSegments { short_lines: bins.short_lines });
    graph.push(step(job, label, None, shape, tiles).with(slots).with(listed).with(arrays));
}

/// It sorts each tile, or runs some steps of a later stage of the network. It lacks the arrays and the slots.
pub fn step(
    job: Job<'_>,
    label: &str,
    merging: Option<wgsl::TileMerging>,
    shape: Shape,
    tiles: u32,
) -> Draft {
    let (label, merge) = (format!("bitonic {label}"), merging.is_some());
    // In a later stage the indices break ties.
    let words = if merge && job.keeps_ties { 3 } else { 2 };
    job.step(label, wgsl::TileSort { merge }, shape, tiles)
        .with(job.word)
        .with(job.tiles(shape))
        .with(wgsl::TileTransfer { reversible: job.word.is_reversible(), carries_indices: merge })
        .with(merging)
        .with(job.kept())
        .with(wgsl::WorkgroupItem { words, comparison: job.comparison.is_some() })
        .with(job.comparison.map(Comparison))
}
