//! Sorts whose keys and payload move through the algorithms themselves.

use crate::algorithms::{Arrangement, Method, gather};
use crate::api::operands::{Column, Role};
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Arrays, DoubleBuffer, Job, StoredKey};
use crate::kernels::wgsl;
use crate::strategy::WordSort;

/// Returns where each sorted key lies. Narrow ones are at the top of a word each, unless they are in the caller's output.
pub fn sort_keys(graph: &mut Graph, job: Job<'_>, sort: &Sort, word_sort: &WordSort) -> Vec<Array> {
    let WordSort { word, arrangement, .. } = *word_sort;
    // Kernels write whole words, so narrow keys are packed afterwards. But the passes can write 16 bits in a second
    // scatter, where a run's places are neighbours, and the bytes of one line from their totals.
    let by_passes = matches!(arrangement, Arrangement::AsTheyLie(Method::Radix | Method::Onesweep));
    let fills = sort.keys[0].size() == 1
        && word.ordinal_tells(8)
        && job.lines.number == 1
        && !job.lines.number_varies;
    let passes_pack = by_passes && job.lines.are_dense() && (word.digit_count() == 2 || fills);
    let top = sort.top.map(|_| sort.kept() as u32);
    let kept = top.map(|top| Job { lines: job.lines.cut_to(top), ..job });
    let key_way = |nth| KeyWay::new(graph, job, kept.unwrap_or(job), sort, nth, passes_pack);
    let keys: Vec<_> = (0..sort.keys.len()).map(key_way).collect();
    let (high, low) = match keys[..] {
        [first, second] => (first.way, Some(second.way)),
        _ if word.is_wide() => (keys[0].way.halves()[1], Some(keys[0].way.halves()[0])),
        _ => (keys[0].way, None),
    };

    let job = sort_with_payload(graph, Job { top, ..job }, sort, word_sort, high, low);

    for packing in keys.iter().filter_map(|key| key.packing) {
        gather::items(graph, kept.unwrap_or(job), sort, "pack the keys".into(), packing);
    }
    keys.iter().map(|key| key.way.destination).collect()
}

/// Sorts several narrow keys as one word. Returns them as they lie in the sorted words.
pub fn sort_joined<'a>(
    graph: &mut Graph,
    job: Job<'a>,
    sort: &'a Sort,
    word_sort: &WordSort,
    keys: &[StoredKey<'a>],
) -> Vec<StoredKey<'a>> {
    let (words, shape) = (job.column(graph), job.policy.gather(job.lines.items.into()));
    let array = |nth: usize| Array::caller(Role::Keys(nth));
    let size = |nth: usize| sort.keys.get(nth).map_or(0, |by| by.size() as u32);
    let kernel = wgsl::JoinKeys {
        first: array(0),
        second: array(1),
        third: (keys.len() > 2).then(|| array(2)),
        fourth: (keys.len() > 3).then(|| array(3)),
        first_size: size(0),
        second_size: size(1),
        third_size: size(2),
        words,
    };
    graph.push(job.step("join the keys", kernel, shape, job.lines.items.div_ceil(shape.tile())));

    let way = DoubleBuffer::new(words, words, job.column(graph));
    let job = sort_with_payload(graph, job, sort, word_sort, way, None);

    let later_bytes = |nth: usize| (nth + 1..keys.len()).map(size).sum();
    let sorted: Vec<_> =
        keys.iter().zip(0..).map(|(key, nth)| key.within_words(words, later_bytes(nth))).collect();
    for (nth, key) in sorted.iter().enumerate() {
        let Some(output) = sort.column_of_key(nth).output else { continue };
        let items = gather::Items {
            sink: Array::caller(output),
            size: size(nth),
            source: Some(key.bytes()),
            order: None,
        };
        gather::items(graph, job, sort, format!("write {output}"), items);
    }
    sorted
}

/// Returns the job with any bins that the sort has made.
fn sort_with_payload<'a>(
    graph: &mut Graph,
    job: Job<'a>,
    sort: &'a Sort,
    &WordSort { word, item, arrangement, is_compared, .. }: &WordSort,
    keys: DoubleBuffer,
    halves: Option<DoubleBuffer>,
) -> Job<'a> {
    // Records that move are their own keys' payload.
    let columns = sort.columns();
    let moves_records = sort.moves_keys && columns[0].size > sort.keys[0].key.size();
    let values = columns.iter().find(|column| moves_records || column.input == Role::Values(0));
    let value_words = values.map_or(1, |values| values.size as u32 / 4);
    let arrays = Arrays {
        keys,
        halves,
        values: values.map(|&Column { input, output, .. }| {
            let alternate = job.columns(graph, value_words);
            DoubleBuffer::new(Array::caller(input), Array::caller(output.unwrap_or(input)), alternate)
        }),
        value_words,
        values_rise: false,
        indices: sort
            .indices
            .then(|| DoubleBuffer::new(Array::NOTHING, Array::caller(Role::Indices), job.column(graph))),
    };
    let equal_items_differ = arrays.payload().is_some()
        || is_compared
        || sort.keys.iter().any(|by| by.place_of_nans().is_some() || !by.takes_all_bits());
    let keeps_ties = sort.stable && equal_items_differ;
    let comparison = is_compared.then(|| StoredKey::new(sort, 0, false).in_hand());
    arrangement.sort(graph, Job { word, item, keeps_ties, comparison, ..job }, arrays)
}

/// One key's way through the kernels, and on from there if they cannot write its output.
#[derive(Clone, Copy)]
struct KeyWay {
    way: DoubleBuffer,
    packing: Option<gather::Items>,
}

impl KeyWay {
    fn new(
        graph: &mut Graph,
        job: Job<'_>,
        kept: Job<'_>,
        sort: &Sort,
        nth: usize,
        passes_pack: bool,
    ) -> Self {
        let (by, column) = (&sort.keys[nth], sort.column_of_key(nth));
        let (size, words) = (column.size as u32, by.key.size().div_ceil(4) as u32);
        let of_items = |role| Array { stride: size, ..Array::caller(role) };
        let source = Array { offset: by.field.unwrap_or(0) as u32, ..of_items(column.input) };
        let output = column.output.filter(|_| column.size == by.key.size());
        let is_direct = size >= 4 || passes_pack;
        let sorted = output.filter(|_| is_direct).map_or_else(|| kept.columns(graph, words), of_items);
        let packing = output.filter(|_| !is_direct).map(|output| gather::Items {
            sink: Array::caller(output),
            size,
            source: Some(Array { offset: 4 - size, ..sorted }),
            order: None,
        });
        Self { way: DoubleBuffer::new(source, sorted, job.columns(graph, words)), packing }
    }
}
