//! Sorts short lines, many to a workgroup, by the bitonic network or by radix.

use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Comparison, Job};
use crate::kernels::wgsl::{self, MAX_BINS};
use crate::policy::Shape;

/// What `tile_sort.wgsl` does to its tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Radix,
    Bitonic,
    /// Steps of a later stage of the network. If it is stable, the indices break ties.
    Merge {
        stable: bool,
    },
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays, work: Work) {
    let (lines, bitonic) = (job.lines, work == Work::Bitonic);
    let (label, shape, tiles, sequence_bits);
    if lines.segments {
        (label, sequence_bits) = ("sort of short segments", 0);
        shape = job.policy.tile(job.longest_short_line(), u32::MAX, bitonic);
        // A segment fills more than half of its sequence, and each bin ends in one partial tile.
        tiles = (2 * lines.length / shape.tile() + MAX_BINS).min(lines.number);
    } else {
        let sequence = lines.length.next_power_of_two();
        (label, sequence_bits) = ("sort of each line", sequence.ilog2());
        shape = job.policy.tile(sequence * job.lines_abreast(), lines.number * sequence, bitonic);
        tiles = lines.number.div_ceil(shape.tile() / sequence);
    }
    let slots = wgsl::TileSlots { sequence_bits, long_segments: false };
    let listed = job.bins.map(|bins| bins.listed(0, job.longest_short_line()));
    graph.push(step(job, label, work, shape, tiles).with(slots).with(listed).with(arrays));
}

/// It lacks the arrays, the slots, and the parameters of a merge.
pub fn step(job: Job<'_>, label: &str, work: Work, shape: Shape, tiles: u32) -> Draft {
    let (bitonic, merge) = (work != Work::Radix, matches!(work, Work::Merge { .. }));
    let label = format!("{} {label}", if bitonic { "bitonic" } else { "radix" });
    let words = if work == (Work::Merge { stable: true }) { 3 } else { 2 };
    job.step(label, wgsl::TileSort { merge }, shape, tiles)
        .with(job.word)
        .with(job.tiles(shape))
        .with(wgsl::TileTransfer { reversible: job.word.is_reversible(), carries_indices: merge })
        .with(wgsl::TileSorting { bitonic })
        .with(job.kept())
        .with(wgsl::WorkgroupItem { words, comparison: job.comparison.is_some() })
        .with(job.comparison.map(Comparison))
}
