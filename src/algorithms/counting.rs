//! Sorts each line within one workgroup, by counting.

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
    Stretches(u32),
    /// The same. They may lie in the output.
    Chunks {
        most: u32,
        list: Array,
    },
}

pub fn supports(job: Job<'_>) -> bool {
    let Job { policy, lines, item, .. } = job;
    lines.are_rows() && policy.counting_of_lines(lines.length, lines.number, item).tile() >= lines.length
}

pub fn wins(job: Job<'_>) -> bool {
    let Job { policy, lines, item, .. } = job;
    let alone = if item.is_wide() {
        policy.wide_counting_wins(lines.length)
    } else {
        policy.counting_wins(lines.length, lines.items)
    };
    alone || stretch_of_rows(job).is_some()
}

/// The tile that several rows share, if they do.
fn stretch_of_rows(job: Job<'_>) -> Option<Shape> {
    let Job { policy, lines, item, .. } = job;
    let lie_end_to_end = lines.are_dense() && !lines.count_varies && job.top.is_none();
    policy.stretch_of_rows(lines.length, lines.items, item).filter(|_| lie_end_to_end)
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let Job { policy, lines, .. } = job;
    if let Some(shape) = stretch_of_rows(job) {
        let stretches = lines.number.div_ceil(shape.tile() / lines.length);
        return graph.push(step(job, "stretch", Ranges::Stretches(stretches), shape, arrays));
    }
    let shape = policy.counting_of_lines(lines.length, lines.number, job.item);
    graph.push(step(job, "line", Ranges::Rows, shape, arrays));
}

pub fn step(job: Job<'_>, name: &str, ranges: Ranges, shape: Shape, arrays: Arrays) -> Draft {
    let (most, workgroups) = match ranges {
        Ranges::Rows => (job.lines.number, u32::MAX),
        Ranges::Stretches(most) => (most, u32::MAX),
        // Large workgroups have no registers for a loop.
        Ranges::Chunks { most, .. } => (most, if shape.tile() <= 2560 { 2112 } else { u32::MAX }),
    };
    let label = format!("counting sort of each {name}");
    let step = match job.long_key {
        Some(long_key) => {
            let addresses = arrays.values.expect("the addresses of long keys");
            let listed = Some(addresses.source).filter(|&listed| listed != Array::NOTHING);
            let kernel = wgsl::LongKeySort { addresses: listed, order: addresses.destination };
            job.step_within(label, kernel, shape, most, workgroups)
                .with(long_key)
                .with(SortedWords::all_given(3))
        }
        None => {
            let kernel = wgsl::CountingSort {
                reversible: job.word.is_reversible(),
                long_values_in_place: arrays.has_long_values_in_place(),
            };
            let words = match ranges {
                Ranges::Stretches(_) => SortedWords::all_given(job.word.key_words() + 1),
                _ => SortedWords::by_slot(job, arrays),
            };
            job.step_within(label, kernel, shape, most, workgroups).with(words).with(arrays)
        }
    };
    step.with(job.word).with(job.kept()).with(wgsl::CountingRanges {
        stretches: matches!(ranges, Ranges::Stretches(_)),
        chunks: if let Ranges::Chunks { list, .. } = ranges { Some(list) } else { None },
    })
}
