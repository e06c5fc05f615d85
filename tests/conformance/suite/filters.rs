//! A top-k by a threshold from a sample.

use super::*;

/// A few items a thread, and a draw for every 8 items of a row, so that its threads share the groups.
pub(super) const FILTER: Tuning = &[
    ("shortcuts", 1),
    ("merge_searches", 0),
    ("filter_threads", 32),
    ("filter_items", 4),
    ("draw_items", 2),
    ("draw_stride", 8),
    NO_THRESHOLDS,
    SMALL_TILE,
    SEED,
];
/// With no margin, most rows have too few items marked or too many.
pub(super) const MISLED: Tuning = &[
    FILTER[0],
    FILTER[1],
    FILTER[2],
    FILTER[3],
    FILTER[4],
    NO_THRESHOLDS,
    SMALL_TILE,
    SEED,
    ("filter_deviations", 0),
];

pub fn filters(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for case in [top(37, 2, 40_001, FILTER), top(37, 12, 3001, MISLED)] {
        cases.extend(with_any_data(&case));
        cases.extend(with_each_option(&case, [0, 1, 36, 38, 300, 1024, 1025, 2999]));
    }
    // With a GPU's own numbers.
    for (k, rows, length) in [(200, 1, 300_000), (5000, 1, 1 << 17), (300, 9, 20_000)] {
        cases.push(top(k, rows, length, &[("shortcuts", 1), ("merge_searches", 0)]));
    }
    cases.push(top(37, 12, 3001, [MISLED, &[("workgroups", 3)]].concat().leak()));
    taking("filter", cases)
}
