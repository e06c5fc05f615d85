//! The steps of a gather or a scatter.

use crate::Key;
use crate::algorithms::count;
use crate::algorithms::gather::{self, Items};
use crate::api::fault::Cause;
use crate::api::gather::Indexing;
use crate::api::operands::{Column, Role, item_alignment};
use crate::api::sort::{Count, Sort};
use crate::array::Array;
use crate::graph::{Graph, Note};
use crate::kernels::wgsl;
use crate::policy::Policy;

pub fn gather(graph: &mut Graph, indexing: &Indexing, policy: &Policy) {
    let (items, indexed) = indices_of(graph, indexing, policy);
    let job = count::job_of(graph, &items, policy);
    for Column { input, output, size } in indexing.columns().into_iter().filter(|_| !items.is_empty()) {
        let moved = Items {
            sink: Array::caller(output.unwrap_or(input)),
            size: size as u32,
            source: Some(Array { stride: size as u32, ..Array::caller(input) }),
            order: Some(Array::caller(Role::Indices)),
        };
        let label = format!("gather {input}");
        let far = gather::in_windows(job, &label, moved, indexed.clone());
        graph.push(far.unwrap_or_else(|| gather::step(job, &items, label, moved, Some(indexed.clone()))));
    }
}

pub fn scatter(graph: &mut Graph, indexing: &Indexing, policy: &Policy) {
    let (items, indexed) = indices_of(graph, indexing, policy);
    let job = count::job_of(graph, &items, policy);
    if items.is_empty() {
        return;
    }
    let winners = (!indexing.is_unique).then(|| graph.scratch(indexing.indexed_items()));
    let mut push = |label: String, kernel: wgsl::ScatterItems| {
        let visits = job.lines.items * kernel.words;
        let (shape, most) = (policy.gather(visits.into()), policy.watchful_workgroups());
        // The steps that found the winners have met any strays, and four bindings have no room for both.
        let indexed =
            wgsl::Indexed { strays: indexed.strays.filter(|_| kernel.winners.is_none()), ..indexed };
        graph.push(job.step_within(label, kernel, shape, visits.div_ceil(shape.tile()), most).with(indexed));
    };
    if let Some(winners) = winners {
        push("claim the places".into(), scattering(4, None, winners));
        push(
            "find the last claims".into(),
            wgsl::ScatterItems { raises: true, ..scattering(4, None, winners) },
        );
    }
    for Column { input, output, size } in indexing.columns() {
        let kernel = scattering(size, Some(Array::caller(input)), Array::caller(output.unwrap_or(input)));
        push(format!("scatter {input}"), wgsl::ScatterItems { winners, ..kernel });
    }
}

fn scattering(size: usize, source: Option<Array>, sink: Array) -> wgsl::ScatterItems {
    let (alignment, size) = (item_alignment(size), size as u32);
    let words = (size - alignment).div_ceil(4) + 1;
    let (shares_words, has_one_word, indices) = (alignment < 4, words == 1, Array::caller(Role::Indices));
    wgsl::ScatterItems {
        shares_words,
        has_one_word,
        raises: false,
        size,
        words,
        indices,
        source,
        sink,
        winners: None,
    }
}

/// How the kernels see the indices. Rows that all take part in full are one array, which spares some divisions.
fn indices_of(
    graph: &mut Graph,
    Indexing { items, length, .. }: &Indexing,
    policy: &Policy,
) -> (Sort, wgsl::Indexed) {
    let words = policy.watchful_workgroups();
    let strays = graph.state(words);
    graph.note(Note { words, ..Note::new(Cause::IndexOutOfRange, strays, 0, 0) });
    let indexed = wgsl::Indexed {
        has_rows: items.line_count() > 1,
        row_indices: items.length() as u32,
        row_items: *length as u32,
        strays: Some(strays),
    };
    let is_one_array = items.count == Count::Fixed;
    (if is_one_array { Sort::new(Key::U32, items.extent() as usize) } else { items.clone() }, indexed)
}
