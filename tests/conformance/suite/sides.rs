//! Searches and merges.

use super::*;
use crate::__conformance::sides::{Answer, Flaw, Other};

const SPECIALIZED: Tuning = &[("specialize", 1), ("index_above", 0)];
const INDEXED: Tuning = &[("index_above", 0), ("tree_levels", 4)];
/// As few batches as can hold a merge's tiles.
const LONG_BATCHES: (&str, u32) = ("merge_wave", 1);
/// Each workgroup takes many tiles.
const FEW_WORKGROUPS: Tuning = &[("workgroups", 2), LONG_BATCHES];

fn search(case: Case, other: Other) -> Case {
    Case { operation: Operation::Search(other), ..case }
}

fn merge(case: Case, other: Other) -> Case {
    Case { operation: Operation::Merge(other), ..case }
}

fn checked(length: usize) -> Other {
    Other { checks_order: true, ..Other::new(length) }
}

fn upper(length: usize) -> Other {
    Other { answer: Answer::Upper, ..Other::new(length) }
}

/// One of each kind of order, on few distinct keys.
fn each_order(len: usize) -> Vec<Case> {
    let of = |order: Order| Case { order, data: Data::Few, ..Case::new(Key::U32, len) };
    let numpy = Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(Key::F64) };
    let nullable = Order { nulls: Some((Place::Last, 37)), ..Order::of(Key::I16) };
    let text = Order { string_width: Some(7), ..Order::of(Key::U8) };
    vec![
        Case { data: Data::Extremes, ..of(numpy.clone()) },
        of(Order { bits: Some(3..6), ..Order::of(Key::I32) }),
        of(Order::of(Key::F16)),
        of(text.clone()),
        Case { then_by: vec![(numpy, None), (nullable.clone(), None)], ..of(nullable) },
        Case { record: Some((13, 1)), then_by: vec![(text, Some(6))], ..of(Order::of(Key::F32)) },
        of(Order::of(Key::I64)).in_wgsl(Custom::KeyFunction),
        of(Order { descending: true, ..Order::of(Key::U32) }).in_wgsl(Custom::Comparison),
    ]
}

pub(super) fn search_and_merge() -> [Case; 4] {
    [
        search(
            laid_out(Layout::segmented(900, Segments::UpTo(90))),
            Other { answer: Answer::Matches, ..Other::new(300) },
        ),
        search(Case { tuning: INDEXED, ..Case::new(Key::F32, 3001) }, checked(700)),
        merge(Case { tuning: &[LONG_BATCHES], ..pairs(3001) }, Other::new(2000)),
        merge(Case::new(Key::I64, 900), Other { count: Count::Gpu(1200), ..Other::new(1300) }),
    ]
}

pub fn searches(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    // Around the sizes at which the tree has all keys, and at which it gains a level below.
    for len in [0, 1, 2, 70_000].into_iter().chain(around([256, 512])) {
        for (key, data) in [(Key::U32, Data::Uniform), (Key::F32, Data::Extremes), (Key::I64, Data::Few)] {
            cases.extend(
                [Other::new(600), upper(600)]
                    .map(|other| search(Case { data, ..Case::new(key, len) }, other)),
            );
        }
    }
    for (count, others) in [
        (Count::Gpu(0), Count::Cpu(77)),
        (Count::Cpu(300), Count::Gpu(999)),
        (Count::Gpu(999), Count::Gpu(0)),
    ] {
        cases.push(search(
            Case { count, ..Case::new(Key::U32, 500) },
            Other { count: others, ..checked(500) },
        ));
    }
    for key in [Key::F32, Key::U64] {
        cases.push(search(Case { tuning: SPECIALIZED, ..Case::new(key, 90_000) }, upper(140_000)));
    }
    for (key, count) in
        [(Key::U32, 70_000), (Key::U32, 32_768), (Key::U32, 4097), (Key::U32, 0), (Key::F64, 65_537)]
    {
        cases.push(search(
            Case { count: Count::Gpu(count), tuning: INDEXED, ..Case::new(key, 70_000) },
            upper(3000),
        ));
    }
    cases.push(search(Case { tuning: FEW_WORKGROUPS, ..Case::new(Key::U32, 9000) }, Other::new(3000)));
    for case in each_order(700) {
        let unsorted = Other { flaw: Some(Flaw::NotSorted), ..checked(0) };
        let matches = Other { answer: Answer::Matches, ..Other::new(300) };
        cases.extend([checked(300), upper(300), matches, unsorted].map(|other| search(case.clone(), other)));
    }

    let segments = Layout::segmented(2001, Segments::UpTo(90));
    let ragged = [Layout::tensor(&[9, 101], 1).ragged(), segments.clone().ragged()];
    let plain = laid_out(segments.clone());
    let two_keys = Case { then_by: vec![(Order::of(Key::U8), None)], ..plain.clone() };
    for case in [&plain, &two_keys] {
        let ragged = ragged.clone().map(|layout| Case { layout, line_count: Count::Gpu(7), ..case.clone() });
        for case in layouts(case).chain(ragged) {
            cases.push(search(case, Other { count: Count::Gpu(200), ..checked(211) }));
        }
    }
    for case in layouts(&plain).skip(2).take(2) {
        cases.push(search(case, Other { flaw: Some(Flaw::NotSorted), ..checked(0) }));
    }
    for flaw in [Flaw::QueryOffsetsFall, Flaw::QueryOffsetsEndFar] {
        for layout in [segments.clone(), segments.clone().ragged()] {
            cases.push(search(laid_out(layout), Other { flaw: Some(flaw), ..upper(500) }));
        }
    }
    for (len, offsets) in [(50, &[0, 30, 20, 50][..]), (50, &[3, 3, 20, 60]), (0, &[0, 0])] {
        cases.push(search(laid_out(Layout::segmented(len, Segments::Given(offsets))), checked(40)));
    }
    cases.push(search(laid_out(Layout::segmented(0, Segments::Given(&[0, 0])).ragged()), checked(40)));
    cases
}

pub fn merged_arrays(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (first, second) in
        [(0, 0), (0, 5), (5, 0), (1, 1), (448, 447), (448, 448), (896, 1), (3, 9000), (30_000, 20_001)]
    {
        for data in [Data::Uniform, Data::Few, Data::Constant, Data::Sorted, Data::Reversed] {
            cases.push(merge(Case { data, ..pairs(first) }, Other::new(second)));
        }
        let wide = Case { data: Data::And(4), indices: true, totals: true, ..Case::new(Key::F64, first) };
        cases.push(merge(wide, Other::new(second)));
    }
    for (count, others) in [
        (Count::Gpu(0), Count::Cpu(77)),
        (Count::Cpu(1300), Count::Gpu(9999)),
        (Count::Gpu(9999), Count::Gpu(0)),
    ] {
        let case = Case {
            count,
            totals: true,
            indices: true,
            values: vec![3],
            tuning: FEW_WORKGROUPS,
            ..pairs(2500)
        };
        cases.push(merge(case, Other { count: others, ..checked(1500) }));
    }
    cases.push(merge(Case { leave_keys: true, values: vec![4, 12], ..pairs(1001) }, Other::new(999)));
    // A full batch, and batches that are cut to a workgroup of fewer threads.
    cases.push(merge(Case { tuning: &[LONG_BATCHES], ..pairs(7000) }, Other::new(31 * 384 - 7000)));
    cases
        .push(merge(Case { tuning: &[LONG_BATCHES, ("merge_threads", 16)], ..pairs(1000) }, Other::new(400)));
    // Each array lies wholly before the other, far from where its splits are first sought.
    for data in [Data::Sorted, Data::Reversed] {
        cases.push(merge(Case { data, tuning: FEW_WORKGROUPS, ..pairs(30_000) }, Other::new(20_001)));
    }
    for key in [Key::F32, Key::I64] {
        let case =
            Case { tuning: &[("specialize", 1), LONG_BATCHES], order: Order::of(key), ..pairs(150_000) };
        cases.push(merge(case, Other::new(130_001)));
    }
    for case in each_order(701) {
        cases.push(merge(Case { indices: true, count: Count::Gpu(650), ..case }, checked(803)));
    }
    cases
}

pub fn random_sides(_: &dyn Planner) -> Vec<Case> {
    (0..32).map(Case::random_sides).collect()
}
