//! Copies and permutations, for what does not move through a sort's own kernels.

use crate::api::operands::item_alignment;
use crate::api::sort::Sort;
use crate::array::{Array, Bits};
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Job};
use crate::kernels::wgsl;
use crate::policy::Shape;

/// Runs a sort that moves only one array beside the keys. 4-byte values beside indices follow those afterwards.
pub fn with_one_payload(
    graph: &mut Graph,
    job: Job<'_>,
    arrays: Arrays,
    sort: impl FnOnce(&mut Graph, Job<'_>, Arrays),
) {
    let (Some(values), Some(indices)) = (arrays.values, arrays.indices) else {
        return sort(graph, job, arrays);
    };
    sort(graph, job, Arrays { values: None, ..arrays });
    let mut source = values.source;
    if values.in_place() {
        // This is idle by now.
        source = arrays.keys.alternate;
        words(graph, job, "set the values aside", Some(values.source), None, source);
    }
    words(graph, job, "gather the values", Some(source), Some(indices.destination), values.destination);
}

/// Fills the long lines of `sink` from `source`, or with positions; through `order`, if there is one.
pub fn words(
    graph: &mut Graph,
    job: Job<'_>,
    label: &str,
    source: Option<Array>,
    order: Option<Array>,
    sink: Array,
) {
    let within = wgsl::Indexed { has_rows: false, row_indices: 1, row_items: job.lines.length, strays: None };
    let plain = || job.step_on_tiles(label, wgsl::GatherWords { sink, source, order }, job.scatter_shape());
    graph.push(in_windows(job, label, Items { sink, size: 4, source, order }, within).unwrap_or_else(plain));
}

/// The step of `gather_far.wgsl`, where that can take the items and is the faster.
pub fn in_windows(job: Job<'_>, label: &str, items: Items, indexed: wgsl::Indexed) -> Option<Draft> {
    let (Job { lines, policy, .. }, Items { sink, size, source, order }) = (job, items);
    let is_one_array = lines.number == 1 && lines.are_rows() && !lines.number_varies && !indexed.has_rows;
    let shape = policy.far_gather(lines.length, indexed.row_items).filter(|_| size == 4 && is_one_array)?;
    let kernel = wgsl::GatherFar { order: order?, source: source?, sink };
    let tiles = lines.length.div_ceil(shape.tile());
    Some(job.step_within(label, kernel, shape, tiles, policy.watchful_workgroups()).with(indexed))
}

/// A gather of items of any size into one of a sort's outputs.
#[derive(Clone, Copy)]
pub struct Items {
    pub sink: Array,
    /// The bytes of an item.
    pub size: u32,
    /// With no source, the items are indices.
    pub source: Option<Array>,
    /// The address that each item comes from.
    pub order: Option<Array>,
}

pub fn items(graph: &mut Graph, job: Job<'_>, sort: &Sort, label: String, items: Items) {
    graph.push(step(job, sort, label, items, None));
}

/// With `indexed`, the order holds indices in place of addresses.
pub fn step(job: Job<'_>, sort: &Sort, label: String, items: Items, indexed: Option<wgsl::Indexed>) -> Draft {
    let Items { sink, size, source, order } = items;
    let (source_offset, source_step) = source.map_or((0, size), |source| (source.offset, source.stride));
    let part = item_alignment((size | source_offset | source_step) as usize);
    let bytes = of_bytes(job, sort, sink, source.map(|source| Array::words(source.memory)), order);
    let kernel = wgsl::GatherItems {
        indexed: indexed.is_some(),
        parts: 4 / part,
        has_one_part: part == size,
        size,
        source_step,
        source_offset,
        ..bytes
    };
    on_words(job, sort, label, kernel, job.policy.gather(sort.output_extent())).with(indexed)
}

/// The same for a bit an item.
pub fn bits(
    graph: &mut Graph,
    job: Job<'_>,
    sort: &Sort,
    label: String,
    [source, sink]: [Bits; 2],
    order: Option<Array>,
) {
    let bytes = of_bytes(job, sort, sink.words, Some(source.words), order);
    let kernel = wgsl::GatherItems {
        unit_bits: 1,
        parts: 32,
        source_offset: source.first,
        sink_offset: sink.first,
        ..bytes
    };
    graph.push(on_words(job, sort, label, kernel, Shape { items: 1, ..job.policy.elementwise() }));
}

/// Shorter slabs have too little past their count for it to be worth skipping.
const LONG_SLAB: u32 = 256;

/// For items of one byte.
fn of_bytes(
    job: Job<'_>,
    sort: &Sort,
    sink: Array,
    source: Option<Array>,
    order: Option<Array>,
) -> wgsl::GatherItems {
    let lines = job.lines;
    let has_long_slabs = lines.number > lines.inner && !lines.segments && lines.slab >= LONG_SLAB;
    wgsl::GatherItems {
        indexed: false,
        unit_bits: 8,
        parts: 4,
        has_one_part: true,
        skips_past_count: lines.count_varies && has_long_slabs && sort.top.is_none(),
        size: 1,
        source_step: 1,
        source_offset: 0,
        sink_offset: 0,
        is_nth: sort.nth.is_some().into(),
        least_place: sort.nth.map_or(0, |nth| nth.least_place() as u32),
        sink,
        order,
        source,
    }
}

fn on_words(job: Job<'_>, sort: &Sort, label: String, kernel: wgsl::GatherItems, shape: Shape) -> Draft {
    let kept = wgsl::Kept { keeps_top: sort.top.is_some(), top: sort.kept() as u32 };
    let bits = sort.output_extent() * u64::from(kernel.size) * u64::from(kernel.unit_bits);
    let workgroups = (bits.div_ceil(32) as u32 + 1).div_ceil(shape.tile());
    let most = if kernel.indexed { job.policy.watchful_workgroups() } else { u32::MAX };
    job.step_within(label, kernel, shape, workgroups, most).with(positions(sort)).with(kept)
}

pub fn positions(sort: &Sort) -> wgsl::Positions {
    wgsl::Positions {
        is_plain_array: sort.extent() == sort.length() as u64,
        input_length: sort.length() as u32,
        input_row_length: sort.row_length() as u32,
        pitch: sort.extent().min((sort.row_length() + sort.row_gap()) as u64) as u32,
    }
}

/// Lists every item's address in `order`, with no gaps between the rows.
pub fn addresses(graph: &mut Graph, job: Job<'_>, order: Array) {
    let (shape, kernel) = (job.policy.elementwise(), wgsl::ListItems { length: job.lines.length, order });
    graph.push(job.step("list the items", kernel, shape, job.lines.items.div_ceil(shape.threads)));
}
