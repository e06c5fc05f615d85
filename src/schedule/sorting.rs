//! The stages of a sort: its count, any cull, the sort itself, and the runs of its keys.

use super::runs::{self, SortedKeys};
use super::{cull, direct, indirect, ranges};
use crate::algorithms::{count, strings};
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Job, StoredKey};
use crate::policy::Policy;
use crate::strategy::{Strategy, Way};

/// Returns the strategy, if there is anything to sort.
pub fn sort(graph: &mut Graph, sort: &Sort, policy: &Policy) -> Option<Strategy> {
    if sort.is_empty() && !sort.finds_runs() && !sort.culls {
        return None;
    }
    let mut job = count::job_of(graph, sort, policy);
    if job.lines.segments && job.lines.number_varies && !sort.is_empty() {
        job = count::within_segments(graph, job);
    }
    let mut offsets_as_given = job.offsets;
    if sort.has_ranges {
        [offsets_as_given, job.offsets] = ranges::pairs(graph, job);
    }
    let strategy = (!sort.is_empty() && !sort.is_sorted).then(|| Strategy::new(sort, policy));
    let mut keys = StoredKey::all(sort, false);
    // A key function's floats may round otherwise in another pipeline, so it never runs in two.
    let is_read_again = |strategy: &Strategy| {
        matches!(strategy.way, Way::Selected(_) | Way::Nth)
            || strategy.has_long_key()
            || strategy.fields.iter().filter(|field| field.key == 0).count() > 1
    };
    if !sort.is_empty() {
        strings::check(graph, job, &keys);
        strings::watch_comparisons(graph, job, &mut keys);
    }
    let mut culled = None;
    if sort.culls {
        let listed;
        (job, listed, keys[0]) = cull::cull(graph, job, sort);
        culled = Some(listed);
    } else if keys[0].custom.is_some() && (sort.finds_runs() || strategy.as_ref().is_some_and(is_read_again))
    {
        keys[0] = evaluate(graph, job, keys[0], sort.keys[0].size() as u32 / 4);
    }
    let Some(strategy) = strategy else {
        runs::find(graph, job, sort, SortedKeys { keys: &keys, order: None });
        return None;
    };

    // Keys that the caller gets in order are read there, and any others before the arrays move.
    let keys_come_out = sort.moves_keys && sort.custom().is_none();
    match strategy.way {
        Way::Direct | Way::Joined => {
            let keys = if strategy.way == Way::Joined {
                direct::sort_joined(graph, job, sort, &strategy.words[0], &keys)
            } else {
                let words = direct::sort_keys(graph, job, sort, &strategy.words[0]);
                keys.iter().zip(words).map(|(key, words)| key.in_words(words)).collect()
            };
            if !keys_come_out {
                runs::find(graph, job, sort, SortedKeys { keys: &keys, order: None });
            }
        }
        _ if sort.nth.is_some() => {
            indirect::keep_nth(graph, job, sort, &strategy, &keys, culled, offsets_as_given)
        }
        _ => {
            let (sorted, order) = indirect::sort_addresses(graph, job, sort, &strategy, &keys, culled);
            if !keys_come_out {
                runs::find(graph, job, sort, SortedKeys { keys: &keys, order: Some(order) });
            }
            // The rows of a top-k follow the caller's order of segments.
            let offsets = if sort.top.is_some() { offsets_as_given } else { sorted.offsets };
            indirect::move_arrays(graph, Job { offsets, ..sorted }, sort, &strategy, order);
        }
    }
    if keys_come_out {
        runs::find(graph, job, sort, SortedKeys { keys: &StoredKey::all(sort, true), order: None });
    }
    Some(strategy)
}

/// Stores what a key function returns. One pipeline gives both words of a key that has two.
fn evaluate<'a>(graph: &mut Graph, job: Job<'_>, key: StoredKey<'a>, words: u32) -> StoredKey<'a> {
    let all = job.columns(graph, words);
    // With no items, the user's code may have no storage to bind.
    for word in (0..words).filter(|_| job.lines.items > 0) {
        let own = Array { offset: 4 * word, stride: 4 * words, ..all };
        indirect::extract(graph, job, &[key.raw(word + 1 < words)], own, None, true);
    }
    key.in_words(all)
}
