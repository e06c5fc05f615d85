//! Any sort at all: records, several keys, any values, custom orders and top-k.
//!
//! It sorts the items' addresses, by all keys at once or else by each word in turn. Then every array moves once, by a gather.

use crate::algorithms::{Arrangement, FAST_KERNELS_BUFFERS, gather, nth};
use crate::api::operands::{Bitmap, Role};
use crate::api::sort::Sort;
use crate::array::{Array, Bits};
use crate::graph::Graph;
use crate::job::{Arrays, DoubleBuffer, Job, Lines, LongKey, StoredKey, Word};
use crate::kernels::wgsl;
use crate::policy::Item;
use crate::strategy::{Strategy, Way};

/// The items that a cull has left.
#[derive(Clone, Copy)]
pub struct Listed {
    /// Their addresses, which rise.
    pub order: Array,
    /// Their keys in the same order, if those are one word.
    pub keys: Option<Array>,
}

/// Where the addresses are sorted. Those of one array are its indices.
pub fn order(graph: &mut Graph, sort: &Sort, lines: Lines) -> Array {
    let are_indices = sort.indices && sort.top.is_none() && sort.is_one_array();
    if are_indices { Array::caller(Role::Indices) } else { graph.scratch(lines.extent) }
}

/// Returns the sorted addresses, and the job as it stands then.
pub fn sort_addresses<'a>(
    graph: &mut Graph,
    job: Job<'a>,
    sort: &Sort,
    strategy: &Strategy,
    keys: &[StoredKey<'a>],
    culled: Option<Listed>,
) -> (Job<'a>, Array) {
    let fields: Vec<_> = strategy.fields.iter().map(|&field| keys[field.key].field(field)).collect();
    let order = culled.map_or_else(|| order(graph, sort, strategy.lines), |listed| listed.order);
    let closes_gaps = strategy.way == Way::Addresses { closes_gaps: true };
    let is_listed = closes_gaps || culled.is_some();
    if let Way::Selected(selection) = strategy.way {
        selection.select(
            graph,
            job,
            fields[0],
            sort.kept() as u32,
            selected_outputs(job, sort, strategy, order),
        );
    } else if closes_gaps {
        gather::addresses(graph, job, order);
    }
    let mut job = Job { lines: strategy.lines, ..job };
    if strategy.has_long_key() {
        let (long_key, listed) = (LongKey::new(sort, keys), if is_listed { order } else { Array::NOTHING });
        let addresses = DoubleBuffer::new(listed, order, job.column(graph));
        return (by_long_key(graph, job, &long_key, strategy.words[0].arrangement, addresses), order);
    }

    job = job.word_by_word(sort);
    job.keeps_ties = sort.stable || strategy.words.len() > 1;
    for (nth, word_sort) in strategy.words.iter().enumerate() {
        let (is_first, fields) = (nth == 0 && !is_listed, &fields[word_sort.fields.clone()]);
        let (addresses, words) = (DoubleBuffer::new(order, order, job.column(graph)), job.column(graph));
        let arrays = if word_sort.is_compared {
            if is_first {
                extract(graph, job, fields, words, Some(order), true);
            }
            (job.word, job.comparison) = (Word::UNSIGNED, Some(fields[0]));
            Arrays::new(addresses, None)
        } else {
            let makes_indices = word_sort.makes_indices && !is_listed;
            let (words, word) = match culled.and_then(|listed| listed.keys) {
                Some(keys) => (keys, word_sort.word),
                None => {
                    extract(graph, job, fields, words, (!makes_indices).then_some(order), is_first);
                    (words, word_sort.word.extracted())
                }
            };
            (job.word, job.comparison) = (word, None);
            let arrays = Arrays::new(DoubleBuffer::new(words, words, job.column(graph)), None);
            match makes_indices {
                true => {
                    Arrays { indices: Some(DoubleBuffer { source: Array::NOTHING, ..addresses }), ..arrays }
                }
                false => Arrays { values: Some(addresses), values_rise: nth == 0, ..arrays },
            }
        };
        job = word_sort.arrangement.sort(graph, job, arrays);
    }
    (job, order)
}

/// Selects each line's item or picks it from the sorted addresses. The outputs follow `offsets`, which for ranges have the
/// caller's order.
pub fn keep_nth<'a>(
    graph: &mut Graph,
    mut job: Job<'a>,
    sort: &Sort,
    strategy: &Strategy,
    keys: &[StoredKey<'a>],
    culled: Option<Listed>,
    offsets: Array,
) {
    let order = graph.scratch(job.lines.number);
    if strategy.way == Way::Nth {
        let key = keys[strategy.fields[0].key].field(strategy.fields[0]);
        job = nth::select(graph, job, sort, offsets, key, selected_outputs(job, sort, strategy, order));
    } else {
        let (sorted_job, sorted) = sort_addresses(graph, job, sort, strategy, keys, culled);
        job = Job { offsets, ..sorted_job };
        nth::pick(graph, job, sort, sorted, order);
    }
    move_arrays(graph, job, sort, strategy, order);
}

fn by_long_key<'a>(
    graph: &mut Graph,
    job: Job<'a>,
    key: &LongKey,
    arrangement: Arrangement,
    addresses: DoubleBuffer,
) -> Job<'a> {
    let [high, low] = [(); 2].map(|()| DoubleBuffer::new(Array::NOTHING, Array::NOTHING, job.column(graph)));
    let by_prefix = Job { word: key.prefix(), long_key: Some(key), item: Item::WideKey, ..job };
    let arrays =
        Arrays { halves: by_prefix.word.is_wide().then_some(low), ..Arrays::new(high, Some(addresses)) };
    let Job { bins, faults, .. } = arrangement.sort(graph, by_prefix, arrays);
    Job { bins, faults, ..job }
}

/// A longer record is better copied by many threads.
const LONGEST_SELECTED_RECORD: usize = 16;

/// What a selection writes itself, so that it needs no gather.
fn selected_outputs(job: Job<'_>, sort: &Sort, strategy: &Strategy, order: Array) -> wgsl::SelectOutputs {
    let can_write =
        matches!(strategy.way, Way::Selected(_) | Way::Nth) && job.policy.binds(FAST_KERNELS_BUFFERS + 2);
    let records = sort.columns()[0];
    let can_copy =
        sort.custom().is_none() && records.size.is_multiple_of(4) && records.size <= LONGEST_SELECTED_RECORD;
    wgsl::SelectOutputs {
        order,
        keys_out: records.output.filter(|_| can_write && can_copy).map(Array::caller),
        indices: (can_write && sort.indices).then(|| Array::caller(Role::Indices)),
    }
}

/// Fills `words` with these fields of the item at each address in `order`. The first time, it fills any `order` too.
/// Several fields are packed from bit 0 up, and one keeps its place.
pub fn extract(
    graph: &mut Graph,
    job: Job<'_>,
    fields: &[StoredKey<'_>],
    words: Array,
    order: Option<Array>,
    is_first: bool,
) {
    let shape = job.policy.elementwise();
    let mut to_bit = if let [field] = fields { field.word.low_bit } else { 0 };
    for (nth, &field) in fields.iter().enumerate() {
        let label = format!("extract bits {to_bit}..{} of a word", to_bit + field.word.bit_count());
        let kernel =
            wgsl::ExtractWord { is_first: is_first && nth == 0, adds_bits: nth > 0, to_bit, words, order };
        graph.push(job.step(label, kernel, shape, job.lines.items.div_ceil(shape.threads)).with(field));
        to_bit += field.word.bit_count();
    }
}

pub fn move_arrays(graph: &mut Graph, job: Job<'_>, sort: &Sort, strategy: &Strategy, order: Array) {
    let written = selected_outputs(job, sort, strategy, order);
    for column in sort.columns().into_iter().skip(written.keys_out.iter().len()) {
        let (Some(output), size) = (column.output, column.size as u32) else { continue };
        let whole = |array| Some(Array { stride: size, ..array });
        let mut items = gather::Items {
            sink: Array::caller(output),
            size,
            source: whole(Array::caller(column.input)),
            order: Some(order),
        };
        if output == column.input {
            let aside = graph.scratch((u64::from(job.lines.extent) * u64::from(size)).div_ceil(4));
            gather::items(
                graph,
                job,
                sort,
                format!("set {output} aside"),
                gather::Items { sink: aside, order: None, ..items },
            );
            items.source = whole(aside);
        }
        gather::items(graph, job, sort, format!("gather {output}"), items);
    }
    for Bitmap { input, output, .. } in sort.bitmaps() {
        let Some(output @ (role, _)) = output else { continue };
        let mut source = Bits::caller(input);
        if output == input {
            let aside = Bits { words: graph.scratch(job.lines.extent.div_ceil(32)), first: 0 };
            gather::bits(graph, job, sort, format!("set {role} aside"), [source, aside], None);
            source = aside;
        }
        gather::bits(graph, job, sort, format!("gather {role}"), [source, Bits::caller(output)], Some(order));
    }
    if sort.indices && written.indices.is_none() && order != Array::caller(Role::Indices) {
        let indices =
            gather::Items { sink: Array::caller(Role::Indices), size: 4, source: None, order: Some(order) };
        gather::items(graph, job, sort, "write the indices".into(), indices);
    }
}
