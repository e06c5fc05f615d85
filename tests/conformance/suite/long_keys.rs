//! Keys of several words that take one sort, and whose later words are read where the first two tie.

use super::tables::{nullable, string};
use super::*;

fn by(mut orders: Vec<Order>, lines: &Case) -> Case {
    let then_by = orders.split_off(1).into_iter().map(|order| (order, None)).collect();
    Case { order: orders.remove(0), then_by, ..lines.clone() }
}

fn array(len: usize, tuning: Tuning) -> Case {
    Case { tuning, indices: true, scratch: true, data: Data::Few, ..Case::new(Key::U32, len) }
}

pub(super) fn long_key(len: usize, tuning: Tuning) -> Case {
    by(vec![nullable(Key::I64, Place::Last, 5), string(9)], &array(len, tuning)).taking("by a long key")
}

/// Ties that end at every word, in buckets that fit and that overflow, by samples of one piece and of several.
pub fn long_key_ties(_: &dyn Planner) -> Vec<Case> {
    // A string takes a letter from every two bits, the lowest first.
    let shared_starts =
        [0xff_0000_0000, 0xffff_ffff_0000_0003, 0x0300_00c0_0003_0000, 3 << 62].map(Data::Bits);
    let mut cases = Vec::new();
    for lines in [array(9001, CROWDED), array(9001, LEVELS), array(5001, PIECES)] {
        let strings = by(vec![string(39)], &lines);
        cases.extend(wide::all_data().chain(shared_starts).map(|data| Case { data, ..strings.clone() }));
    }
    // Only the null's bit follows these prefixes.
    for (key, place, tuning) in [(Key::U32, Place::First, CROWDED), (Key::I64, Place::Last, LEVELS)] {
        let nulls = by(vec![nullable(key, place, 0)], &array(9001, tuning));
        cases.extend(wide::all_data().map(|data| Case { data, ..nulls.clone() }));
    }
    let numbers = by(vec![nullable(Key::I64, Place::Last, 5), Order::of(Key::F64)], &array(5001, SAMPLE));
    cases.extend(wide::all_data().map(|data| Case { data, ..numbers.clone() }));
    cases.extend(
        around([1, 256, 384]).map(|count| Case { count: Count::Gpu(count as u32), ..numbers.clone() }),
    );
    taking("by a long key", cases)
}

/// Rows and segments that one workgroup sorts, alone and in stretches, and long segments beside them.
pub fn long_key_lines(_: &dyn Planner) -> Vec<Case> {
    const STRETCHES: Tuning = &[SHORTCUTS, ("small_sort", 0)];
    let lines = |layout, tuning| Case { layout, ..array(1, tuning) };
    let segments = Layout::segmented(9001, Segments::PowerLaw(5000));
    let mut cases = Vec::new();
    for lines in [
        Case { count: Count::Gpu(900), ..lines(Layout::tensor(&[5, 1000], 1), &[BY_COUNTING]) },
        lines(Layout::tensor(&[700, 37], 1), STRETCHES),
        lines(segments.clone(), SAMPLE),
        lines(segments.ragged(), SAMPLE),
    ] {
        let strings = by(vec![string(19)], &lines);
        let data = [Data::Uniform, Data::Few, Data::And(4), Data::Bits(0x3f_0000_0000), Data::Constant];
        cases.extend(data.map(|data| Case { data, ..strings.clone() }));
    }
    let nulls =
        by(vec![nullable(Key::I32, Place::Last, 3)], &Case { data: Data::Extremes, ..cases[0].clone() });
    let with_gaps = Layout { row_gap: 3, ..Layout::tensor(&[5, 1000], 1) };
    cases.extend([Case { layout: with_gaps, top: Some(500), ..nulls.clone() }, nulls]);
    taking("by a long key", cases)
}

/// Each kind of field, and each way in which the items lie.
pub fn long_key_fields(_: &dyn Planner) -> Vec<Case> {
    let lines = Case { data: Data::Extremes, ..array(3001, SAMPLE) };
    let falling = |order| Order { descending: true, ..order };
    let in_bits = |key, bits| Order { bits: Some(bits), ..Order::of(key) };
    let numpy = Order { floats: FloatOrder::Numpy, ..Order::of(Key::F64) };
    let nans_first = Order { nans: Some(Place::First), ..Order::of(Key::F16) };
    let text = Order { nulls: Some((Place::First, 37)), ..string(12) };
    let nulls = by(vec![nullable(Key::F32, Place::Last, 0)], &lines);
    let in_records = vec![(Order::of(Key::I64), Some(13)), (string(5), Some(2))];
    let rows = Layout { row_gap: 3, ..Layout::tensor(&[3, 2001], 1) };
    let cases = vec![
        by(vec![falling(numpy), nans_first, falling(Order::of(Key::I8))], &lines),
        by(vec![in_bits(Key::I64, 28..37), in_bits(Key::U32, 5..5), falling(text)], &lines),
        Case { then_by: in_records, record: Some((21, 9)), memory: Memory::Packed, ..nulls.clone() },
        by(vec![nullable(Key::U64, Place::First, 1), Order::of(Key::U8)], &lines)
            .in_wgsl(Custom::KeyFunction),
        Case { layout: rows.clone().ragged(), values: vec![3], ..nulls.clone() },
        Case { layout: rows, dense_outputs: true, count: Count::Cpu(1999), ..nulls.clone() },
        Case { runs: Some(3001), leave_keys: true, ..nulls.clone() },
        by(
            vec![Order::of(Key::U32), in_bits(Key::U8, 0..1), in_bits(Key::I16, 15..16)],
            &Case { values: vec![5], ..lines.clone() },
        ),
        Case { values: vec![5], ..by(vec![Order::of(Key::F64)], &lines) },
        Case { top: Some(2000), ..nulls },
    ];
    taking("by a long key", cases)
}
