//! Bins segments by size, on the GPU. One dispatch can then sort all the short ones, and the long ones share
//! the dispatches of one batched sort.

use crate::api::fault::Cause;
use crate::graph::{Graph, Note};
use crate::job::{Bins, Job};
use crate::kernels::wgsl::{self, BINS_VECTORS, FALLING, FAR_END};
use crate::policy::Shape;

/// Returns the job with bins whose long segments suit tiles of this shape, if it has segments.
pub fn bin<'a>(graph: &mut Graph, job: Job<'a>, long_shape: Shape) -> Job<'a> {
    let (lines, longest_short) = (job.lines, job.longest_short_line());
    let spacing = (long_shape.tile() / 2).clamp(1, longest_short);
    if !lines.segments || job.bins.is_some_and(|bins| bins.spacing == spacing) {
        return job;
    }
    let numbers = (lines.length / spacing).max(1);
    let window_words = job.policy.window_count(lines.length) * (job.policy.window().tile() / 16);
    let has_windows = job.counts_segments;
    let bins @ Bins { sizes, tile_lines, short_lines, .. } = Bins {
        spacing,
        long_bin: longest_short.ilog2() + 1,
        sizes: graph.state(4 * BINS_VECTORS),
        tile_lines: graph.scratch(3 * numbers),
        short_lines: graph.scratch(lines.number.min(lines.length)),
        windows: has_windows.then(|| graph.scratch(window_words)),
    };
    let (job, shape) = (Job { bins: Some(bins), ..job }, job.policy.elementwise());

    let locate = wgsl::SegmentsLocate { has_windows, bins: sizes, tile_lines };
    let threads = numbers.max(if has_windows { window_words / 16 } else { 0 });
    graph.push(job.step("locate the long segments", locate, shape, threads.div_ceil(shape.threads)));
    for (label, short_lines) in
        [("count the segments by size", None), ("list the short segments", Some(short_lines))]
    {
        let kernel = wgsl::SegmentsBin { has_windows, capacity: lines.length, bins: sizes, short_lines };
        graph.push(job.step(label, kernel, shape, lines.number.div_ceil(shape.tile())));
    }
    graph.note(Note::new(
        if lines.paired { Cause::RangesOverlap } else { Cause::OffsetsFall },
        sizes,
        FALLING,
        0,
    ));
    graph.note(Note::new(Cause::EndPastCapacity, sizes, FAR_END, lines.length));
    job
}
