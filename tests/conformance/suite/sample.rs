//! The sample sort, with tiles of 256 items and buckets of up to 384, so that short lines reach what long ones do.

use super::*;

macro_rules! sampling {
    ($($further:expr),*) => {&[
        BY_SAMPLE, SHORTCUTS, SMALL_TILE, SEED,
        ("partition_slots", 256), ("partition_items", 4), ("bucket_slots", 384), ("bucket_items", 6),
        $($further),*
    ]};
}

pub(super) const SAMPLE: Tuning = sampling!();
/// The sample is sorted in pieces of 256.
pub(super) const PIECES: Tuning = sampling!(("whole_sample", 0), ("sample_piece", 256));
/// Lines of 5,000 to 17,000 items take two levels.
pub(super) const LEVELS: Tuning = sampling!(("most_bucket_bits", 4), ("buckets_a_range", 4));
/// With one sample for each, a quarter of the buckets do not fit, and one in sixteen takes three chunks or more.
pub(super) const CROWDED: Tuning = sampling!(("oversampling", 1), ("enough_buckets", 0));
/// Some ranges are also longer than their level has buckets for.
const CROWDED_LEVELS: Tuning =
    sampling!(("most_bucket_bits", 4), ("buckets_a_range", 4), ("oversampling", 1));

const SECOND_LEVEL: &str = "collect each bucket";
const SEVERAL_PIECES: &str = "pick the splitters";

/// Panics unless each case's plan has this step, or lacks it.
pub(super) fn with_step(planner: &dyn Planner, step: &str, is_wanted: bool, cases: Vec<Case>) -> Vec<Case> {
    for case in &cases {
        let has_step = planner.explain(case).map(|plan| plan.contains(step));
        assert_eq!(has_step, Some(is_wanted), "`{step}` in {case:?}");
    }
    cases
}

fn array(key: Key, len: usize, tuning: Tuning) -> Case {
    Case { tuning, scratch: true, data: Data::Clusters, ..Case::new(key, len) }
}

/// Ties are broken by the indices, by the order of the runs, or not at all. Wide keys have a search of their own.
fn forms(len: usize, tuning: Tuning) -> [Case; 5] {
    let of = |key| array(key, len, tuning);
    [
        Case { indices: true, ..of(Key::F32) },
        Case { values: vec![4], ..of(Key::U32) },
        of(Key::U32),
        Case { indices: true, ..of(Key::F64) },
        Case { values: vec![4], ..of(Key::U64) },
    ]
}

fn with_all_data(cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    cases
        .into_iter()
        .flat_map(|case| wide::all_data().map(move |data| Case { data, ..case.clone() }))
        .collect()
}

/// Each kind of data in one level, and lengths around the ends of tiles and buckets.
pub fn sample_data(planner: &dyn Planner) -> Vec<Case> {
    let mut cases = with_all_data(forms(5001, SAMPLE));
    // Zero is the greatest key here. It is some of the splitters, most of them, and all.
    for data in [Data::Bits(7), Data::And(5), Data::Bits(1), Data::Bits(0)] {
        let falling = |case: Case| Case { order: Order { descending: true, ..case.order }, data, ..case };
        cases.extend(forms(5001, SAMPLE).map(falling));
    }
    let counts = around([1, 256, 276, 384, 512, 4096]);
    cases.extend(counts.map(|count| Case { count: Count::Gpu(count as u32), tuning: SAMPLE, ..pairs(5001) }));
    cases.extend([1, 2, 255, 300].map(|len| Case { tuning: SAMPLE, ..pairs(len) }));
    with_step(planner, SEVERAL_PIECES, false, with_step(planner, SECOND_LEVEL, false, cases))
}

/// Samples of several pieces. Whatever they draw, the output is the reference's.
pub fn sample_pieces(planner: &dyn Planner) -> Vec<Case> {
    let [narrow, .., wide] = forms(5001, PIECES);
    let mut cases = with_all_data([narrow.clone(), wide.clone()]);
    cases.extend([0, 300, 1200, 1300].map(|count| Case { count: Count::Gpu(count), ..narrow.clone() }));
    cases.push(Case { layout: Layout::tensor(&[3, 5001], 1).ragged(), ..wide });
    // Four samples of the first piece mark each of 65 shares, so about one share in 25 does not fit.
    for seed in 2..6 {
        let tuning = [PIECES, &[("oversampling", 128), ("sample_seed", seed)]].concat().leak();
        let [narrow, .., wide] = forms(18_001, tuning);
        cases.extend([narrow, wide]);
    }
    with_step(planner, SEVERAL_PIECES, true, cases)
}

/// Buckets that do not fit their workgroup.
pub fn sample_overflows(_: &dyn Planner) -> Vec<Case> {
    // Half of the buckets are just too long, and then all take several chunks.
    const FULL: Tuning = sampling!(("bucket_fill", 100), ("enough_buckets", 0));
    const OVERFULL: Tuning = sampling!(("bucket_fill", 500), ("enough_buckets", 0));
    let mut cases = with_all_data(forms(9001, CROWDED));
    for tuning in [FULL, OVERFULL] {
        let [_, pairs, _, wide, _] = forms(7680, tuning);
        for data in [Data::Uniform, Data::Few, Data::Reversed] {
            cases.extend([Case { data, ..pairs.clone() }, Case { data, ..wide.clone() }]);
        }
    }
    // A bucket has more runs than its workgroup takes at once.
    cases.extend([Data::Uniform, Data::Sorted].map(|data| Case { data, tuning: CROWDED, ..pairs(60_001) }));
    cases
}

/// Two levels, by good splitters and by poor ones.
pub fn sample_levels(planner: &dyn Planner) -> Vec<Case> {
    let mut cases = with_all_data(forms(9001, LEVELS));
    for data in [Data::Uniform, Data::Few, Data::Clusters, Data::Sorted] {
        cases.extend(forms(9001, CROWDED_LEVELS).map(|case| Case { data, ..case }));
    }
    with_step(planner, SECOND_LEVEL, true, cases)
}

/// Each key type, and each payload and order, through the merge of a bucket's chunks.
pub fn sample_options(_: &dyn Planner) -> Vec<Case> {
    let of = |key| Case { data: Data::Extremes, values: vec![4], ..array(key, 5001, CROWDED) };
    let ordered =
        |order: Order| Case { values: vec![], indices: true, order: order.clone(), ..of(order.key) };
    let mut cases = Vec::from(KEYS.map(of));
    cases.extend(payloads(&Case { data: Data::And(3), ..of(Key::I32) }));
    cases.extend([1, 6, 8, 16, 20].map(|size| Case { values: vec![size], ..of(Key::F32) }));
    for key in [Key::F32, Key::F64] {
        cases.extend([
            ordered(Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(key) }),
            ordered(Order { nans: Some(Place::First), ..Order::of(key) }),
            Case { values: vec![], ..ordered(Order { bits: Some(3..26), ..Order::of(key) }) },
            Case { indices: false, ..ordered(Order { floats: FloatOrder::Numpy, ..Order::of(key) }) },
            Case { stable: false, ..of(key) },
            Case { leave_keys: true, ..ordered(Order::of(key)) },
            Case { memory: Memory::Packed, outputs: true, ..of(key) },
            of(key).in_wgsl(Custom::KeyFunction),
        ]);
    }
    cases.push(Case { record: Some((12, 4)), leave_keys: true, ..ordered(Order::of(Key::F32)) });
    cases
}

/// Each kind of wide item, in two levels.
pub fn sample_wide_items(planner: &dyn Planner) -> Vec<Case> {
    let cases = wide::items(&wide::rows(Key::U64, 2, 8001, CROWDED_LEVELS));
    with_step(planner, SECOND_LEVEL, true, taking("sample sort, ", cases))
}

/// Rows and columns, with gaps, counts and lengths of their own, in one level and in two.
pub fn sample_lines(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (key, tuning) in [(Key::F32, SAMPLE), (Key::I64, LEVELS)] {
        let rows = Case { scratch: true, ..wide::rows(key, 3, 9001, tuning) };
        for count in [0, 1, 300, 6000] {
            cases.extend([
                Case {
                    line_count: Count::Gpu(count.min(2)),
                    count: Count::Cpu(count.max(1)),
                    ..rows.clone()
                },
                Case { line_count: Count::Cpu(count.min(2)), ..rows.clone() },
                Case {
                    count: Count::Gpu(count),
                    layout: Layout { row_gap: 7, ..rows.layout.clone() },
                    ..rows.clone()
                },
            ]);
        }
        cases.extend([
            Case { layout: Layout::tensor(&[7, 9001], 1).ragged(), ..rows.clone() },
            Case { layout: Layout::tensor(&[9001, 3], 0), ..rows.clone() },
            Case { tuning: [tuning, &[("workgroups", 3)]].concat().leak(), ..rows },
        ]);
    }
    cases
}

/// Long segments among short ones, in one level and in two. One may be the whole array.
pub fn sample_segments(planner: &dyn Planner) -> Vec<Case> {
    use Segments::{Exponential, Given, UpTo};
    // Their lengths are around those of a stretch, of a sole bucket and of two tiles.
    const ENDS: Segments = Given(&[2, 258, 515, 899, 1284, 1284, 1796, 2309, 2310, 8000]);
    let of = |segments, case: &Case| Case { layout: Layout::segmented(9001, segments), ..case.clone() };
    let mut cases = Vec::new();
    for tuning in [SAMPLE, PIECES, CROWDED, LEVELS] {
        let all @ [argsort, pairs, _, wide, _] = &forms(9001, tuning);
        let lengths = [ENDS, Given(&[0, 9001]), UpTo(600), Exponential(1500)];
        let mut own: Vec<_> =
            lengths.iter().flat_map(|&lengths| all.iter().map(move |case| of(lengths, case))).collect();
        own.extend(with_all_data([of(Exponential(700), argsort), of(Exponential(700), wide)]));
        own.extend([
            of(UpTo(100), pairs),
            of(Given(&[0, 9001, 0, 9001, 0, 9001, 0, 9001]), pairs),
            Case { indices: true, outputs: true, ..of(ENDS, pairs) },
            Case { count: Count::Gpu(5000), line_count: Count::Cpu(9), ..of(ENDS, pairs) },
            Case { layout: Layout::segmented(9001, UpTo(900)).ragged(), ..argsort.clone() },
            Case { tuning: [tuning, &[("workgroups", 3)]].concat().leak(), ..of(ENDS, argsort) },
        ]);
        cases.extend(with_step(planner, SECOND_LEVEL, tuning == LEVELS, own));
    }
    let mixed = Case { layout: Layout::segmented(9001, UpTo(900)).ragged(), ..array(Key::U64, 9001, SAMPLE) };
    cases.extend(wide::items_of_lines(&mixed));
    // Ranges with whole blocks of tiles and of buckets, after one that has a few.
    let blocks = Layout::segmented(60_001, Given(&[0, 1000, 30_000, 60_001]));
    cases.push(Case { layout: blocks, tuning: PIECES, ..pairs(1) });
    // With a GPU's own numbers.
    let long = Case { indices: true, ..array(Key::F32, 1, &[SHORTCUTS, SEED]) };
    cases.push(Case { layout: Layout::segmented(200_001, Exponential(15_000)), ..long });
    taking("sample sort of long ones", cases)
}

/// At each subgroup width, and with the largest workgroups that each size of memory holds.
pub fn sample_shapes(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for width in [32, 64, 128] {
        let tuning = [PIECES, &[("emulated_width", width), ("bucket_fill", 100), ("enough_buckets", 0)]];
        cases.push(Case { tuning: tuning.concat().leak(), ..pairs(5001) });
    }
    for kib in [16, 32, 48] {
        let largest = [
            ("bucket_slots", 12_288),
            ("bucket_items", 18),
            ("partition_slots", 12_288),
            ("partition_items", 12),
        ];
        let tuning =
            [&[BY_SAMPLE, SEED, ("most_kib", kib), ("enough_buckets", 0), ("oversampling", 4)][..], &largest];
        let [_, pairs, _, wide, _] = forms(60_001, tuning.concat().leak());
        cases.extend([pairs, wide]);
    }
    // With a GPU's own numbers, and more tiles than workgroups.
    let long = array(Key::F64, 200_001, &[BY_SAMPLE, SEED, ("workgroups", 20)]);
    cases.extend([Data::Normal, Data::Masked].map(|data| Case { data, values: vec![16], ..long.clone() }));
    cases
}

/// A top-k that is too large for a selection. Its outputs end within a bucket, which may also overflow.
pub fn sample_tops(planner: &dyn Planner) -> Vec<Case> {
    const OVERFULL: Tuning = sampling!(("bucket_fill", 500), ("enough_buckets", 0));
    let mut cases = Vec::new();
    for (tuning, top) in [(SAMPLE, 1000), (CROWDED, 700), (OVERFULL, 900), (OVERFULL, 2999)] {
        for case in forms(1, tuning) {
            let rows = Case { layout: Layout::tensor(&[5, 3001], 1), top: Some(top), ..case };
            cases
                .extend([Data::Uniform, Data::Few, Data::Reversed].map(|data| Case { data, ..rows.clone() }));
        }
    }
    let rows = top(900, 3, 3001, OVERFULL);
    let columns = Case { layout: Layout::tensor(&[2, 3001, 3], 1), ..rows.clone() };
    let segments = Case { layout: Layout::segmented(9001, Segments::UpTo(2000)), ..rows.clone() };
    cases.extend(
        KEYS.map(|key| Case { order: Order { floats: FloatOrder::Numpy, ..Order::of(key) }, ..rows.clone() }),
    );
    cases.extend([0, 899, 901, 2000].map(|count| Case { count: Count::Gpu(count), ..rows.clone() }));
    cases.extend([
        Case { layout: rows.layout.clone().ragged(), ..rows.clone() },
        Case { leave_keys: true, scratch: true, ..rows.clone() },
        Case { order: Order::of(Key::F64), values: vec![12], indices: false, ..rows },
        Case { order: Order::of(Key::F16), ..columns.clone() },
        Case { values: vec![4], indices: false, scratch: true, ..columns.clone() },
        columns,
        Case { order: Order::of(Key::F64), top: Some(50), ..segments.clone() },
        Case { values: vec![4], indices: false, top: Some(300), count: Count::Gpu(7000), ..segments.clone() },
        segments,
    ]);
    with_step(planner, "extract", false, taking("sample sort", cases))
}
