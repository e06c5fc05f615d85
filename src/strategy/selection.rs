//! How a top-k finds its first items without a sort of its lines.

use crate::algorithms::{FAST_KERNELS_BUFFERS, Selection};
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
