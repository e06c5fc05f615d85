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
    let top = |top, rows, length, tuning| Case {
        top: Some(top),
        data: Data::Normal,
        tuning,
        ..laid_out(Layout::tensor(&[rows, length], 1))
    };
    let shapes = [top(37, 2, 40_001, FILTER), top(37, 12, 3001, MISLED)];
    let mut cases = Vec::new();
    for case in &shapes {
        for ((_, data), descending) in Data::ALL.into_iter().zip([true, false].into_iter().cycle()) {
            let orders = [Key::F32, Key::I64].map(|key| Order { descending, ..Order::of(key) });
            cases.extend(orders.map(|order| Case { order, data, ..case.clone() }));
        }
        let ordered = |order| Case { order, data: Data::Extremes, ..case.clone() };
        cases.extend(
            KEYS.map(|key| ordered(Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(key) })),
        );
        for bits in [3..30, 40..64, 20..50, 7..7] {
            cases.push(ordered(Order { bits: Some(bits), ..Order::of(Key::I64) }));
        }
        cases.extend([(16, 4), (7, 3)].map(|record| Case { record: Some(record), ..case.clone() }));
        cases.extend([
            Case { values: vec![4, 6], memory: Memory::Packed, scratch: true, ..case.clone() },
            Case { layout: Layout { row_gap: 3, ..case.layout.clone() }, ..case.clone() },
            Case { layout: Layout { is_ragged: true, ..case.layout.clone() }, scratch: true, ..case.clone() },
            case.clone().in_wgsl(Custom::KeyFunction),
        ]);
        for count in [0, 1, 36, 38, 300, 1024, 1025, 2999] {
            cases.push(Case { count: Count::Gpu(count), scratch: true, ..case.clone() });
        }
    }
    // With a GPU's own numbers.
    for (k, rows, length) in [(200, 1, 300_000), (5000, 1, 1 << 17), (300, 9, 20_000)] {
        cases.push(top(k, rows, length, &[("shortcuts", 1), ("merge_searches", 0)]));
    }
    cases.push(top(37, 12, 3001, [MISLED, &[("workgroups", 3)]].concat().leak()));
    taking("filter", cases)
}
