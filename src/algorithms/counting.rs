//! Sorts each line in one workgroup, by counting.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Job, SortedWords};
use crate::kernels::wgsl;
use crate::policy::Shape;

/// What the workgroups take, a range each.
#[derive(Clone, Copy)]
pub enum Ranges {
    Rows,
    /// At most so many.
    Segments(u32),
    /// The same. They may lie in the output.
    Chunks {
        most: u32,
        list: Array,
    },
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let Job { policy, lines, .. } = job;
    let Some(bins) = job.bins else {
        let shape = policy.counting_of_lines(lines.length, lines.number, job.item);
        return graph.push(step(job, "line", Ranges::Rows, shape, arrays));
    };
    for (above, up_to) in policy.counted_segments().filter(|&(above, _)| above < lines.length) {
        let (name, most) =
            (format!("segment of up to {up_to}"), lines.number.min(lines.length / (above + 1)));
        let step = step(job, &name, Ranges::Segments(most), policy.counting(up_to, u32::MAX), arrays);
        graph.push(step.with(bins.listed(above, up_to)));
    }
}

pub fn step(job: Job<'_>, name: &str, ranges: Ranges, shape: Shape, arrays: Arrays) -> Draft {
    let numbers = &job.policy.numbers;
    let (most, workgroups) = match ranges {
        Ranges::Rows => (job.lines.number, u32::MAX),
        // Many of these may not exist.
        Ranges::Segments(most) => (most, numbers.segment_workgroups.at(shape.tile())),
        Ranges::Chunks { most, .. } => (most, numbers.local_workgroups.at(shape.tile())),
    };
    let kernel = wgsl::CountingSort {
        reversible: job.word.is_reversible(),
        listed: matches!(ranges, Ranges::Segments(_)),
        long_values_in_place: arrays.has_long_values_in_place(),
        chunks: if let Ranges::Chunks { list, .. } = ranges { Some(list) } else { None },
    };
    job.step_within(format!("counting sort of each {name}"), kernel, shape, most, workgroups)
        .with(job.word)
        .with(SortedWords::by_slot(job, arrays))
        .with(job.kept())
        .with(arrays)
}
