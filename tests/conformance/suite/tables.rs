//! Tensors and tables as they come: NaNs, nulls, strings, and lines that are ragged or change in number.

use super::*;

const PLACES: [Place; 2] = [Place::First, Place::Last];

pub(super) fn nullable(key: Key, place: Place, first_bit: usize) -> Order {
    Order { nulls: Some((place, first_bit)), ..Order::of(key) }
}

pub(super) fn string(width: usize) -> Order {
    Order { string_width: Some(width), ..Order::of(Key::U8) }
}

fn ordered(order: Order, len: usize) -> Case {
    Case { order, indices: true, data: Data::And(2), tuning: &[SMALL_TILE], ..Case::new(Key::U32, len) }
}

/// Each way in which items travel: directly, packed, on addresses, and as a top.
fn ways_to_move(case: &Case) -> [Case; 7] {
    let with = |key| Case { order: Order::of(key), ..case.clone() };
    [
        Case { values: vec![4], ..with(Key::F32) },
        Case { outputs: true, ..with(Key::U16) },
        Case { indices: false, data: Data::Uniform, ..with(Key::I64) },
        Case { values: vec![3], ..with(Key::F64) },
        Case { top: Some(37), ..with(Key::F32) },
        Case { order: nullable(Key::U8, Place::Last, 3), top: Some(300), ..case.clone() },
        with(Key::U32).in_wgsl(Custom::Comparison),
    ]
}

/// The first way meets each algorithm. The others build on it, and take the one that is chosen.
fn in_each_way(planner: &dyn Planner, cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    let each = |case| {
        let [direct, others @ ..] = ways_to_move(&case);
        with_each_algorithm(planner, [direct]).into_iter().chain(others)
    };
    in_any_memory(cases.into_iter().flat_map(each))
}

pub fn nans(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for key in [Key::F8E4M3, Key::F8E5M2, Key::F16, Key::Bf16, Key::F32, Key::F64] {
        for (nth, (place, descending)) in
            PLACES.into_iter().flat_map(|place| [(place, false), (place, true)]).enumerate()
        {
            let floats = [FloatOrder::Total, FloatOrder::Numpy][nth % 3 % 2];
            let order = Order { nans: Some(place), descending, floats, ..Order::of(key) };
            let case = |len| Case { data: Data::Extremes, ..ordered(order.clone(), len) };
            cases.extend([case(200), case(2001), Case { top: Some(900), ..case(2001) }]);
        }
    }
    // Through the kernels that make keys from their ordinals where they can.
    let order = Order { nans: Some(Place::First), ..Order::of(Key::F32) };
    cases.extend([(200, &[BY_COUNTING][..]), (9001, &ONESWEEP)].map(|(len, tuning)| Case {
        indices: false,
        tuning,
        data: Data::Uniform,
        ..ordered(order.clone(), len)
    }));
    cases.push(Case { top: Some(40), tuning: &[], data: Data::Extremes, ..ordered(order, 21_001) });
    cases
}

pub fn nulls(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (nth, key) in [Key::Bool, Key::I16, Key::F32, Key::I64].into_iter().enumerate() {
        for (place, first_bit) in PLACES.into_iter().zip([0, 37 + nth]) {
            let order = Order { descending: nth % 2 == 1, ..nullable(key, place, first_bit) };
            let case = Case { data: Data::Uniform, ..ordered(order, 0) };
            cases.extend(
                layouts(&case).zip(0..).map(|(case, turn)| Case { outputs: (turn + nth) % 2 == 0, ..case }),
            );
            let layout = Layout::tensor(&[1501], 0);
            cases.extend([
                Case { top: Some(500), layout: layout.clone(), ..case.clone() },
                Case { runs: Some(900), layout, ..case },
            ]);
        }
    }
    // A later key must decide among nulls, whatever lies under them.
    let then_by = vec![(nullable(Key::U8, Place::First, 5), None), (Order::of(Key::U16), None)];
    let case = Case { then_by, ..ordered(nullable(Key::U32, Place::Last, 0), 3001) };
    cases.extend([
        Case { leave_keys: true, ..case.clone() },
        case.clone().in_wgsl(Custom::KeyFunction),
        case,
    ]);
    in_any_memory(cases)
}

pub fn strings(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (nth, width) in [1, 2, 3, 4, 5, 8, 11, 40].into_iter().enumerate() {
        let case =
            Case { data: Data::And(4), ..ordered(Order { descending: nth % 2 == 1, ..string(width) }, 1501) };
        let in_records = Case { record: Some((width + 6, 1 + nth % 4)), ..case.clone() };
        cases.extend([Case { top: Some(300), ..case.clone() }, Case { runs: Some(700), ..case }, in_records]);
    }
    let then_by = vec![(Order { nulls: Some((Place::Last, 9)), ..string(6) }, None)];
    cases.extend(layouts(&Case { then_by, ..ordered(string(3), 0) }));
    in_any_memory(cases)
}

/// Keys that share a word, fill it, or just overflow it.
pub fn packed_keys(planner: &dyn Planner) -> Vec<Case> {
    let falling = |key| Order { descending: true, ..Order::of(key) };
    let in_bits = |key, bits| Order { bits: Some(bits), ..Order::of(key) };
    let lists = [
        (
            vec![Order::of(Key::Bool), falling(Key::U8), Order::of(Key::I8), falling(Key::F8E4M3)],
            "on addresses",
        ),
        (vec![falling(Key::F16), Order::of(Key::I16), Order::of(Key::U8)], "by 2 words"),
        (vec![in_bits(Key::I64, 28..37), in_bits(Key::U32, 5..5), in_bits(Key::F32, 9..32)], "on addresses"),
        (vec![string(5), nullable(Key::I16, Place::First, 1)], "by 2 words"),
    ];
    let mut cases = Vec::new();
    for (mut orders, strategy) in lists {
        let then_by = orders.split_off(1).into_iter().map(|order| (order, None)).collect();
        let case = Case { then_by, tuning: &[SMALL_TILE, BY_RADIX], ..ordered(orders.remove(0), 3001) }
            .taking(strategy);
        let is_packed = planner
            .strategy(&case)
            .is_some_and(|taken| taken.contains("words") == strategy.contains("words"));
        assert!(is_packed, "{case:?}");
        cases.extend([
            Case { top: Some(700), ..case.clone() },
            Case { runs: Some(3001), ..case.clone() },
            case,
        ]);
    }
    // A function's key of two words.
    for key in [Key::U64, Key::I64, Key::F64] {
        let case = Case { data: Data::Extremes, ..ordered(falling(key), 1501) }.in_wgsl(Custom::KeyFunction);
        cases.extend([
            Case { top: Some(300), ..case.clone() },
            Case { runs: Some(20), ..case.clone() },
            case,
        ]);
    }
    cases
}

/// Narrow integers that travel as one word: of each size and direction, through each algorithm, and out again.
pub fn joined_keys(planner: &dyn Planner) -> Vec<Case> {
    use Key::{Bool, I8, I16, U8, U16};
    let by = |keys: &[Key], turn: usize, case: Case| {
        let order = |(nth, &key)| Order { descending: (turn >> nth) % 2 == 1, ..Order::of(key) };
        let mut orders = keys.iter().enumerate().map(order);
        Case { order: orders.next().unwrap(), then_by: orders.map(|order| (order, None)).collect(), ..case }
    };
    let lists: [&[Key]; 5] = [&[Bool, U8, I8, U8], &[I16, U16], &[U8, I8, I16], &[I8, U8], &[U16, I8]];
    let array = |tuning, len| Case { tuning, data: Data::Uniform, ..pairs(len) };
    let rows = |tuning, length| Case { layout: Layout::tensor(&[2, length], 1), ..array(tuning, 1) };
    let lines = layouts(&pairs(1)).chain([
        array(&ONESWEEP, 9001),
        rows(SAMPLE, 3001),
        rows(&[BY_COUNTING], 700),
        laid_out_small(Layout::tensor(&[9, 301], 1).ragged()),
        laid_out_small(Layout::segmented(2001, Segments::UpTo(700)).ragged()),
    ]);
    let mut cases = Vec::new();
    for (line, case) in lines.enumerate() {
        let with_keys =
            |(nth, keys)| by(keys, 3 * line + nth, Case { outputs: (line + nth) % 2 == 0, ..case.clone() });
        cases.extend(lists.into_iter().enumerate().map(with_keys));
    }
    let long = by(lists[2], 6, Case { tuning: &[SMALL_TILE], ..pairs(1501) });
    cases.extend(payloads(&long).chain(with_each_algorithm(planner, [long.clone()])));
    for leave_keys in [false, true] {
        let case = Case { leave_keys, ..long.clone() };
        cases.extend([Case { runs: Some(1501), ..case.clone() }, Case { key_table: Some(200), ..case }]);
    }
    in_any_memory(taking("by all keys at once", cases))
}

fn laid_out_small(layout: Layout) -> Case {
    Case { tuning: &[SMALL_TILE], ..laid_out(layout) }
}

pub fn row_lengths(planner: &dyn Planner) -> Vec<Case> {
    let rows =
        |shape: &[usize], row_gap| laid_out_small(Layout { row_gap, ..Layout::tensor(shape, -1) }.ragged());
    let cases = [
        rows(&[5, 30, 11], 0),
        Case { count: Count::Gpu(150), ..rows(&[40, 201], 3) },
        rows(&[1301], 0),
        Case { count: Count::Cpu(4500), line_count: Count::Gpu(11), ..rows(&[12, 5001], 1) },
    ];
    in_each_way(planner, cases)
}

/// Rows of their own lengths take the algorithms of fixed ones.
pub fn long_ragged_rows(_: &dyn Planner) -> Vec<Case> {
    let ways = [
        (Key::F32, 3001, SAMPLE, "sample sort"),
        (Key::F64, 1000, &[BY_COUNTING], "counting sort, on both"),
        (Key::F64, 3001, SAMPLE, "sample sort, on both"),
        (Key::F64, 9001, LEVELS, "sample sort, on both"),
    ];
    let mut cases = Vec::new();
    for (key, length, tuning, strategy) in ways {
        // Each length has other lengths drawn.
        let rows = |shorter: usize, row_gap| Case {
            layout: Layout { row_gap, ..Layout::tensor(&[11, length - shorter], 1) }.ragged(),
            scratch: true,
            ..wide::rows(key, 1, 1, tuning).taking(strategy)
        };
        cases.extend([
            rows(0, 0),
            Case { data: Data::Uniform, outputs: true, ..rows(1, 5) },
            Case { data: Data::Few, line_count: Count::Gpu(7), ..rows(2, 0) },
            Case { data: Data::Constant, count: Count::Cpu(length as u32 * 2 / 3), ..rows(3, 0) },
            Case { count: Count::Gpu(0), ..rows(4, 0) },
        ]);
    }
    // A lone row's length is its count.
    let alone = |len| Case { tuning: &ONESWEEP, layout: Layout::tensor(&[1, len], 1).ragged(), ..pairs(1) };
    cases.extend(taking("Onesweep", (9001..9005).map(alone)));
    cases
}

/// Counts that leave a long sort one tile, or two.
pub fn small_counts(_: &dyn Planner) -> Vec<Case> {
    const RADIX: Tuning = &[BY_RADIX, SHORTCUTS, SMALL_TILE];
    let items = |key, tuning| wide::rows(key, 3, 8001, tuning);
    let mut cases = Vec::new();
    for case in [
        Case { values: vec![4], ..items(Key::F32, SAMPLE) },
        Case { outputs: true, ..items(Key::U32, RADIX) },
        items(Key::F64, LEVELS),
        Case { values: vec![8], indices: false, ..items(Key::U16, LEVELS) },
        Case { layout: Layout::tensor(&[9, 8001], 1).ragged(), ..items(Key::F64, LEVELS) },
        Case { values: vec![3], ..items(Key::I64, SAMPLE) },
    ] {
        let counts =
            [0, 1, 200, 256, 257, 513].into_iter().flat_map(|count| [Count::Gpu(count), Count::Cpu(count)]);
        cases.extend(counts.map(|count| Case { count, scratch: true, ..case.clone() }));
    }
    cases
}

pub fn ranges(planner: &dyn Planner) -> Vec<Case> {
    let ranges = |len, segments| laid_out_small(Layout::segmented(len, segments).ragged());
    let mut cases = in_each_way(
        planner,
        [
            ranges(3001, Segments::UpTo(9)),
            Case { count: Count::Gpu(8000), line_count: Count::Cpu(17), ..ranges(9001, Segments::UpTo(900)) },
        ],
    );
    // None; ones that touch; past the end; an empty one within another; and three ways to overlap.
    let given: [&[u32]; 7] = [
        &[],
        &[700, 2000, 0, 700],
        &[1900, u32::MAX, 5000, 6000, 3, 9],
        &[0, 2000, 7, 7, 900, 8],
        &[0, 701, 700, 900],
        &[5, 9, 5, 9],
        &[1000, 1002, 0, 2000],
    ];
    for case in given.map(|given| ranges(2000, Segments::Given(given))) {
        cases.extend([Case { values: vec![2], ..case.clone() }, Case { top: Some(5), ..case.clone() }, case]);
    }
    // So many that their own sort is a long one, by each method that it can take.
    cases.extend(
        [&[SHORTCUTS, SMALL_TILE][..], &[SHORTCUTS], &[]]
            .map(|tuning| Case { tuning, ..ranges(70_001, Segments::UpTo(7)) }),
    );
    cases
}

pub fn line_counts(planner: &dyn Planner) -> Vec<Case> {
    let counted = |line_count, layout| Case { line_count, ..laid_out_small(layout) };
    let mut cases = in_each_way(
        planner,
        [
            counted(Count::Cpu(77), Layout::tensor(&[10, 10, 21], 2)),
            Case { count: Count::Gpu(700), ..counted(Count::Gpu(3), Layout::tensor(&[5, 1501], 1)) },
            counted(Count::Gpu(9), Layout::segmented(9001, Segments::UpTo(900))),
        ],
    );
    for lines in [0, 1, u32::MAX] {
        let layouts = [Layout::tensor(&[3001], 0), Layout::segmented(3001, Segments::UpTo(900))];
        let each = layouts.map(|layout| counted(Count::Gpu(lines), layout));
        cases.extend(each.into_iter().flat_map(|case| [Case { values: vec![8], ..case.clone() }, case]));
    }
    // So many that several workgroups look for the last one's end.
    let many = Layout::segmented(20_001, Segments::UpTo(3));
    for (lines, layout) in [(4096, many.clone()), (9000, many.clone()), (9000, many.ragged())] {
        cases.push(counted(Count::Gpu(lines), layout));
    }
    cases.push(counted(Count::Cpu(9000), Layout::tensor(&[9999, 3], 1).ragged()));
    // The offsets past the count fall.
    cases.push(counted(Count::Gpu(2), Layout::segmented(3001, Segments::Given(&[0, 900, 2000, 5, 3000]))));
    for lines in [0, 2] {
        let rows = |tuning, length| Case {
            tuning,
            data: Data::Uniform,
            ..counted(Count::Gpu(lines), Layout::tensor(&[3, length], 1))
        };
        cases.extend([
            rows(&[BY_COUNTING], 700).taking("counting sort"),
            rows(SAMPLE, 3001).taking("sample sort"),
            Case { top: Some(20), ..rows(SMALL_PIECES, 21_001) }.taking("thresholds"),
            Case { top: Some(40), ..rows(FILTER, 21_001) }.taking("filter"),
        ]);
    }
    cases
}

pub fn dense_outputs(_: &dyn Planner) -> Vec<Case> {
    let pitched = |shape: &[usize], axis, row_gap| Layout { row_gap, ..Layout::tensor(shape, axis) };
    let layouts = [
        pitched(&[7, 33], 1, 500),
        pitched(&[3, 1501], 1, 1),
        pitched(&[2, 401, 3], 1, 2),
        pitched(&[9, 50], 1, 0),
    ];
    let mut cases = Vec::new();
    for layout in layouts.into_iter().chain([pitched(&[9, 300], 1, 7).ragged()]) {
        let case = Case { dense_outputs: true, ..laid_out_small(layout) };
        cases.extend(ways_to_move(&case));
        cases.push(Case { leave_keys: true, count: Count::Gpu(30), ..case });
    }
    in_any_memory(cases)
}

/// Each kernel that only these options take, and each form that they give another.
pub fn each_table_kernel() -> Vec<Case> {
    let rows = Layout { row_gap: 5, ..Layout::tensor(&[4, 1301], 1) }.ragged();
    let then_by = vec![(string(3), None)];
    let bytes = vec![(Order::of(Key::I8), None); 3];
    vec![
        Case { then_by: bytes, ..ordered(Order::of(Key::Bool), 200) },
        Case { dense_outputs: true, line_count: Count::Gpu(3), ..laid_out_small(rows) },
        laid_out_small(Layout::segmented(500, Segments::UpTo(9)).ragged()),
        Case { then_by, indices: false, ..ordered(nullable(Key::I8, Place::Last, 11), 200) },
    ]
}
