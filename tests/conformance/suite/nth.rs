//! One item of each line: at a fixed place, or at a quantile.

use super::super::nth::Nth::{self, Place as At, Quantile};
use super::*;

const SELECTION: &str = "selection of the n-th item";
const SELECTED: Tuning = &[SHORTCUTS, SEED];
/// Short lines then get buckets too.
const BUCKETS: Tuning = &[SHORTCUTS, SEED, ("longest_whole", 300)];
/// With no margin the splitters often miss the item, and with a wide one and few draws the buckets overflow.
const MISSING: Tuning = &[SHORTCUTS, SEED, ("longest_whole", 300), ("filter_deviations", 0), ("draws", 256)];
const OVERFLOWING: Tuning =
    &[SHORTCUTS, SEED, ("longest_whole", 300), ("filter_deviations", 200), ("draws", 256)];
/// Each workgroup takes several lines, and several tiles of several batches.
const FEW_WORKGROUPS: Tuning =
    &[SHORTCUTS, SEED, ("longest_whole", 300), ("workgroups", 3), ("one_batch_up_to", 0)];

fn median(layout: Layout, tuning: Tuning) -> Case {
    Case { nth: Some(Nth::MEDIAN), data: Data::Normal, tuning, ..laid_out(layout) }
}

fn rows(rows: usize, length: usize, tuning: Tuning) -> Case {
    median(Layout::tensor(&[rows, length], 1), tuning)
}

/// The quotients are a little less or more than their fractions.
fn at_each_place(case: &Case, last: usize) -> [Case; 8] {
    let quantiles =
        [(0, 1), (1, 1), (29, 100), (1, 3), (999, 1000)].map(|(parts, whole)| Quantile(parts, whole));
    let all: Vec<_> = quantiles.into_iter().chain([At(0), At(last / 3), At(last)]).collect();
    std::array::from_fn(|nth| Case { nth: Some(all[nth]), skips_short_lines: nth % 3 == 0, ..case.clone() })
}

pub(super) fn each_nth_kernel() -> [Case; 2] {
    let segments = Layout::segmented(9001, Segments::Given(&[0, 7, 7, 200, 9001]));
    [
        median(segments, BUCKETS).taking(SELECTION),
        Case { algorithm: Algorithm::Radix, nth: Some(At(500)), ..median(Layout::tensor(&[777], 0), &[]) },
    ]
}

pub fn median_of_long_rows() -> Case {
    rows(2, 45_001, BUCKETS)
}

pub fn nth_of_rows(_: &dyn Planner) -> Vec<Case> {
    let (tiny, short, long) = (rows(300, 16, SELECTED), rows(9, 301, SELECTED), median_of_long_rows());
    let mut cases = Vec::new();
    for case in [&tiny, &short, &long] {
        cases.extend(thresholds::with_any_data(case));
        cases.extend(at_each_place(case, case.layout.length() - 1));
    }
    cases.extend(thresholds::with_each_option(&rows(3, 9001, BUCKETS), [0, 1, 2, 101, 300, 301, 4097, 9002]));
    cases.extend(thresholds::as_columns(&long));
    cases.extend([1, 57, 64, 65].map(|length| rows(200, length, SELECTED)));
    cases.push(Case { data: Data::Reversed, nth: Some(At(9)), ..rows(5, 64, SELECTED) });
    for tuning in [MISSING, OVERFLOWING, FEW_WORKGROUPS] {
        cases.extend(
            [Data::Normal, Data::Few, Data::Sorted].map(|data| Case { data, ..rows(7, 20_001, tuning) }),
        );
    }
    cases.extend([999, 1000].map(|count| Case {
        nth: Some(At(999)),
        count: Count::Cpu(count),
        ..long.clone()
    }));
    // With a GPU's own numbers.
    cases.push(median(Layout::tensor(&[300_000], 0), SELECTED));
    taking(SELECTION, cases)
}

/// Sound ones and others, as offsets and as ranges.
fn with_any_segments(case: &Case) -> Vec<Case> {
    let given: [&[u32]; 2] = [&[2, 2, 3, 900, 900, u32::MAX], &[0, 900, 800, 2000]];
    let mut cases = Vec::new();
    for segments in
        [Segments::PowerLaw(20_000), Segments::UpTo(70)].into_iter().chain(given.map(Segments::Given))
    {
        for (is_ragged, nth) in [(false, Nth::MEDIAN), (true, Quantile(9, 10)), (false, At(40))] {
            let layout = Layout { is_ragged, ..Layout::segmented(case.layout.extent(), segments) };
            cases.push(Case { layout, nth: Some(nth), ..case.clone() });
        }
    }
    cases.extend([0, 9].map(|lines| Case {
        line_count: Count::Gpu(lines),
        count: Count::Gpu(9000),
        ..case.clone()
    }));
    cases
}

pub fn nth_of_segments(_: &dyn Planner) -> Vec<Case> {
    const EACH_KIND: &[u32] = &[1, 2, 18, 35, 67, 100, 201, 501, 802, 1826, 2851, 7001, 7001, 30_000];
    let case = median(Layout::segmented(30_001, Segments::Given(EACH_KIND)), BUCKETS);
    let mut cases = thresholds::with_any_data(&case);
    cases.extend(at_each_place(&case, 4149));
    cases.extend(with_any_segments(&Case { values: vec![6], scratch: true, ..case.clone() }));
    cases.extend([SELECTED, MISSING, FEW_WORKGROUPS].map(|tuning| Case { tuning, ..case.clone() }));
    taking(SELECTION, cases)
}

/// What no selection takes.
pub fn nth_by_sorting(_: &dyn Planner) -> Vec<Case> {
    let forced = Case { algorithm: Algorithm::Radix, values: vec![4], data: Data::Few, ..rows(3, 701, &[]) };
    let mut cases = Vec::from(at_each_place(&forced, 700));
    cases.extend(layouts(&forced));
    cases.extend(with_any_segments(&Case { layout: Layout::segmented(9001, Segments::UpTo(700)), ..forced }));
    let case = rows(3, 301, &[]);
    let culled =
        Case { cull: Some(40), ..median(Layout::tensor(&[301], 0), &[]).in_wgsl(Custom::KeyFunction) };
    cases.extend([
        Case { order: Order::of(Key::U32), ..case.clone() }.in_wgsl(Custom::Comparison),
        Case { order: Order { nulls: Some((Place::First, 5)), ..Order::of(Key::F32) }, ..case.clone() },
        Case { nth: Some(At(100)), skips_short_lines: true, ..culled.clone() },
        culled,
        Case { then_by: vec![(Order::of(Key::I64), None)], ..case },
    ]);
    taking("on addresses", cases)
}

/// The draws of the group `random` seldom have a key that can be selected, and a software driver selects only when told to.
pub fn random_nths(planner: &dyn Planner) -> Vec<Case> {
    let drawn = (2000..).map(Case::random).filter(|case| case.nth.is_some() && case.layout.extent() > 1000);
    let free = drawn.map(|case| Case { algorithm: Algorithm::Auto, tuning: BUCKETS, ..case });
    free.take(60).filter(|case| planner.strategy(case).as_deref() == Some(SELECTION)).take(5).collect()
}
