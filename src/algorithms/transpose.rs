//! Long interleaved lines cannot be read a line at a time and still coalesce. They are transposed
//! into the alternate buffers, sorted there in place, and transposed back.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl;

/// The most lines in a patch: a warp's worth of neighbouring words.
const PATCH_LINES: u32 = 32;

pub fn around(
    graph: &mut Graph,
    job: Job<'_>,
    arrays: Arrays,
    sort: impl FnOnce(&mut Graph, Job<'_>, Arrays),
) {
    for (name, array) in arrays.named().filter(|(_, array)| array.source != Array::NOTHING) {
        graph.push(step(job, format!("transpose the {name}"), array.source, array.alternate, false));
    }
    let kept = job.top.map_or(job, |top| Job { lines: job.lines.cut_to(top), ..job });
    let transposed = arrays.map(|array| {
        let source = if array.source == Array::NOTHING { array.source } else { array.alternate };
        match job.top {
            // The caller's arrays are free until the result comes back, so they serve as the alternates.
            None => DoubleBuffer::new(source, array.alternate, array.destination),
            // Those of a top-k are too short.
            Some(_) => DoubleBuffer::new(source, kept.column(graph), job.column(graph)),
        }
    });
    sort(graph, Job { lines: job.lines.transposed(), ..job }, transposed);
    for ((name, array), (_, sorted)) in arrays.named().zip(transposed.named()) {
        graph.push(step(
            kept,
            format!("transpose the {name} back"),
            sorted.destination,
            array.destination,
            true,
        ));
    }
}

fn step(job: Job<'_>, label: String, source: Array, sink: Array, goes_back: bool) -> Draft {
    let (shape, lines) = (job.policy.transpose(), job.lines);
    let patch_lines = lines.inner.next_power_of_two().min(PATCH_LINES).min(shape.tile());
    let patches = lines.inner.div_ceil(patch_lines) * lines.length.div_ceil(shape.tile() / patch_lines);
    let kernel = wgsl::Transpose { goes_back, patch_line_bits: patch_lines.ilog2(), source, sink };
    job.step(label, kernel, shape, lines.number / lines.inner * patches)
}
