//! A top-k by a threshold from a sample.

use super::*;

macro_rules! filtering {
    ($($further:expr),*) => {&[
        SHORTCUTS, SELECTS, NO_THRESHOLDS, ("descent_up_to", 1), ("descent_threads", 1), $($further),*
    ]};
}

/// A few items a thread, and a draw for every 8 items of a row, so that its threads share the groups.
macro_rules! in_small_tiles {
    ($($further:expr),*) => {
        filtering!(("filter_threads", 32), ("filter_items", 4), ("draw_items", 2), ("draw_stride", 8), SMALL_TILE, SEED $(, $further)*)
    };
}

pub(super) const FILTER: Tuning = in_small_tiles!(NO_RANKS);
/// With no margin, most rows have too few items marked or too many.
pub(super) const MISLED: Tuning = in_small_tiles!(("filter_deviations", 0), NO_RANKS, ("ranked_minima", 0));
/// A thread takes several rounds of a list. The minima are sorted, as those of many rows are.
const RANKED: Tuning = in_small_tiles!(("rank_threads", 32), ("ranked_minima", 0));
pub(super) const RANKED_MISLED: Tuning = in_small_tiles!(("rank_threads", 32), ("filter_deviations", 0));

pub fn filters(_: &dyn Planner) -> Vec<Case> {
    let sorted = filters_with([
        FILTER,
        MISLED,
        filtering!(NO_RANKS),
        in_small_tiles!(("filter_deviations", 0), ("workgroups", 3), NO_RANKS),
    ]);
    let ranked = filters_with([
        RANKED,
        RANKED_MISLED,
        filtering!(("ranked_survivors", 1 << 16), ("longest_ranked", 1 << 16)),
        in_small_tiles!(("filter_deviations", 0), ("workgroups", 3)),
    ]);
    [taking("filter", sorted), taking("filter, then ranks", ranked)].concat()
}

fn filters_with([usual, misled, of_a_gpu, few_workgroups]: [Tuning; 4]) -> Vec<Case> {
    let mut cases = Vec::new();
    for case in [top(37, 2, 40_001, usual), top(37, 12, 3001, misled)] {
        cases.extend(with_any_data(&case));
        cases.extend(with_each_option(&case, [0, 1, 36, 38, 300, 1024, 1025, 2999]));
    }
    for (k, rows, length) in [(200, 1, 300_000), (5000, 1, 1 << 17), (300, 9, 20_000)] {
        cases.push(top(k, rows, length, of_a_gpu));
    }
    cases.push(top(37, 12, 3001, few_workgroups));
    cases
}
