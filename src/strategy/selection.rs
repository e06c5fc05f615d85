//! How a top-k finds its items: by a selection, or else by a sort that writes only those.

use super::method::{FAST_KERNELS_BUFFERS, can_take, forced};
use crate::algorithms::{Arrangement, Method, Selection, sample};
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Job, Word};

/// For a sort by this one word, or two. The first arm that matches wins, and with `None` the lines are sorted.
pub(super) fn selection(sort: &Sort, job: Job<'_>, word: Word, sort_keeps_top: bool) -> Option<Selection> {
    let (Job { policy, lines, .. }, top, key_words) = (job, sort.kept() as u32, word.key_words());
    let thresholds_win =
        policy.thresholds_win(lines.length, top, key_words, sort_keeps_top && !job.has_long_lines());
    let is_one_piece = lines.length <= policy.teams(lines.length, top, key_words).piece();
    let filter_wins =
        policy.numbers.shortcuts && job.has_long_lines() && policy.sampling(lines.length, top).is_some();
    match () {
        _ if sort.algorithm != Algorithm::Auto || sort.has_comparison() => None,
        _ if lines.segments || !policy.binds(FAST_KERNELS_BUFFERS) => None,
        _ if thresholds_win
            && (is_one_piece || top <= policy.numbers.thresholds.levels_up_to.at(lines.items)) =>
        {
            Some(Selection::Thresholds)
        }
        _ if filter_wins => Some(Selection::Filter),
        _ if thresholds_win => Some(Selection::Thresholds),
        _ => None,
    }
}

/// How a direct sort of all items writes only the first of each line. None if it cannot.
pub(super) fn keeping_top(sort: &Sort, job: Job<'_>, of_all_items: Arrangement) -> Option<Arrangement> {
    use Arrangement::{AsTheyLie, Segmented, Transposed};
    let lines = job.lines;
    match of_all_items {
        _ if !job.policy.binds(FAST_KERNELS_BUFFERS) => None,
        AsTheyLie(method) => method_keeping_top(sort, job, method).map(AsTheyLie),
        Transposed(_) if lines.count_varies || lines.extent > lines.items => None,
        Transposed(method) => {
            method_keeping_top(sort, Job { lines: lines.transposed(), ..job }, method).map(Transposed)
        }
        Segmented { short, .. } if short != Method::Counting || !stretches_keep_top(sort) => None,
        Segmented { long: None, .. } => Some(of_all_items),
        Segmented { short, long: Some(long) } => {
            Some(Segmented { short, long: Some(method_keeping_top(sort, job, long)?) })
        }
    }
}

/// Passes cannot leave items out, so the sample sort takes their place.
fn method_keeping_top(sort: &Sort, job: Job<'_>, method: Method) -> Option<Method> {
    let may_choose =
        sort.algorithm == Algorithm::Auto && job.policy.numbers.shortcuts && forced(job.policy).is_none();
    match method {
        Method::TileBitonic | Method::Counting => Some(method),
        _ if method != Method::Sample && !may_choose => None,
        // Gaps would take scratch, and a second payload would follow by a gather.
        _ if job.lines.extent > job.lines.items || (sort.indices && !sort.value_sizes.is_empty()) => None,
        _ => (can_take(Method::Sample, job) && sample::has_one_level(job)).then_some(Method::Sample),
    }
}

/// A stretch writes single words, straight to the outputs, and has ranges in another order than the caller.
fn stretches_keep_top(sort: &Sort) -> bool {
    let has_plain_keys =
        sort.keys.len() == 1 && sort.moves_keys && !sort.has_records() && sort.keys[0].size() >= 4;
    has_plain_keys && sort.value_sizes.iter().all(|&size| size == 4) && !sort.has_ranges
}
