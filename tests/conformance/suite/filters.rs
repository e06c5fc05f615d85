//! A top-k by splitters from a sample.

use super::*;

/// Buckets of 256 items, and a draw for every 8 of a line.
macro_rules! in_small_buckets {
    ($($further:expr),*) => {
        &[SHORTCUTS, NO_THRESHOLDS, SMALL_TILE, SEED, ("filter_slots", 256) $(, $further)*]
    };
}

pub(super) const FILTER: Tuning = in_small_buckets!();
/// With no margin, most lines have too few survivors or a bucket that overflows.
pub(super) const MISLED: Tuning = in_small_buckets!(("filter_deviations", 0));

pub fn filters(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for case in [top(37, 2, 40_001, FILTER), top(390, 6, 3001, MISLED)] {
        cases.extend(with_any_data(&case));
        cases.extend(with_each_option(&case, [0, 1, 36, 38, 300, 1024, 1025, 2999]));
        cases.extend(thresholds::as_columns(&case));
    }
    // With a GPU's own numbers.
    for (k, rows, length) in [(200, 1, 300_000), (5000, 1, 1 << 17), (300, 9, 20_000), (1, 1, 1 << 21)] {
        cases.push(top(k, rows, length, &[SHORTCUTS, NO_THRESHOLDS, ("one_batch_up_to", 200_000)]));
    }
    cases.push(top(37, 12, 3001, in_small_buckets!(("workgroups", 3))));
    taking("filter", cases)
}
