//! Finds one item of each line without a sort. A thread takes a tiny line, and a workgroup a longer one. A very long line
//! is first cut down to one bucket, as in the filter.

use super::{count, segments};
use crate::api::fault::Cause;
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::{Draft, Graph, Note};
use crate::job::{Job, SortedWords, StoredKey};
use crate::kernels::wgsl::{self, LONG_LINES, SHORT_LINES, SIZE_PITCH, TOO_SHORT, VERY_LONG_LINES};

/// Of lines that differ in length, those up to this take the smaller workgroups.
const LONGEST_SHORT: u32 = 1024;

/// The same result from the addresses of the sorted lines.
pub fn pick(graph: &mut Graph, job: Job<'_>, sort: &Sort, sorted: Array, order: Array) {
    let ((job, survey), shape) = (begin(graph, job, sort), job.policy.elementwise());
    let workgroups = job.lines.number.div_ceil(shape.threads);
    let step = job.step("pick each line's item", wgsl::NthPick { sorted, order }, shape, workgroups);
    graph.push(step.with(place(sort)).with(wgsl::NthEachLine { survey }));
}

/// Writes the address of each line's item to `outputs.order`. Ranges are checked in the job's order, and taken in that
/// of `offsets`. Returns the job with those, and with any faults.
pub fn select<'a>(
    graph: &mut Graph,
    job: Job<'a>,
    sort: &Sort,
    offsets: Array,
    key: StoredKey<'_>,
    outputs: wgsl::SelectOutputs,
) -> Job<'a> {
    let (job, survey) = begin(graph, job, sort);
    let job @ Job { policy, lines, .. } = Job { offsets, top: Some(1), ..job };
    let (words, differ) = (key.word.key_words() + 1, lines.segments || lines.ragged);
    let with_items = |step: Draft| step.with(key).with(SortedWords::all_given(words)).with(place(sort));
    let with_outputs = |step: Draft| step.with(job.kept()).with(wgsl::SelectOutputs { ..outputs });

    let longest_whole = policy.longest_whole(lines.length, lines.items, differ);
    let longest_short = if differ { LONGEST_SHORT.min(longest_whole) } else { 0 };
    let tiny = policy.thread_a_line(lines.length, lines.mean_length(), words, differ);
    let most_longer = |length: u32| lines.number.min(lines.items / (length + 1));
    let queue_room = most_longer(tiny.items);
    let queues = differ.then(|| graph.scratch(3 * queue_room));
    if survey.is_some() || lines.length <= tiny.items {
        let kernel = wgsl::NthOfTinyLines { queues, queue_room, longest_short, longest_whole };
        let step = job.step("take the tiny lines", kernel, tiny, lines.number.div_ceil(tiny.threads));
        graph.push(with_outputs(with_items(step)).with(wgsl::NthEachLine { survey }));
    }
    let queued = queues.and(survey).map(|survey| survey.memory);
    let of_queue = |queue, step| with_items(step).with(wgsl::NthQueue { queues, queued, queue, queue_room });
    // Queues are mostly far from full, and idle workgroups cost time too.
    let most = if differ { policy.numbers.varying_workgroups } else { u32::MAX };
    let selection = |queue, length, lines, has_buckets| {
        let (shape, bins_each) = policy.selecting(length, job.lines.items);
        let kernel = wgsl::NthSelect { bins_each, has_buckets };
        with_outputs(of_queue(queue, job.step_within("select in a workgroup", kernel, shape, lines, most)))
    };
    if differ && lines.length > tiny.items {
        graph.push(selection(SHORT_LINES, LONGEST_SHORT / 4, queue_room, false));
    }
    let (long_lines, usual) = (most_longer(longest_short), differ.then_some(2 * LONGEST_SHORT));
    if lines.length > longest_whole {
        let (choosing, buckets, spacing) =
            policy.splitters_around(if differ { lines.length / 4 } else { lines.length });
        let (tables, very_long) =
            (u64::from(buckets) * u64::from(lines.items / longest_whole), most_longer(longest_whole));
        // One buffer holds both, for devices that bind few.
        let sizes = graph.scratch(tables * u64::from(SIZE_PITCH + words));
        let splitters = Some(Array { offset: (4 * tables * u64::from(SIZE_PITCH)) as u32, ..sizes });
        let listed = Some(graph.scratch(lines.items / 2 * words));
        let with_buckets = |step: Draft, listed| {
            step.with(wgsl::SelectBuckets { buckets, room: 0, sizes, members: None, splitters })
                .with(wgsl::NthBuckets { longest_whole, line_length: lines.length, listed })
        };
        let step = job.step("choose the splitters", wgsl::NthChoose { spacing }, choosing, very_long);
        graph.push(with_buckets(of_queue(VERY_LONG_LINES, step), None).with(policy.random()));

        let (shape, batches) = policy.filtering(lines.items, words - 1);
        let tiles = lines.items / lines.length * lines.length.div_ceil(shape.tile() * batches);
        let step = job.step("list the candidates", wgsl::NthPartition { batches }, shape, tiles);
        graph.push(with_buckets(of_queue(VERY_LONG_LINES, step), listed));

        let length = usual.unwrap_or((lines.length / choosing.tile() * 3 * spacing).max(buckets));
        graph.push(with_buckets(selection(LONG_LINES, length, long_lines, true), listed));
    } else if lines.length > longest_short.max(tiny.items) {
        graph.push(selection(LONG_LINES, usual.unwrap_or(lines.length), long_lines, false));
    }
    job
}

/// Checks any offsets that no step has yet. Where only the GPU knows the lengths, it also returns a cleared `survey`.
fn begin<'a>(graph: &mut Graph, job: Job<'a>, sort: &Sort) -> (Job<'a>, Option<Array>) {
    if !job.lines.count_varies && !job.lines.segments {
        return (job, None);
    }
    let survey = graph.state(TOO_SHORT + 1);
    if !sort.skips_short_lines {
        graph.note(Note::new(Cause::LineTooShort, survey, TOO_SHORT, 0));
    }
    if job.lines.segments && job.faults.is_none() {
        return (segments::check(graph, job, Some(survey)), Some(survey));
    }
    count::clear(graph, job.policy, [Some(survey), None, None]);
    (job, Some(survey))
}

fn place(sort: &Sort) -> Option<wgsl::NthPlace> {
    let (place, fraction) = (sort.nth?.least_place() as u32, sort.nth?.fraction());
    Some(wgsl::NthPlace { place, fraction_high: (fraction >> 32) as u32, fraction_low: fraction as u32 })
}
