//! 64-bit keys and values of several words, which go through the kernels whole.

use super::*;

/// What `Data::ALL` lacks: ids, a tile above a depth, high words that differ by one bit, clusters and gaps.
pub(super) fn all_data() -> impl Iterator<Item = Data> {
    let further = [0xfff, 0x1f_007f_ffff, 0x1_0000_00ff, 0xffff_0000_0000_0001].map(Data::Bits);
    Data::ALL.into_iter().map(|(_, data)| data).chain(further).chain([Data::Clusters, Data::Scales])
}

pub(super) fn rows(key: Key, rows: usize, length: usize, tuning: Tuning) -> Case {
    let argsort = laid_out(Layout::tensor(&[rows, length], 1));
    Case { order: Order::of(key), data: Data::Clusters, tuning, ..argsort }
}

/// Each kind of item, on these lines.
pub(super) fn items(case: &Case) -> Vec<Case> {
    let of = |key, values: &[usize], indices| Case {
        order: Order::of(key),
        values: values.into(),
        indices,
        ..case.clone()
    };
    let in_record = |case, size, offset| Case { record: Some((size, offset)), ..case };
    let left = |case| Case { leave_keys: true, ..case };
    let alone = |one| Case { layout: Layout::tensor(&case.layout.shape[1..], 0), ..left(one) };
    let ordered = |order| Case { order, ..of(Key::I64, &[4], false) };
    let numpy = Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(Key::F64) };
    let bits = |bits| ordered(Order { bits: Some(bits), descending: true, ..Order::of(Key::I64) });
    let cases = [
        of(Key::F64, &[], false),
        of(Key::U64, &[4], true),
        of(Key::I64, &[8], false),
        of(Key::F32, &[12], false),
        Case { key_table: Some(5000), data: Data::Bits(0xfff), ..alone(of(Key::U32, &[12], false)) },
        Case { runs: Some(20_000), ..alone(of(Key::U64, &[], true)) },
        in_record(of(Key::I32, &[], false), 12, 8),
        left(in_record(of(Key::F64, &[], true), 28, 12)),
        Case { data: Data::Extremes, ..ordered(numpy) },
        of(Key::U8, &[12], false),
        bits(0..45),
        bits(5..21),
        bits(40..64),
        bits(7..7),
    ];
    let with_outputs = |case: &Case| Case { outputs: true, ..case.clone() };
    cases.iter().skip(2).step_by(2).map(with_outputs).chain(cases.clone()).collect()
}

/// The same, without those that need one array.
pub(super) fn items_of_lines(case: &Case) -> impl Iterator<Item = Case> + use<> {
    items(case).into_iter().filter(|case| case.key_table.is_none() && case.runs.is_none())
}

/// Lines that one workgroup sorts.
pub fn wide_rows(_: &dyn Planner) -> Vec<Case> {
    let of = |key, length| rows(key, 5, length, &[BY_COUNTING]);
    let mut cases = items(&of(Key::U64, 1000));
    for (data, key) in all_data().flat_map(|data| [Key::U64, Key::I64, Key::F64].map(|key| (data, key))) {
        cases.extend([Case { data, ..of(key, 1024) }, Case { data, indices: false, ..of(key, 101) }]);
    }
    let long_values = Case { values: vec![8], indices: false, ..of(Key::I64, 1000) };
    cases.extend([0, 1, 700].map(|count| Case { count: Count::Gpu(count), ..long_values.clone() }));
    cases.extend(items_of_lines(&of(Key::U64, 1000)).map(|case| Case { top: Some(300), ..case }));
    taking("counting sort, ", cases)
}

/// Two keys that travel as the halves of one: of each type and direction, in arrays and in records.
pub fn two_keys(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for lines in [rows(Key::U32, 5, 1000, &[BY_COUNTING]), rows(Key::U32, 2, 8001, LEVELS)] {
        let by = |order, second, field| Case {
            order,
            then_by: vec![(second, field)],
            data: Data::Extremes,
            ..lines.clone()
        };
        for (first, second) in
            KEYS[..3].iter().flat_map(|&first| KEYS[..3].iter().map(move |&second| (first, second)))
        {
            let directed = |key, descending| Order { descending, ..Order::of(key) };
            cases.extend(
                [true, false].map(|falls| by(directed(first, falls), directed(second, !falls), None)),
            );
        }
        let [depth, tile] = [Key::F32, Key::U32].map(Order::of);
        let numpy = Order { floats: FloatOrder::Numpy, ..depth.clone() };
        cases.extend([
            by(numpy, Order { bits: Some(3..30), ..tile.clone() }, None),
            Case { leave_keys: true, ..by(tile.clone(), depth.clone(), None) },
            Case {
                indices: false,
                values: vec![8],
                outputs: true,
                ..by(Order::of(Key::U16), depth.clone(), None)
            },
            by(tile.clone(), Order::of(Key::F16), None),
            Case { leave_keys: true, record: Some((12, 8)), ..by(tile, depth, Some(0)) },
        ]);
    }
    let left =
        Case { leave_keys: true, runs: Some(9000), data: Data::And(5), ..rows(Key::U32, 1, 8001, LEVELS) };
    cases.push(Case {
        then_by: vec![(Order::of(Key::I8), None)],
        layout: Layout::tensor(&[8001], 0),
        ..left
    });
    taking("by both keys at once", cases)
}
