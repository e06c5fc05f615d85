//! The bitonic network on lines longer than a tile. Each dispatch runs as many steps as fit one.

use super::tile;
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl;

/// A merge over long distances still reads at least 2^4 neighbouring items at a time.
const NEAR_BITS: u32 = 4;

pub fn sort(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let (lines, shape) = (job.lines, job.policy.piece(job.lines.items));
    if job.keeps_ties && arrays.indices.is_none() {
        // Ties go by first position, so positions must travel with the items.
        arrays.indices = Some(DoubleBuffer::new(Array::NOTHING, arrays.keys.alternate, Array::NOTHING));
    }
    let sequence_bits = (shape.tile() / job.lines_abreast()).ilog2();
    let length_bits = lines.length.next_power_of_two().ilog2();
    let tiles = match lines.segments {
        true => job.tile_count(shape),
        false => lines.number.div_ceil(job.lines_abreast()) << (length_bits - sequence_bits),
    };
    let slots = wgsl::TileSlots { sequence_bits, long_segments: lines.segments };
    let step = |label: &str, merging| tile::step(job, label, merging, shape, tiles).with(slots.clone());
    graph.push(step("sort of each piece", None).with(arrays));

    let in_place = arrays.within_destinations();
    for stage in sequence_bits..length_bits {
        // The steps at distances 2^m, for m below `high`, are still to run.
        let mut high = stage + 1;
        while high > 0 {
            let steps = if high > sequence_bits {
                (high - sequence_bits).min(sequence_bits - NEAR_BITS)
            } else {
                high
            };
            let (low, near_bits) = (high - steps, sequence_bits - steps);
            let merging = wgsl::TileMerging {
                stage,
                fold: (high > stage).into(),
                near_bits,
                skipped_bits: low - near_bits,
            };
            let label = format!("stage {stage}, steps {} to {low}", high - 1);
            graph.push(step(&label, Some(merging)).with(in_place));
            high = low;
        }
    }
}
