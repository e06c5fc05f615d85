//! Short lines that share a workgroup.

use super::*;

/// Segments, in stretches of up to 256 items.
pub fn stretches(_: &dyn Planner) -> Vec<Case> {
    use Segments::{Given, Poisson, PowerLaw, UpTo};
    const TUNING: Tuning = &[SHORTCUTS, SMALL_TILE, BY_RADIX];
    // Windows are 256 items here. The last segment of one just fits, of the next just does not, and of a third is too long.
    const ENDS: Segments = Given(&[3, 35, 35, 36, 259, 300, 516, 772, 1029, 1030, 1030, 3001]);
    let of = |segments| Case { tuning: TUNING, scratch: true, ..laid_out(Layout::segmented(3001, segments)) };
    let ragged = |case: &Case| Case { layout: case.layout.clone().ragged(), ..case.clone() };
    let (tiny, middling) = (of(UpTo(20)), of(UpTo(300)));
    let mut cases = Vec::new();
    for case in [&tiny, &middling] {
        cases.extend(wide::all_data().map(|data| Case { data, ..case.clone() }));
        cases.push(ragged(case));
    }
    cases.extend(payloads(&middling));
    cases.extend([ENDS, UpTo(1), UpTo(2), PowerLaw(200), Given(&[0, 100, 50, 400])].map(of));
    cases.extend([
        Case { count: Count::Gpu(700), ..of(ENDS) },
        Case { count: Count::Gpu(0), ..of(ENDS) },
        Case { line_count: Count::Gpu(4), ..of(ENDS) },
        Case { line_count: Count::Gpu(0), ..of(ENDS) },
        Case { values: vec![4], outputs: true, memory: Memory::Packed, ..ragged(&tiny) },
        Case { top: Some(100), ..middling.clone() },
        Case { order: Order::of(Key::I64), indices: false, ..middling },
        Case {
            order: Order { floats: FloatOrder::Numpy, ..Order::of(Key::F32) },
            data: Data::Extremes,
            ..tiny
        },
    ]);
    // Far more segments than slots, and nearly all empty.
    let sparse: &[u32] = [&[5, 9][..], &[40; 20_000], &[41, 100, 170]].concat().leak();
    cases.push(of(Given(sparse)));

    // Wide items, where no segment can be long.
    let whole = Case { tuning: &[SHORTCUTS], ..laid_out(Layout::segmented(1001, UpTo(90))) };
    cases.extend(wide::items_of_lines(&ragged(&whole)));
    // The stretches themselves keep a top.
    let top = Case { top: Some(20), ..whole.clone() };
    cases.extend(payloads(&top).chain([Case { order: Order::of(Key::F64), ..top.clone() }]));
    cases.push(Case { top: Some(3), layout: Layout::segmented(200, Given(sparse)), ..top });
    cases.extend(wide::all_data().map(|data| Case { order: Order::of(Key::F64), data, ..whole.clone() }));
    // With a GPU's own numbers, and more stretches than workgroups.
    for lengths in [Poisson(16), UpTo(5000)] {
        let tuning = &[SHORTCUTS, ("lanes", 32), ("workgroups", 3)];
        cases.push(Case { tuning, ..laid_out(Layout::segmented(50_000, lengths)) });
    }
    taking("counting sort", cases)
}

/// Rows at both ends of the lengths that share a workgroup. The last stretch is not full.
pub fn stretches_of_rows(planner: &dyn Planner) -> Vec<Case> {
    let of = |key, length| wide::rows(key, 37, length, &[SHORTCUTS, ("small_sort", 0)]);
    let mut cases = Vec::from([33, 64, 128, 129, 192].map(|length| of(Key::F32, length)));
    cases.extend([1, 2, 31].map(|length| of(Key::F64, length)));
    for key in [Key::F32, Key::I64] {
        cases.extend(wide::all_data().map(|data| Case { data, ..of(key, 100) }));
    }
    cases.extend(payloads(&of(Key::U16, 100)));
    cases.extend(wide::items_of_lines(&of(Key::U64, 100)));
    cases.extend([0, 1, 5, 6].map(|count| Case { line_count: Count::Gpu(count), ..of(Key::F32, 100) }));
    sample::with_step(planner, "each stretch", true, cases)
}
