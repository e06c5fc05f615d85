//! Top-k by a filter: a sample sort of only the first buckets. A random sample of each line gives splitters, the last of which
//! somewhat more than k items reach. One read lists those in their buckets, and a workgroup sorts each bucket.

use crate::graph::{Draft, Graph};
use crate::job::{Job, SortedWords, StoredKey};
use crate::kernels::wgsl::{self, SIZE_PITCH};
use crate::policy::Sampling;

/// Whether it serves such a top, and each of its lists fits a binding.
pub fn supports(job: Job<'_>, key_words: u32, top: u32) -> bool {
    job.policy.sampling(job.lines.length, top).is_some_and(
        |Sampling { drawers, buckets, sorting, .. }| {
            let longest_list = (buckets * sorting.tile().max(SIZE_PITCH)).max(drawers * (key_words + 1));
            4 * u64::from(job.lines.number) * u64::from(longest_list) <= job.policy.device.max_binding().0
        },
    )
}

pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, outputs: wgsl::SelectOutputs) {
    let (Job { policy, lines, .. }, words) = (job, key.word.key_words() + 1);
    let Sampling { span, drawers, draws, choosing, spacing, buckets, sorting } =
        policy.sampling(lines.length, top).expect("a top that the filter takes");
    let (all_drawers, all_buckets, room) = (lines.number * drawers, lines.number * buckets, sorting.tile());
    let minima = (draws > 1).then(|| graph.scratch(all_drawers * words));
    let [sizes, members, splitters] = [SIZE_PITCH, room, words].map(|each| graph.scratch(all_buckets * each));
    let with_sample = |step: Draft| {
        step.with(wgsl::SelectSample { span_bits: span.ilog2(), drawers, minima }).with(policy.random())
    };
    let tables = |members, splitters| wgsl::SelectBuckets { buckets, room, sizes, members, splitters };
    let mut push = |step: Draft| graph.push(step.with(key).with(SortedWords::all_given(words)));

    if minima.is_some() {
        let shape = policy.drawing();
        let step =
            job.step("draw a sample", wgsl::FilterDraw { draws }, shape, all_drawers.div_ceil(shape.threads));
        push(with_sample(step));
    }
    let step = job.step("choose the splitters", wgsl::FilterChoose { spacing }, choosing, lines.number);
    push(with_sample(step).with(tables(None, Some(splitters))));

    let (shape, batches) = policy.filtering(lines.items, key.word.key_words());
    let tiles = lines.number * lines.length.div_ceil(shape.tile() * batches);
    push(
        job.step("list the survivors", wgsl::FilterPartition { batches }, shape, tiles)
            .with(tables(Some(members), Some(splitters))),
    );

    let step = job.step("sort each bucket", wgsl::FilterSort {}, sorting, all_buckets);
    push(step.with(tables(Some(members), None)).with(job.kept()).with(outputs));
}
