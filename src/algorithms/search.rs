//! Binary search. A key of one field takes one dispatch, and any other takes one for each field.

use crate::api::search::Answer;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{EitherSide, Job, Lines, StoredKey};
use crate::kernels::wgsl::{self, INDEX_BITS};
use crate::policy::Shape;

#[derive(Clone, Copy)]
pub struct Queries<'a> {
    /// How they lie.
    pub job: Job<'a>,
    pub answer: Answer,
    pub bounds: Array,
}

/// Each field is on both sides, and the least significant comes first.
pub fn search(graph: &mut Graph, job: Job<'_>, fields: &[StoredKey<'_>], queries: Queries<'_>) {
    let (Queries { answer, bounds, .. }, total) = (queries, queries.job.lines.items);
    let one_each = Shape { items: 1, ..job.policy.elementwise() };
    let tasks = queries.job.grid(total.div_ceil(one_each.threads));
    let is_upper_bound = answer == Answer::UpperBound;
    let kernel =
        wgsl::Search { has_tree: false, has_index: false, is_upper_bound, bounds: Some(bounds), spans: None };

    if let (&[field], false) = (fields, answer == Answer::Matches) {
        if job.lines.number == 1 && job.lines.are_rows() && !field.is_compared() && fits(job, field, 1) {
            return in_one_array(graph, job, field, queries, kernel);
        }
        // Segments have offsets on both sides.
        if fits(job, field, 1 + u32::from(job.lines.segments)) {
            let step = job.step("search for each query", kernel, one_each, tasks);
            return graph.push(queries.lend(step).with(EitherSide(field)));
        }
    }

    let spans = graph.scratch(2 * u64::from(total));
    let begin_or_end = |label, bounds| {
        let [counts_earlier, counts_equal] =
            [Answer::Matches, Answer::LowerBound].map(|unless| u32::from(answer != unless));
        let kernel = wgsl::SearchSpans { counts_earlier, counts_equal, spans, bounds };
        queries.lend(job.step(label, kernel, one_each, tasks))
    };
    graph.push(begin_or_end("find each query's line", None));
    // The spans know the rows' lengths, which saves a binding.
    let mut within_spans = job;
    within_spans.lines.ragged = false;
    for &field in fields.iter().rev() {
        let kernel = wgsl::Search { is_upper_bound: false, bounds: None, spans: Some(spans), ..kernel };
        let step = within_spans.step("narrow the spans by a field", kernel, one_each, tasks);
        graph.push(queries.lend(step).with(EitherSide(field)));
    }
    graph.push(begin_or_end("write the bounds", Some(bounds)));
}

/// Whether a kernel can bind this field of both sides, and so many other arrays.
fn fits(job: Job<'_>, field: StoredKey<'_>, others: u32) -> bool {
    job.binds(2 + u32::from(field.validity.is_some()) + field.storage_buffers() + others)
}

/// All queries start in a tree. Very many go on in an index, which takes a dispatch to build.
fn in_one_array(
    graph: &mut Graph,
    job: Job<'_>,
    field: StoredKey<'_>,
    queries: Queries<'_>,
    kernel: wgsl::Search,
) {
    let (keys, total, words) = (job.lines.length, queries.job.lines.items, field.word.key_words());
    let (shape, tree_levels) = job.policy.tree_search(total, words);
    let index_span = keys.next_power_of_two();
    let index_levels = index_span.ilog2().saturating_sub(tree_levels + 1) / INDEX_BITS;
    let has_index = index_levels > 0 && job.policy.indexes(keys, total) && fits(job, field, 2);
    let index = has_index.then(|| {
        let slots = (index_span >> (INDEX_BITS + 2)) + keys.div_ceil(1 << INDEX_BITS);
        let sampled = Array { stride: 4 * words, ..graph.scratch(slots * words) };
        let index = wgsl::SearchIndex { index_span, index: sampled };
        let (kernel, shape) = (wgsl::SearchSample { index_levels }, job.policy.elementwise());
        let step = job.step("index the keys", kernel, shape, slots.div_ceil(shape.tile()));
        graph.push(step.with(index.clone()).with(EitherSide(field)));
        index
    });
    let resident = (job.policy.numbers.sides.search_grid_threads / shape.threads).max(1);
    let kernel = wgsl::Search { has_tree: true, has_index, ..kernel };
    let step = job.step("search for each query", kernel, shape, total.div_ceil(shape.threads).min(resident));
    graph.push(queries.lend(step).with(EitherSide(field)).with(wgsl::SearchTree { tree_levels }).with(index));
}

impl Queries<'_> {
    fn lend(self, step: Draft) -> Draft {
        let Lines { segments, number, .. } = self.job.lines;
        step.with(self.job.as_other_side())
            .with(wgsl::SearchQueries { has_many_lines: number > 1 && !segments })
            .with(wgsl::SearchLines { query_offsets: segments.then_some(self.job.offsets) })
    }
}
