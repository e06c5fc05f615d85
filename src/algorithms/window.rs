//! Sorts tiny segments where they lie: see `window_sort.wgsl`.

use crate::graph::Graph;
use crate::job::{Arrays, Job};
use crate::kernels::wgsl;

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let windows = job.policy.window_count(job.lines.length);
    graph.push(
        job.step("odd-even sort of each window", wgsl::WindowSort {}, job.policy.window(), windows)
            .with(job.word)
            .with(wgsl::TileTransfer { reversible: job.word.is_reversible(), carries_indices: false })
            .with(wgsl::WorkgroupItem { words: 2, comparison: false })
            .with(arrays),
    );
}
