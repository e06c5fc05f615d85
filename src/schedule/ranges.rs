//! Segments that come as begins and ends, in any order. Sorted by their begins, they are offsets with gaps.

use crate::api::key::Key;
use crate::api::operands::Role;
use crate::api::sort::{Count, Sort};
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl;
use crate::strategy::Strategy;

/// Returns the pairs of a begin and an end in the caller's order, and in that of their begins.
pub fn pairs(graph: &mut Graph, job: Job<'_>) -> [Array; 2] {
    let (Job { policy, lines, .. }, shape) = (job, job.policy.elementwise());
    let [given, sorted, alternate] = [(); 3].map(|()| graph.scratch(2 * u64::from(lines.number)));
    let kernel = wgsl::PairRanges {
        begins: Array::caller(Role::Begins),
        ends: Array::caller(Role::Ends),
        pairs: given,
    };
    graph.push(job.step("pair the begins and ends", kernel, shape, lines.number.div_ceil(shape.threads)));

    let mut by_begin =
        Sort::new(Key::U32, lines.number as usize).bits(0..lines.length.max(1).ilog2() + 1).values::<u32>();
    by_begin.count = if lines.number_varies { Count::Gpu } else { Count::Fixed };
    let step = &Strategy::new(&by_begin, policy).words[0];
    let [begins, ends] = DoubleBuffer::new(given, sorted, alternate).halves();
    let job = Job { word: step.word, count: job.line_count, ..Job::new(&by_begin, policy) };
    step.arrangement.sort(graph, job, Arrays::new(begins, Some(ends)));
    [given, sorted]
}
