//! A top-k of few items, by a threshold in each piece of a row.

use super::*;

/// Pieces of 256 items, so that short rows take several levels.
pub(super) const SMALL_PIECES: Tuning = &[("team_threads", 64), ("team_items", 4), ("pairs_an_item", 1024)];
/// With one group for each item to keep, and a list that holds only one more, nearly every list overflows.
const OVERFLOWING: Tuning = &[
    SMALL_PIECES[0],
    SMALL_PIECES[1],
    SMALL_PIECES[2],
    ("groups_an_item", 1),
    ("least_groups", 1),
    ("list_room", 0),
];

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

pub fn thresholds(_: &dyn Planner) -> Vec<Case> {
    let shapes = [top(8, 37, 250, &[]), top(20, 3, 9001, SMALL_PIECES), top(20, 3, 1001, OVERFLOWING)];
    let mut cases: Vec<_> = shapes.iter().flat_map(with_any_data).collect();
    for case in &shapes[..2] {
        cases.extend(with_each_option(case, [0, 1, 19, 21, 256, 257, 3329, 9000]));
    }
    // Each size of team, with a GPU's own numbers.
    for (k, length) in
        [(1, 33), (2, 64), (8, 100), (10, 1000), (32, 4097), (50, 8192), (100, 151_936), (128, 16_385)]
    {
        cases.push(top(k, 3, length, &[]));
    }
    cases.push(top(5, 700, 200, &[("workgroups", 3)]));
    cases.extend(of_segments());
    taking("thresholds", cases)
}

fn of_segments() -> Vec<Case> {
    const THREE_LEVELS: Tuning = &[SMALL_PIECES[0], SMALL_PIECES[1], SMALL_PIECES[2], ("segment_tile", 256)];
    let case = |top, tuning, segments| Case {
        top: Some(top),
        data: Data::Normal,
        tuning,
        ..laid_out(Layout::segmented(30_000, segments))
    };
    let given: [&[u32]; 5] = [
        &[0, 30_000],
        &[5, 5, 5, 6, 8, 27, 47, 68],
        &[0, 256, 513, 1025, 4353, 7682, 7682, 29_990],
        &[0, 10, 20_000, 40_000, u32::MAX],
        &[0, 9000, 8999, 20_000],
    ];
    let mut cases = Vec::from(given.map(|offsets| case(20, THREE_LEVELS, Segments::Given(offsets))));
    let mixed = case(20, THREE_LEVELS, Segments::Exponential(900));
    cases.extend([Data::Few, Data::Sorted, Data::Reversed].map(|data| Case { data, ..mixed.clone() }));
    cases.extend([0, 1, 9000].map(|count| Case { count: Count::Gpu(count), scratch: true, ..mixed.clone() }));
    cases.extend([
        Case { line_count: Count::Gpu(9), ..mixed.clone() },
        Case { layout: Layout { is_ragged: true, ..mixed.layout.clone() }, ..mixed.clone() },
        Case { order: Order::of(Key::F16), values: vec![6], memory: Memory::Packed, ..mixed },
        // With a GPU's own numbers.
        case(3, &[], Segments::Exponential(200)),
        Case { data: Data::Few, ..case(16, &[], Segments::UpTo(70)) },
        Case { data: Data::Extremes, ..case(16, &[], Segments::UpTo(70)) },
        Case { order: Order::of(Key::I64), data: Data::Extremes, ..case(3, &[], Segments::UpTo(9)) },
        Case { order: Order::of(Key::I64), ..case(10, &[], Segments::Exponential(1500)) },
    ]);
    cases
}
