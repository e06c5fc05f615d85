//! How a top-k or an n-th item is found without a sort of the lines.

use crate::algorithms::{FAST_KERNELS_BUFFERS, Selection, filter};
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Job, Word};

/// The keys, a level's candidates and the next level's. A gather binds as many.
const THRESHOLDS_BUFFERS: u32 = 3;

/// For a sort by this one word, or two. The first row that holds wins, and with `None` the lines are sorted.
pub(super) fn selection(sort: &Sort, job: Job<'_>, word: Word, sort_keeps_top: bool) -> Option<Selection> {
    let (Job { policy, lines, .. }, top, key_words) = (job, sort.kept() as u32, word.key_words());
    if !may_select(sort) || lines.segments || !job.binds(THRESHOLDS_BUFFERS) {
        return None;
    }
    let beat_a_sort =
        policy.thresholds_win(lines.length, top, key_words, sort_keeps_top && !job.has_long_lines());
    let is_one_piece = lines.length <= policy.teams(lines.length, top, key_words).piece();
    let beat_the_filter = is_one_piece || top <= policy.numbers.thresholds.levels_up_to.at(lines.items);
    let may_filter = policy.numbers.shortcuts && policy.binds(FAST_KERNELS_BUFFERS) && job.has_long_lines();
    let table = [
        (Selection::Thresholds, beat_a_sort && beat_the_filter),
        (Selection::Filter, may_filter && filter::supports(job, key_words, top)),
        (Selection::Thresholds, beat_a_sort),
    ];
    table.into_iter().find_map(|(selection, wins)| wins.then_some(selection))
}

/// For a sort by one word, or two. A sample that misleads leaves one workgroup a longer loop than a software driver may allow.
pub(super) fn selects_nth(sort: &Sort, job: Job<'_>) -> bool {
    // The keys, the tables, the lists, the result and any queues.
    let buffers = 4 + u32::from(job.lines.segments || job.lines.ragged);
    may_select(sort) && job.policy.numbers.shortcuts && job.binds(buffers)
}

fn may_select(sort: &Sort) -> bool {
    sort.algorithm == Algorithm::Auto && !sort.has_comparison() && !sort.culls
}
