//! How a top-k cuts its lines down before it sorts them.

use super::method::{FAST_KERNELS_BUFFERS, method};
use crate::algorithms::{Method, Selection, threshold};
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Field, Job, Word};

pub(super) fn selection_that_sorts(
    sort: &Sort,
    job: Job<'_>,
    word: Word,
    sort_is_direct: bool,
) -> Option<Selection> {
    let Job { policy, lines, .. } = job;
    let is_possible =
        (lines.are_rows() || lines.segments) && !sort.has_comparison() && policy.binds(FAST_KERNELS_BUFFERS);
    if !is_possible || sort.algorithm != Algorithm::Auto {
        return None;
    }
    let (top, key_words) = (sort.kept() as u32, word.key_words());
    if lines.segments {
        return threshold::wins_on_segments(job, top, key_words).then_some(Selection::Thresholds);
    }
    let thresholds_win = policy.thresholds_win(lines.length, top, key_words, sort_is_direct);
    let has_pieces = lines.length > policy.teams(lines.length, top, key_words).piece();
    let is_large = has_pieces && lines.items > policy.numbers.thresholds_up_to;
    let ranks_win = job.has_long_lines() && policy.ranks_win(lines.number, lines.length, top);
    match thresholds_win {
        true if !is_large => Some(Selection::Thresholds),
        _ if ranks_win => Some(Selection::FilterToRanks),
        false => None,
        true if selection(sort, job, true) != Some(Selection::Descent) => Some(Selection::Thresholds),
        true => (policy.descends_twice(lines.length, top) && policy.teams_for_groups(top).is_some())
            .then_some(Selection::DescentToThresholds),
    }
}

pub(super) fn selection(sort: &Sort, job: Job<'_>, has_one_number: bool) -> Option<Selection> {
    let (Job { policy, lines, .. }, top) = (job, sort.kept() as u32);
    // A sort of a few short dispatches is cheaper than any selection, and a comparison has no digits.
    let is_brief = !job.has_long_lines()
        || (lines.items <= policy.numbers.brief_top && method(job, sort.algorithm) == Method::Sample);
    let may_select = top < lines.length && !is_brief && !sort.has_comparison() && lines.are_rows();
    let has_one_word = Field::all(sort).len() == 1 && sort.custom().is_none();
    if may_select && has_one_word && !lines.count_varies && policy.descent_wins(top) {
        Some(Selection::Descent)
    } else if may_select && has_one_number && policy.filter_wins(lines.length, top) {
        Some(Selection::Filter)
    } else {
        (lines.extent > lines.items && !lines.segments).then_some(Selection::All)
    }
}
