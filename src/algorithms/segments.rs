//! Only the GPU knows the segments' lengths, so it first shares them out. One dispatch then sorts all the short ones, and the
//! long ones share the dispatches of one batched sort.

use std::cmp::min_by_key;

use super::{Method, count, counting, gather, sample};
use crate::api::fault::Cause;
use crate::array::Array;
use crate::graph::{Graph, Note};
use crate::job::{Arrays, Bins, Job};
use crate::kernels::wgsl::{self, BINS_VECTORS, FALLING, FAR_END};
use crate::policy::Shape;

/// Returns the job with what it has found out about the segments.
pub fn sort<'a>(
    graph: &mut Graph,
    mut job: Job<'a>,
    arrays: Arrays,
    short: Method,
    long: Option<Method>,
) -> Job<'a> {
    let long_shape = match long {
        Some(Method::Bitonic) => job.policy.piece(job.lines.items),
        // The gather of a second payload takes the same bins, which suit any larger tile.
        Some(Method::Merge) => {
            min_by_key(job.policy.merge(job.lines.items), job.scatter_shape(), |it| it.tile())
        }
        _ => job.scatter_shape(),
    };
    let mut levels = None;
    if short == Method::Counting {
        job = with_faults(graph, job);
        levels = (long == Some(Method::Sample)).then(|| sample::Levels::new(graph, job));
        sort_stretches(graph, job, arrays, levels.map(sample::Levels::listing));
    } else {
        job = bin(graph, job, long_shape);
        short.sort(graph, job, arrays);
    }
    let Some(long) = long else { return job };
    // All but the sample sort find the long segments' tiles in the bins, and so does the gather of a second payload.
    if levels.is_none() || (arrays.values.is_some() && arrays.indices.is_some()) {
        job = bin(graph, job, long_shape);
    }
    match levels {
        Some(levels) => {
            gather::with_one_payload(graph, job, arrays, |graph, _, arrays| {
                sample::sort_in(graph, levels, arrays)
            });
        }
        None => long.sort(graph, job, arrays),
    }
    job
}

/// Sorts the short segments, and lists the long ones if there is a list.
fn sort_stretches(graph: &mut Graph, job: Job<'_>, arrays: Arrays, listing: Option<wgsl::SampleListing>) {
    let (Job { policy, lines, .. }, longest_stretch) = (job, job.longest_short_line());
    // The room that a window leaves for its last segment. More would spare fewer stretches than it adds windows.
    let mean = lines.mean_length().max(1);
    let window = longest_stretch - mean * (longest_stretch / mean / 2).max(1).ilog2();
    let windows = lines.length.div_ceil(window);
    let most = lines.number.min(2 * windows).max(1);
    let (stretches, total) = (graph.scratch(4 * most), graph.state(4));

    let next_totals = listing.as_ref().map(|listing| listing.next_totals);
    count::clear(graph, policy, [job.faults, Some(total), next_totals]);
    let kernel = wgsl::SegmentsSurvey {
        window,
        longest_stretch,
        stretches_out: stretches,
        stretch_total: total,
        lists_long: listing.is_some(),
    };
    let shape = Shape { items: 1, ..policy.elementwise() };
    let workgroups = windows.max(lines.number / 4).div_ceil(shape.threads);
    graph.push(job.step("share out the segments", kernel, shape, workgroups).with(checks(job)).with(listing));

    let shape = policy.for_item(policy.counting(longest_stretch, lines.items), job.item);
    let step = counting::step(job, "stretch", counting::Ranges::Stretches(most), shape, arrays);
    graph.push(step.with(wgsl::StretchOfSegments { stretches, listed_stretches: total.memory }));
}

/// Returns the job with bins whose long segments suit tiles of this shape.
fn bin<'a>(graph: &mut Graph, job: Job<'a>, long_shape: Shape) -> Job<'a> {
    let (lines, longest_short) = (job.lines, job.longest_short_line());
    let spacing = (long_shape.tile() / 2).clamp(1, longest_short);
    if job.bins.is_some_and(|bins| bins.spacing == spacing) {
        return job;
    }
    let (numbers, is_first) = ((lines.length / spacing).max(1), job.faults.is_none());
    let bins @ Bins { sizes, tile_lines, short_lines, .. } = Bins {
        spacing,
        long_bin: longest_short.ilog2() + 1,
        sizes: graph.state(4 * BINS_VECTORS),
        tile_lines: graph.scratch(2 * numbers),
        short_lines: graph.scratch(lines.number.min(lines.length)),
    };
    let (job, shape) = (Job { bins: Some(bins), ..with_faults(graph, job) }, job.policy.elementwise());

    let locate =
        wgsl::SegmentsLocate { bins: sizes, tile_lines, new_faults: job.faults.filter(|_| is_first) };
    graph.push(job.step("locate the long segments", locate, shape, numbers.div_ceil(shape.threads)));
    let mut push = |label, short_lines: Option<_>| {
        let kernel =
            wgsl::SegmentsBin { checks: is_first && short_lines.is_none(), bins: sizes, short_lines };
        graph.push(job.step(label, kernel, shape, lines.number.div_ceil(shape.tile())).with(checks(job)));
    };
    push("count the segments by size", None);
    if !job.counts_segments {
        push("list the short segments", Some(short_lines));
    }
    job
}

/// Returns the job with the faults of its offsets. One further state is cleared on the way.
pub fn check<'a>(graph: &mut Graph, job: Job<'a>, further: Option<Array>) -> Job<'a> {
    let job = with_faults(graph, job);
    count::clear(graph, job.policy, [job.faults, further, None]);
    push_check(graph, job, "check the offsets");
    job
}

fn push_check(graph: &mut Graph, job: Job<'_>, label: &str) {
    let shape = job.policy.elementwise();
    let workgroups = job.lines.number.div_ceil(shape.threads);
    graph.push(job.step(label, wgsl::SegmentsCheck {}, shape, workgroups).with(checks(job)));
}

/// The same for a search's keys, and then for its queries, which have this job.
pub fn check_both<'a>(graph: &mut Graph, job: Job<'a>, queries: Job<'_>) -> Job<'a> {
    let job = check(graph, job, None);
    // The queries' two words are the last, but a cause has only one word: offsets that fall share the first.
    let (offset, stride) = if job.lines.paired { (8, 4) } else { (0, 12) };
    let faults = job.faults.map(|faults| Array { offset, stride, ..faults });
    if let Some(faults) = faults {
        graph.note(Note::new(Cause::OffsetsFall, faults, 2, 0));
        graph.note(Note::new(Cause::QueriesPastCapacity, faults, 3, queries.lines.length));
    }
    push_check(graph, Job { faults, ..queries }, "check the queries' offsets");
    job
}

fn with_faults<'a>(graph: &mut Graph, job: Job<'a>) -> Job<'a> {
    let faults = job.faults.unwrap_or_else(|| graph.state(4));
    let cause = if job.lines.paired { Cause::RangesOverlap } else { Cause::OffsetsFall };
    graph.note(Note::new(cause, faults, FALLING, 0));
    graph.note(Note::new(Cause::EndPastCapacity, faults, FAR_END, job.lines.length));
    Job { faults: Some(faults), ..job }
}

fn checks(job: Job<'_>) -> Option<wgsl::SegmentsChecks> {
    job.faults.map(|faults_out| wgsl::SegmentsChecks { capacity: job.lines.length, faults_out })
}
