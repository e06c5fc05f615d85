//! Sorts pieces of each line into the alternate buffers, and merges them all at once on the way back.

use super::counting::{self, Ranges};
use crate::graph::Graph;
use crate::job::{Arrays, Job};
use crate::kernels::wgsl;

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (lines, shape) = (job.lines, job.policy.merged_piece(job.lines.length));
    graph.push(counting::step(job, "piece", Ranges::Tiles, shape, arrays.to_alternates()));

    let piece = shape.tile();
    let shape = job.policy.merge(lines.length.div_ceil(piece));
    let merge =
        job.step("merge the pieces", wgsl::MergePieces { piece }, shape, lines.items.div_ceil(shape.threads));
    graph.push(merge.with(arrays.back_from_alternates()));
}
