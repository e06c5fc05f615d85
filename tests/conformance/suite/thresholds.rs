//! A top-k of few items, by a threshold in each piece of a row.

use super::*;

/// Pieces of 256 items, so that short rows take several levels.
pub(super) const SMALL_PIECES: Tuning =
    &[("team_threads", 64), ("team_items", 4), ("pairs_an_item", 1024), ("levels_up_to", 128)];
/// A list holds only one item more than its team has groups, so with a small k some of many teams overflow.
const OVERFLOWING: Tuning = &[("list_room", 0)];

pub(super) fn top(top: usize, rows: usize, length: usize, tuning: Tuning) -> Case {
    Case { top: Some(top), data: Data::Normal, tuning, ..laid_out(Layout::tensor(&[rows, length], 1)) }
}

/// In keys of one word and of two.
pub(super) fn with_any_data(case: &Case) -> Vec<Case> {
    let mut cases = Vec::new();
    for ((_, data), descending) in Data::ALL.into_iter().zip([true, false].into_iter().cycle()) {
        let orders = [Key::F32, Key::I64].map(|key| Order { descending, ..Order::of(key) });
        cases.extend(orders.map(|order| Case { order, data, ..case.clone() }));
    }
    cases
}

pub(super) fn with_each_option(case: &Case, counts: [u32; 8]) -> Vec<Case> {
    let ordered = |order| Case { order, data: Data::Extremes, ..case.clone() };
    let mut cases: Vec<_> = KEYS
        .map(|key| ordered(Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(key) }))
        .into();
    for bits in [3..30, 40..64, 20..50, 7..7] {
        cases.push(ordered(Order { bits: Some(bits), ..Order::of(Key::I64) }));
    }
    cases.extend([(16, 4), (7, 3)].map(|record| Case { record: Some(record), ..case.clone() }));
    cases.extend([
        Case { values: vec![4, 6], memory: Memory::Packed, scratch: true, ..case.clone() },
        Case { leave_keys: true, ..case.clone() },
        Case { layout: Layout { row_gap: 3, ..case.layout.clone() }, ..case.clone() },
        Case { layout: Layout { is_ragged: true, ..case.layout.clone() }, scratch: true, ..case.clone() },
        Case { line_count: Count::Gpu(2), ..case.clone() },
        case.clone().in_wgsl(Custom::KeyFunction),
    ]);
    cases.extend(counts.map(|count| Case { count: Count::Gpu(count), scratch: true, ..case.clone() }));
    cases
}

/// The same lines off the last axis.
pub(super) fn as_columns(case: &Case) -> [Case; 2] {
    let layout = Layout { row_gap: 1, ..Layout::tensor(&[2, case.layout.shape[1], 3], 1) };
    let columns = Case { layout, ..case.clone() };
    [Case { values: vec![2], count: Count::Gpu(1025), ..columns.clone() }, columns]
}

pub fn thresholds(_: &dyn Planner) -> Vec<Case> {
    let shapes = [top(8, 37, 250, &[]), top(20, 3, 9001, SMALL_PIECES), top(4, 150, 250, OVERFLOWING)];
    let mut cases: Vec<_> = shapes.iter().flat_map(with_any_data).collect();
    for case in &shapes[..2] {
        cases.extend(with_each_option(case, [0, 1, 19, 21, 256, 257, 3329, 9000]));
        cases.extend(as_columns(case));
    }
    // Each size of team, with a GPU's own numbers.
    for (k, length) in
        [(1, 33), (2, 64), (8, 100), (10, 1000), (32, 4097), (50, 8192), (100, 151_936), (128, 16_385)]
    {
        cases.push(top(k, 3, length, &[("levels_up_to", 128)]));
    }
    cases.push(top(5, 700, 200, &[("workgroups", 3)]));
    taking("thresholds", cases)
}
