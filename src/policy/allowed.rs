//! The values that each entry of `numbers.rs` may be set to by name. Neither names nor ranges are API.

use std::fmt;

use super::classes::CLASSES;
use super::shape::{LARGEST_TILE, SMALLEST_TILE};
use crate::api::error::{Result, ensure};

/// Each has its least and its greatest value.
#[derive(Clone, Copy)]
pub(crate) enum Allowed {
    Whole(u32, u32),
    Even(u32, u32),
    PowerOfTwo(u32, u32),
}
use Allowed::{Even, PowerOfTwo, Whole};

const ANY: Allowed = Whole(0, u32::MAX);
const SWITCH: Allowed = Whole(0, 1);
const POSITIVE: Allowed = Whole(1, u32::MAX);
/// The most rounds of an unrolled loop. No driver would compile more in good time.
const UNROLLED: u32 = 1024;

pub(crate) const ALLOWED: &[(Allowed, &[&str])] = &[
    // It replaces every number, and so comes first.
    (Whole(0, CLASSES.len() as u32 - 1), &["class"]),
    (SWITCH, &["specialize", "shortcuts", "expects_subgroups", "share_bindings", "read_only_bindings"]),
    (SWITCH, &["in_step", "all_atomic", "interlocked", "uniform_atomics"]),
    (SWITCH, &["guesses_ranks", "reverses_rounds"]),
    (Whole(0, 6), &["method"]),
    // Thresholds, and a mask.
    (ANY, &["small_count"]),
    (ANY, &["small_sort", "radix_from", "counting_from", "merge_above", "merge_searches", "short_sort"]),
    (ANY, &["longest_bucket", "least_buckets"]),
    (ANY, &["few_local_items_up_to", "patience", "stalled_tiles"]),
    (ANY, &["few_lines", "few_lines_tile", "wide_tile", "gather_up_to", "sample_seed"]),
    // Threads are rounded to whole warps, and they and a scatter's items are cut to fit the device.
    (ANY, &["threads", "items", "elementwise_threads", "tile_threads", "merge_threads", "search_threads"]),
    (ANY, &["histogram_threads", "even_histogram_threads", "other_histogram_threads", "scan_warps"]),
    (ANY, &["onesweep_histogram_threads", "oversized_threads", "sum_threads", "mark_threads"]),
    (ANY, &["team_threads", "least_groups", "filter_threads", "window_threads"]),
    (ANY, &["descent_threads", "descent_up_to", "rank_threads", "most_groups"]),
    (ANY, &["longest_ranked", "top_of_any_segments", "ranked_minima"]),
    // Grids and divisors.
    (POSITIVE, &["workgroups", "varying_workgroups", "local_workgroups", "resident", "blocks"]),
    (POSITIVE, &["merge_items"]),
    (Whole(1, UNROLLED), &["elementwise_items", "scan_items", "onesweep_histogram_items", "window"]),
    // The first probe only tells which bucket is meant.
    (Whole(2, UNROLLED), &["search_items"]),
    // The counting sort swaps a thread's items in pairs, and its padding suits no power of two above 32.
    (Even(2, 62), &["counting_items", "large_counting_items", "small_counting_items", "sample_items"]),
    (Even(2, 62), &["local_items", "few_local_items", "many_local_items", "varying_local_items"]),
    (Even(2, 62), &["wide_items", "most_counting_items"]),
    (ANY, &["choice_threads", "thresholds_up_to"]),
    (PowerOfTwo(4, 1 << 16), &["spot_samples"]),
    // Its tiles are rounded up, and cut to fit the device.
    (POSITIVE, &["local_tile", "smallest_local_tile", "largest_local_tile"]),
    // The sample sort. Its tiles are cut to fit the device, and a bucket of more than 100% overflows.
    (Whole(SMALLEST_TILE, u32::MAX), &["bucket_slots", "partition_slots", "sample_piece"]),
    (Even(2, 62), &["bucket_items", "partition_items", "most_slot_items"]),
    (Whole(1, 1000), &["bucket_fill"]),
    (
        ANY,
        &["least_bucket", "enough_buckets", "whole_sample", "ample_samples_above", "collecting_workgroups"],
    ),
    (Whole(1, 256), &["oversampling", "buckets_a_range", "range_samples"]),
    (Whole(1, 12), &["most_bucket_bits"]),
    (Whole(SMALLEST_TILE, LARGEST_TILE), &["oversized_tile", "minima_tile"]),
    // The tile sort, the merge and the transpose cut positions into fields of bits.
    (PowerOfTwo(SMALLEST_TILE, LARGEST_TILE), &["largest_tile"]),
    (PowerOfTwo(32, LARGEST_TILE), &["smallest_tile"]),
    (PowerOfTwo(1, LARGEST_TILE), &["segment_tile", "merged_piece", "piece"]),
    (PowerOfTwo(1, LARGEST_TILE), &["tiny_segment", "counted_segment"]),
    (PowerOfTwo(4, 16), &["window_items"]),
    (PowerOfTwo(8, 128), &["tiny_top_segment"]),
    (PowerOfTwo(4, 32), &["tiny_team"]),
    (PowerOfTwo(2, LARGEST_TILE), &["segment_spread"]),
    (PowerOfTwo(1, LARGEST_TILE / SMALLEST_TILE), &["lines_abreast", "transpose_items"]),
    (PowerOfTwo(1, SMALLEST_TILE / 2), &["tile_items"]),
    (PowerOfTwo(1, 32), &["small_tile_items", "bitonic_items", "radix_items"]),
    (PowerOfTwo(32, SMALLEST_TILE), &["transpose_threads"]),
    // A thread has a bit of one word for each item.
    (Whole(1, 31), &["sum_items", "run_items", "collect_items"]),
    (Whole(1, 8), &["one_pass_rounds"]),
    (ANY, &["one_pass_above", "short_gather", "run_threads", "span_threads", "collect_threads"]),
    (PowerOfTwo(8, 32), &["mark_items"]),
    (Whole(2, 32), &["team_items"]),
    (PowerOfTwo(2, 16), &["team_spread"]),
    (POSITIVE, &["team_workgroups", "run_spans", "line_end_steps"]),
    (Whole(1, 1024), &["groups_an_item"]),
    (Whole(0, 1024), &["least_team_items", "list_room", "pairs_an_item"]),
    // Each block reads a word or more of every other.
    (Whole(1, 1 << 14), &["sum_blocks", "run_blocks", "mark_blocks"]),
    // From what every device has.
    (Whole(128, u32::MAX), &["most_threads"]),
    (Whole(16, 1024), &["most_kib"]),
    (PowerOfTwo(1, 64), &["least_threads"]),
    // Parts of a chunk.
    (Whole(1, 32), &["spacing", "bucket_sixteenths"]),
    (POSITIVE, &["draw_stride", "top_draws", "most_draws", "segment_workgroups"]),
    // Each level of minima must be shorter than the last.
    (Whole(2, u32::MAX), &["group"]),
    // Ranking takes the square of it.
    (Whole(0, 1 << 16), &["ranked_survivors"]),
    (Whole(0, 200), &["filter_deviations"]),
    (PowerOfTwo(1, 32), &["draw_items", "filter_items", "rank_items", "ranked_entries"]),
    (Whole(2, 1 << 16), &["survivors_share"]),
    // The widths that WebGPU allows a subgroup, of which the emulation has the wide ones.
    (PowerOfTwo(4, 32), &["lanes", "least_width"]),
    (PowerOfTwo(4, 128), &["max_width"]),
    (PowerOfTwo(32, 128), &["emulated_width"]),
];

impl Allowed {
    fn contains(self, value: u32) -> bool {
        match self {
            Whole(least, most) => (least..=most).contains(&value),
            Even(least, most) => Whole(least, most).contains(value) && value.is_multiple_of(2),
            PowerOfTwo(least, most) => Whole(least, most).contains(value) && value.is_power_of_two(),
        }
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Whole(least, u32::MAX) => write!(f, "at least {least}"),
            Whole(least, most) => write!(f, "from {least} to {most}"),
            Even(least, most) => write!(f, "an even number from {least} to {most}"),
            PowerOfTwo(least, most) => write!(f, "a power of two from {least} to {most}"),
        }
    }
}

pub(super) fn check(name: &str, value: u32) -> Result<()> {
    for (allowed, _) in ALLOWED.iter().filter(|(_, names)| names.contains(&name)) {
        ensure!(
            allowed.contains(value),
            InvalidSort,
            "the tuning value `{name}` cannot be {value}: it must be {allowed}"
        );
    }
    Ok(())
}
