//! The list of cases, in named groups. Lengths follow the device's own tiles.
//!
//! Other GPU sorts have failed their users in these ways. The names are those of groups, of tests in `tests/gpu/`,
//! and of parts of the matrix.
//!
//! | Fault | Caught by |
//! |---|---|
//! | Waiting for another workgroup | `stalled_tiles`, `scans`, `steps_on_any_device`, `limits::few_workgroups_a_dimension` |
//! | An assumed subgroup width, or a ballot cut to 32 bits | `emulated_widths`, `other_shapes`, and widths 4 to 16 in the matrix |
//! | A driver that reports one width and runs another | `other_shapes`, and the misreporting lavapipe in the matrix |
//! | A missing barrier | The part `metal` |
//! | A barrier or subgroup call in non-uniform flow | Tint in the part `shaders`, and the part `browser` |
//! | A sample that misleads | `sample_overflows`, `sample_pieces`, `sample_levels`, `sample_segments` |
//! | A pass that is not stable | Every case with values or indices |
//! | A scan that covers a fixed number of tiles | `scan_boundaries`, `many_tiles` |
//! | More workgroups than one dimension has | `many_tiles`, `many_lines` |
//! | A GPU count that is ignored | `counts` |
//! | Bind groups kept after a buffer grew | `recording::a_buffer_that_grew_is_bound_anew` |
//! | An offset that is not aligned to the device's limit | Every case, since its ranges start at random offsets |
//! | Sorts that share a slot of parameters | `recording::each_recording_keeps_its_own_cpu_count`, and every batch of cases |
//! | Padding by an extreme value | `orders`, `key_types` |
//! | Algorithms that order floats differently | `orders`, `finishes` |

mod around;
mod culls;
mod filters;
mod gathers;
mod lengths;
mod long_keys;
mod narrow;
mod nth;
mod options;
mod sample;
mod shortcuts;
mod sides;
mod specialized;
mod stretches;
mod tables;
mod texts;
mod thresholds;
mod tour;
mod wide;

pub use around::*;
pub use culls::*;
pub use filters::*;
pub use gathers::*;
pub use lengths::*;
pub use long_keys::*;
pub use narrow::*;
pub use nth::*;
pub use options::*;
pub use sample::*;
pub use shortcuts::*;
pub use sides::*;
pub use specialized::*;
pub use stretches::*;
pub use tables::*;
pub use texts::*;
pub use thresholds::*;
pub use tour::tour;
pub use wide::*;

use super::case::{ALGORITHMS, Case, Count, Custom, KEYS, Memory, ONE_WORD, Operation, Planner, Tuning};
use super::data::Data;
use super::layout::{Layout, Segments};
use super::reference::Order;
use super::turns;
use crate::{Algorithm, FloatOrder, Key, Place};

/// Calls a macro with the name of every group.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_groups {
    ($callee:ident) => {
        $callee! {
            tour, short_lengths, partial_tiles, boundaries, scan_boundaries, many_tiles, other_shapes, orders, bit_ranges,
            counts, shared_buffers, tensors, line_lengths, long_lines, many_lines, segments, unstable, key_types,
            wide_keys, values, records, several_keys, top_k, custom_orders, merges, sweeps, stalled_tiles, finishes, narrow_keys, counting, stretches, stretches_of_rows, wide_rows, two_keys, thresholds, filters, random_shortcuts, specialized, all_atomic, classes, emulated_widths, mixed, random,
            sample_data, sample_pieces, sample_overflows, sample_levels, sample_options, sample_wide_items, sample_lines, sample_segments, sample_shapes, sample_tops,
            gathers, run_options,
            searches, merged_arrays, random_sides,
            culls, random_culls, any_strings, random_strings,
            nth_of_rows, nth_of_segments, nth_by_sorting, random_nths,
            scans, reductions, compactions, key_tables, runs, steps_on_any_device,
            nans, nulls, strings, packed_keys, joined_keys, long_key_ties, long_key_lines, long_key_fields, row_lengths, long_ragged_rows, small_counts, ranges, line_counts, dense_outputs
        }
    };
}
pub use __with_groups as with_groups;

/// Every case with its name, `GROUP/N`, or only those of the group `tour`.
pub fn select(planner: &dyn Planner, quick: bool) -> Vec<(String, Case)> {
    type Group = (&'static str, fn(&dyn Planner) -> Vec<Case>);
    macro_rules! list {
        ($($group:ident),+) => { &[$((stringify!($group), $group)),+] };
    }
    let groups: &[Group] = if quick { list!(tour) } else { with_groups!(list) };
    let named = |&(group, cases): &Group| {
        cases(planner).into_iter().enumerate().map(move |(nth, case)| (format!("{group}/{nth}"), case))
    };
    groups.iter().flat_map(named).collect()
}

/// Few distinct keys, with values: any slip in stability shows.
fn pairs(len: usize) -> Case {
    Case { values: vec![4], data: Data::And(3), ..Case::new(Key::U32, len) }
}

fn around(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.into_iter().flat_map(|len| len - 1..=len + 1)
}

/// The smallest tile for sorts within a workgroup, so that short inputs count as long lines.
const SMALL_TILE: (&str, u32) = ("largest_tile", 256);
/// A merge sort finds its splits as a long one does.
const SEARCH_APART: (&str, u32) = ("merge_search_above", 0);

/// What a GPU has, and a software driver takes only when told to.
const SHORTCUTS: (&str, u32) = ("shortcuts", 1);

/// Each forces a method. A case that it cannot take fails.
const BY_TILE_BITONIC: (&str, u32) = ("method", 0);
const BY_RADIX: (&str, u32) = ("method", 1);
const BY_COUNTING: (&str, u32) = ("method", 2);
const BY_SAMPLE: (&str, u32) = ("method", 3);
const BY_ONESWEEP: (&str, u32) = ("method", 4);

/// Leaves every top-k to the filter, or to a sort.
const NO_THRESHOLDS: (&str, u32) = ("pairs_an_item", 0);

/// The same samples in every run, so that a failure can be had again.
const SEED: (&str, u32) = ("sample_seed", 1);

fn laid_out(layout: Layout) -> Case {
    Case { seed: layout.extent() as u64, layout, indices: true, data: Data::And(3), ..Case::new(Key::F32, 0) }
}

/// Each case with both forced algorithms. Then those for which `Auto` has a strategy of its own, with that.
fn with_each_algorithm(planner: &dyn Planner, cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    let (mut forced, mut chosen) = (Vec::new(), Vec::new());
    for case in cases {
        let [auto, radix, bitonic] = ALGORITHMS.map(|algorithm| Case { algorithm, ..case.clone() });
        let strategy = planner.strategy(&auto);
        if strategy != planner.strategy(&radix) && strategy != planner.strategy(&bitonic) {
            chosen.push(auto);
        }
        forced.extend([radix, bitonic]);
    }
    [forced, chosen].concat()
}

/// Each mixture of values, indices and outputs.
fn payloads(case: &Case) -> impl Iterator<Item = Case> + use<> {
    let case = case.clone();
    (0..8).map(move |set| Case {
        values: vec![4; set & 1],
        indices: set & 2 != 0,
        outputs: set & 4 != 0,
        ..case.clone()
    })
}

/// One of each way that lines lie, short and long.
fn layouts(case: &Case) -> impl Iterator<Item = Case> + use<> {
    let layouts = [
        (Layout::tensor(&[101], 0), Count::Fixed),
        (Layout::tensor(&[1501], 0), Count::Fixed),
        (Layout { row_gap: 1, ..Layout::tensor(&[3, 701], 1) }, Count::Gpu(650)),
        (Layout { row_gap: 2, ..Layout::tensor(&[2, 401, 3], 1) }, Count::Cpu(399)),
        (Layout::segmented(2001, Segments::UpTo(700)), Count::Gpu(1900)),
    ];
    let case = case.clone();
    layouts.into_iter().map(move |(layout, count)| Case {
        layout,
        count,
        tuning: &[SMALL_TILE],
        ..case.clone()
    })
}
