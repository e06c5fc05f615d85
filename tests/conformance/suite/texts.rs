//! Strings of any length, as offsets and bytes.

use super::tables::string;
use super::*;

fn text(longest: usize) -> Order {
    Order { has_offsets: true, ..string(longest) }
}

pub(super) fn texts(len: usize, tuning: Tuning) -> Case {
    Case {
        order: text(39),
        tuning,
        indices: true,
        leave_keys: true,
        data: Data::And(4),
        ..Case::new(Key::U8, len)
    }
}

/// By a long key, and by the merge sort that other devices take.
pub fn any_strings(_: &dyn Planner) -> Vec<Case> {
    const MERGING: Tuning = &[SMALL_TILE, ("shortcuts", 0)];
    let shared_starts = [0xff_0000_0000, 0x0300_00c0_0003_0000, 3 << 62].map(Data::Bits);
    let data = [Data::Uniform, Data::Few, Data::Constant, Data::And(5)].into_iter().chain(shared_starts);
    let falling = Order { descending: true, nulls: Some((Place::Last, 3)), ..text(16) };
    let between = vec![(text(9), None), (Order::of(Key::I16), None)];
    let mut cases = Vec::new();
    for (lines, strategy) in [(texts(9001, CROWDED), "by a long key"), (texts(3001, MERGING), "merge sort")] {
        let lines = lines.taking(strategy);
        cases.extend(data.clone().map(|data| Case { data, ..lines.clone() }));
        cases.extend([1, 7, 8, 150].map(|longest| Case { order: text(longest), ..lines.clone() }));
        cases.push(Case {
            order: falling.clone(),
            count: Count::Gpu(2999),
            memory: Memory::Packed,
            ..lines.clone()
        });
        // With more items, crowded buckets of these keys take longer loops than Mesa 22 allows.
        let layout = Layout::tensor(&[3001], 0);
        cases.push(Case { order: Order::of(Key::U8), then_by: between.clone(), layout, ..lines.clone() });
        cases.push(Case { then_by: vec![(text(20), None)], values: vec![3], top: Some(700), ..lines });
    }
    let nulls_first = Order { nulls: Some((Place::First, 0)), ..text(3) };
    cases.push(Case { order: nulls_first, ..texts(3001, MERGING) });
    let segments = Layout::segmented(5001, Segments::PowerLaw(3000));
    cases.extend([
        texts(5001, PIECES).taking("by a long key"),
        Case { layout: segments.clone(), ..texts(1, SAMPLE) }.taking("by a long key"),
        Case { layout: segments, ..texts(1, MERGING) }.taking("merge sort"),
        Case { layout: Layout::tensor(&[5, 200], 1), ..texts(1, &[BY_COUNTING]) }.taking("by a long key"),
        texts(0, &[]),
    ]);
    cases
}

pub fn random_strings(_: &dyn Planner) -> Vec<Case> {
    (0..5).map(Case::random_strings).collect()
}
