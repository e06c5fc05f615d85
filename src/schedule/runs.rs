//! Finds where each key's run starts, once the sort is done.

use crate::algorithms::compact::{Collection, Kept, Marks};
use crate::api::by::By;
use crate::api::operands::Role;
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Field, Job, StoredKey};
use crate::kernels::wgsl;

/// Where a sort's keys can be read in their sorted order.
pub struct SortedKeys<'a> {
    /// The most significant first.
    pub keys: &'a [StoredKey<'a>],
    /// The address of each sorted item's keys, if those have not moved.
    pub order: Option<Array>,
}

impl SortedKeys<'_> {
    /// Gives a step the interface of `sorted_keys.wgsl`, for one field or for both halves of a number.
    fn lend(&self, step: Draft, fields: &[Field]) -> Draft {
        let mask = |is_low| {
            fields.iter().find(|field| field.word.is_low == is_low).map_or(0, |field| field.word.mask())
        };
        let masks = wgsl::SortedKeys { high_mask: mask(false), low_mask: mask(true), order: self.order };
        step.with(self.keys[fields[0].key].field(fields[0])).with(masks)
    }
}

pub fn find(graph: &mut Graph, job: Job<'_>, sort: &Sort, sorted: SortedKeys<'_>) {
    let fields = Field::all(sort);
    if let (Some(bound), Some(first_key)) = (sort.key_table, read_together(&fields).next_back()) {
        let (bound, by, shape) = (bound as u32, &sort.keys[0], job.policy.elementwise());
        let shift = by.bits.start + 64 - by.key.bits();
        let kernel = wgsl::KeyTable { bound, shift, table: Array::caller(Role::KeyTable) };
        let step = job.step("search for each key", kernel, shape, (bound + 1).div_ceil(shape.threads));
        graph.push(sorted.lend(step, first_key));
    }
    list(graph, job, sort, sorted, Array::caller(Role::RunOffsets));
}

/// Lists the sort's runs, if it has any, and returns the state that holds their number.
pub fn list(
    graph: &mut Graph,
    job: Job<'_>,
    sort: &Sort,
    sorted: SortedKeys<'_>,
    offsets: Array,
) -> Option<Array> {
    let room = sort.runs? as u32;
    let marks = Marks::new(graph, job, room);
    let mut leading = sort.clone();
    leading.keys = sort.keys_of_runs().into();
    for (nth, fields) in read_together(&Field::all(&leading)).enumerate() {
        graph.push(
            sorted.lend(marks.mark(job, "mark where a key changes", wgsl::MarkRuns {}, nth > 0), fields),
        );
    }
    let kept = |(nth, by): (usize, &By)| Kept {
        source: sorted.keys[nth].bytes(),
        size: by.size() as u32,
        sink: Array::caller(Role::RunKeys(nth)),
    };
    let collection = Collection {
        room,
        arrays: leading.keys.iter().enumerate().map(kept).collect(),
        order: sorted.order,
        indices: Some(offsets),
        are_offsets: true,
        count_out: Array::caller(Role::CountOut),
        total: None,
        run_numbers: sort.numbers_runs.then(|| Array::caller(Role::RunNumbers)),
    };
    marks.collect(graph, job, collection)
}

/// Each field alone, but the halves of a number together.
fn read_together(fields: &[Field]) -> impl DoubleEndedIterator<Item = &[Field]> {
    fields.chunk_by(|low, high| low.word.is_low && low.key == high.key && low.part == high.part)
}
