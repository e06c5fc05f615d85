//! The steps around a sort.

use super::*;

/// Tiles of 96 numbers and chunks of 1,024 marks, in so few blocks that each has several.
const SMALL_BLOCKS: Tuning = &[
    ("sum_threads", 32),
    ("sum_items", 3),
    ("sum_blocks", 41),
    ("run_threads", 32),
    ("run_items", 3),
    ("run_blocks", 70),
    ("mark_threads", 32),
    ("mark_items", 32),
    ("mark_blocks", 5),
    TWO_PASSES,
    SMALL_TILE,
];
pub const TWO_PASSES: (&str, u32) = ("one_pass_above", u32::MAX);
/// For every sum that can be.
pub const ONE_PASS: [(&str, u32); 2] = [("shortcuts", 1), ("one_pass_above", 0)];
const NUMBERS: [Key; 5] = [Key::U32, Key::I32, Key::F32, Key::U64, Key::I64];

/// Uniform integers overflow at once.
fn summing(operation: Operation, key: Key, layout: Layout) -> Case {
    let seed = layout.extent() as u64;
    Case { operation, layout, seed, tuning: SMALL_BLOCKS, ..Case::new(key, 0) }
}

/// A scan that looks back over several windows of spans, if it has `STALLS` with some that never publish.
fn in_one_pass<const STALLS: u32>(operation: Operation, key: Key, len: usize) -> Case {
    let tuning = const {
        &[
            ONE_PASS[0],
            ONE_PASS[1],
            ("sum_threads", 32),
            ("sum_items", 3),
            ("one_pass_rounds", 3),
            ("patience", 2),
            ("stalled_tiles", STALLS),
        ]
    };
    Case { outputs: true, totals: true, tuning, ..summing(operation, key, Layout::tensor(&[len], 0)) }
}

fn by_key(operation: Operation, key: Key, by: Key, len: usize) -> Case {
    let case = summing(operation, key, Layout::tensor(&[len], 0));
    Case { then_by: vec![(Order::of(by), None)], runs: Some(len), ..case }
}

/// About half survive.
fn compacting(len: usize) -> Case {
    Case { operation: Operation::Compact, values: vec![4], tuning: SMALL_BLOCKS, ..Case::new(Key::Bool, len) }
}

fn with_runs(key: Key, len: usize) -> Case {
    let data = Data::Bits(0x8000_0100_8000_0137);
    Case { runs: Some(len), data, tuning: SMALL_BLOCKS, ..Case::new(key, len) }
}

/// Some keys lie past the bound.
fn with_table(key: Key, len: usize) -> Case {
    Case { key_table: Some(200), runs: None, data: Data::Bits(0x1db), ..with_runs(key, len) }
}

/// Lines that are short, long, empty, uneven and wrong, each with its count and its count of lines.
fn lines_to_sum() -> Vec<(Layout, Count, Count)> {
    use Segments::{Given, PowerLaw, UpTo};
    let rows = |rows, length, row_gap| Layout { row_gap, ..Layout::tensor(&[rows, length], 1) };
    let array = |len| Layout::tensor(&[len], 0);
    let mut layouts = Vec::from([0, 1, 31, 95, 96, 97, 3935, 3936, 3937, 20_001].map(array));
    layouts.extend([rows(0, 5, 0), rows(300, 0, 0), rows(5000, 1, 0), rows(700, 7, 0), rows(97, 95, 0)]);
    layouts.extend([rows(130, 96, 0), rows(3, 4001, 0), rows(1, 500, 9), rows(90, 33, 2)]);
    let empty_runs = [vec![0; 3000], vec![700; 3000], vec![701, 1500], vec![9000; 500]].concat().leak();
    let falls_late = (0..9000).map(|nth| if nth == 8500 { 3 } else { nth }).collect::<Vec<_>>().leak();
    layouts.extend(
        [UpTo(1), UpTo(3), UpTo(200), PowerLaw(9000)].map(|segments| Layout::segmented(12_001, segments)),
    );
    let given: [&[u32]; 8] = [
        &[4],
        &[7, 7],
        &[5, 9000],
        &[0, 96, 192, 193, u32::MAX],
        &[9000, 50],
        &[0, 8000, 20, 9000],
        empty_runs,
        falls_late,
    ];
    layouts.extend(given.map(|offsets| Layout::segmented(9001, Given(offsets))));
    layouts.push(Layout::segmented(0, Given(&[0, 0, 5])));

    let mut lines: Vec<_> = layouts.into_iter().map(|layout| (layout, Count::Fixed, Count::Fixed)).collect();
    for count in [Count::Gpu(0), Count::Cpu(1), Count::Gpu(650), Count::Cpu(7000), Count::Gpu(u32::MAX)] {
        let layouts = [array(9001), rows(9, 701, 0), Layout::segmented(9001, UpTo(90))];
        lines.extend(layouts.map(|layout| (layout, count, Count::Fixed)));
    }
    // The offsets past the count of segments fall.
    let segments = Layout::segmented(9001, Given(falls_late));
    lines.extend([0, 1, 8499, u32::MAX].map(|count| (segments.clone(), Count::Fixed, Count::Gpu(count))));
    lines.extend([0, 1, 77].map(|count| (rows(90, 33, 2), Count::Fixed, Count::Cpu(count))));
    lines.push((Layout::segmented(9001, UpTo(90)), Count::Gpu(8000), Count::Gpu(u32::MAX)));
    lines
}

/// Takes turns with how the buffers lie.
pub(super) fn in_any_memory(cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    let memory = |nth| if nth % 7 == 3 { Memory::Packed } else { Memory::Apart };
    cases
        .into_iter()
        .zip(0..)
        .map(|(case, nth)| Case { memory: memory(nth), scratch: nth % 2 == 1, ..case })
        .collect()
}

/// Every layout with every operation, and each of those with every type in turn.
fn over_every_layout(operations: &[Operation], keys: &[Key]) -> Vec<Case> {
    let mut cases = Vec::new();
    for (nth, (layout, count, line_count)) in lines_to_sum().into_iter().enumerate() {
        for (turn, &operation) in operations.iter().enumerate() {
            let case = summing(operation, keys[(nth + turn) % keys.len()], layout.clone());
            cases.push(Case { count, line_count, ..case });
        }
    }
    // Lines' ends that weigh the least, that each fill several blocks, and that would overflow the count of steps.
    for (&operation, end_steps) in
        operations.iter().flat_map(|one| [1, 7000, u32::MAX].map(|steps| (one, steps)))
    {
        let layout = Layout::segmented(9001, Segments::Given(&[3, 3, 4000, 4001, 4001, 9000]));
        let tuning = [SMALL_BLOCKS, &[("line_end_steps", end_steps)]].concat().leak();
        cases.push(Case { tuning, ..summing(operation, keys[0], layout) });
    }
    // In the device's own shapes, with several tiles a block.
    for (turn, &operation) in operations.iter().enumerate() {
        let layouts =
            [Layout::tensor(&[1_200_001], 0), Layout::segmented(300_001, Segments::PowerLaw(100_000))];
        let case = |layout| summing(operation, keys[turn * 3 % keys.len()], layout);
        cases.extend(layouts.map(|layout| Case { tuning: &[], ..case(layout) }));
    }
    in_any_memory(cases)
}

pub fn scans(_: &dyn Planner) -> Vec<Case> {
    let cases = over_every_layout(&[Operation::ExclusiveSum, Operation::InclusiveSum], &NUMBERS);
    let vary = |(case, nth)| Case { totals: nth % 9 != 8, outputs: nth % 3 == 0, ..case };
    cases.into_iter().zip(0..).map(vary).chain(scans_in_one_pass()).collect()
}

fn scans_in_one_pass() -> Vec<Case> {
    use Operation::{ExclusiveSum, InclusiveSum};
    let mut cases = Vec::new();
    for (operation, key) in [(ExclusiveSum, Key::U32), (InclusiveSum, Key::I64)] {
        cases.extend([1, 287, 288, 289, 20_001].map(|len| in_one_pass::<0>(operation, key, len)));
        cases.push(in_one_pass::<0x8421_00f3>(operation, key, 20_001));
        cases.push(in_one_pass::<{ u32::MAX }>(operation, key, 13_001));
        let counts = [Count::Gpu(0), Count::Gpu(576), Count::Cpu(7000)];
        cases.extend(counts.map(|count| Case { count, ..in_one_pass::<0>(operation, key, 9001) }));
    }
    cases.push(Case { tuning: &[ONE_PASS[0]], ..in_one_pass::<0>(ExclusiveSum, Key::I32, 2_200_001) });
    in_any_memory(cases)
}

fn reductions_by_key() -> Vec<Case> {
    use Operation::{Maximum, Minimum, Sum};
    let usual = |len| by_key(Sum, Key::U32, Key::U32, len);
    let mut cases = Vec::from([0, 1, 95, 96, 97, 6720, 6721, 20_001].map(usual));
    cases.extend([0, 1, 90, 700, 30_000].map(|most| Case { runs: Some(most), ..usual(20_001) }));
    let counts = [Count::Gpu(0), Count::Gpu(1), Count::Cpu(7000), Count::Gpu(u32::MAX)];
    cases.extend(counts.map(|count| Case { count, ..usual(9001) }));
    let kinds = [
        (Sum, Key::F32, Key::I64),
        (Sum, Key::I64, Key::F32),
        (Minimum, Key::F64, Key::F64),
        (Maximum, Key::I32, Key::I32),
    ];
    cases.extend(kinds.map(|(operation, key, by)| by_key(operation, key, by, 20_001)));
    // In orders that make unlike keys equal.
    let numpy = |key| Order { floats: FloatOrder::Numpy, ..Order::of(key) };
    let orders = [
        (numpy(Key::F32), Data::Extremes),
        (numpy(Key::F64), Data::Extremes),
        (Order { nans: Some(crate::Place::First), descending: true, ..Order::of(Key::F32) }, Data::Extremes),
        (Order { bits: Some(20..40), ..Order::of(Key::I64) }, Data::Uniform),
    ];
    for (order, data) in orders {
        let case = |len| Case { then_by: vec![(order.clone(), None)], data, ..usual(len) };
        cases.extend([0, 90, 30_000].map(|most| Case { runs: Some(most), ..case(9001) }));
        cases.extend([case(0), Case { count: Count::Gpu(650), ..case(9001) }]);
    }
    cases.extend([false, true].map(|skips_nans| Case {
        data: Data::Extremes,
        skips_nans,
        ..by_key(Maximum, Key::F64, Key::U32, 3001)
    }));
    // More tails than the second pass adds up at once.
    const MANY_BLOCKS: Tuning = &[("run_threads", 32), ("run_items", 3)];
    cases.push(Case { tuning: MANY_BLOCKS, ..usual(50_001) });
    // In the device's own shapes.
    for len in [200_001, 2_200_001] {
        cases.extend(
            [usual(len), by_key(Sum, Key::U64, Key::U64, len)].map(|case| Case { tuning: &[], ..case }),
        );
    }
    // So many warps scan their sums by shuffles too.
    cases.push(Case { tuning: &[("emulated_width", 32), ("run_threads", 512)], ..usual(20_001) });
    in_any_memory(cases)
}

pub fn reductions(_: &dyn Planner) -> Vec<Case> {
    let with_doubles = [&NUMBERS[..], &[Key::F64]].concat();
    let mut extremes = over_every_layout(&[Operation::Minimum, Operation::Maximum], &with_doubles);
    for (key, operation) in
        with_doubles.iter().flat_map(|&key| [(key, Operation::Minimum), (key, Operation::Maximum)])
    {
        let case = summing(operation, key, Layout::segmented(900, Segments::UpTo(3)));
        extremes.extend([false, true].map(|skips_nans| Case {
            data: Data::Extremes,
            skips_nans,
            ..case.clone()
        }));
    }
    let rows = summing(Operation::Sum, Key::F32, Layout::tensor(&[30, 301], 1));
    extremes.push(Case { skips_nans: true, ..rows });
    [over_every_layout(&[Operation::Sum], &NUMBERS), extremes, reductions_by_key()].concat()
}

pub fn compactions(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for len in [0, 1, 31, 32, 33, 1023, 1024, 1025, 5120, 5121, 20_001] {
        cases.extend([false, true].map(|outputs| Case { outputs, indices: outputs, ..compacting(len) }));
    }
    // Flags of each type that are nearly all set, seldom set, set in a high bit alone, and never set.
    for key in [Key::Bool, Key::U8, Key::I16, Key::U32] {
        let kinds = [Data::Constant, Data::Uniform, Data::And(9), Data::Bits(0x8000_0080), Data::Bits(0)];
        cases.extend(kinds.map(|data| Case { order: Order::of(key), data, ..compacting(7001) }));
    }
    for values in [vec![], vec![1], vec![2, 4], vec![4, 4, 7], vec![12, 8]] {
        for (indices, outputs) in [(false, false), (true, false), (false, true)] {
            cases.push(Case { values: values.clone(), indices, outputs, ..compacting(3003) });
        }
    }
    // Outputs that are too small, and one that is larger than the input.
    for most in [0, 1, 700, 4000] {
        let case = Case { top: Some(most), totals: true, ..compacting(3003) };
        cases.extend([
            Case { values: vec![3, 4], indices: true, ..case.clone() },
            Case { values: vec![2], ..case },
        ]);
    }
    for count in [0, 1, 1024, 6000, u32::MAX] {
        let counts = [Count::Cpu(count), Count::Gpu(count)];
        cases.extend(counts.map(|count| Case { count, values: vec![4, 1], ..compacting(9001) }));
    }
    cases.push(Case { tuning: &[("mark_blocks", 50)], outputs: true, ..compacting(900_001) });

    let operation = |per_workgroup| Operation::DispatchArgs { per_workgroup };
    let grids =
        [(0, 64), (1, 64), (64, 64), (65, 64), (65_535, 1), (65_536, 1), (1 << 30, 3), (u32::MAX, 256)];
    for (count, per_workgroup) in grids {
        let capacity = if per_workgroup == 256 { u32::MAX - 1000 } else { 1 << 29 };
        let case = Case::new(Key::U32, capacity as usize);
        cases.push(Case { operation: operation(per_workgroup), count: Count::Gpu(count), ..case });
    }
    in_any_memory(cases)
}

/// The ways in which keys reach their sorted order, for a key of 32 bits.
fn ways_to_sort(case: &Case) -> [Case; 9] {
    let case = || case.clone();
    [
        case(),
        Case { values: vec![4], outputs: true, ..case() },
        Case { leave_keys: true, ..case() },
        Case { values: vec![8], count: Count::Gpu(2900), ..case() },
        Case { values: vec![8], leave_keys: true, count: Count::Cpu(2900), ..case() },
        Case { record: Some((11, 3)), ..case() },
        Case { record: Some((12, 8)), leave_keys: true, indices: true, ..case() },
        case().in_wgsl(Custom::KeyFunction),
        Case { leave_keys: true, indices: true, count: Count::Gpu(2900), ..case() }
            .in_wgsl(Custom::KeyFunction),
    ]
}

pub fn key_tables(_: &dyn Planner) -> Vec<Case> {
    let in_bits = |key, bits| Order { bits: Some(bits), ..Order::of(key) };
    let mut cases = Vec::from(ways_to_sort(&with_table(Key::U32, 3001)));
    cases.extend([0, 1, 2, 255].map(|len| with_table(Key::U32, len)));
    cases.extend([0, 1, 70_001].map(|bound| Case { key_table: Some(bound), ..with_table(Key::U32, 3001) }));
    cases.push(Case { count: Count::Gpu(0), ..with_table(Key::U32, 3001) });
    for key in [Key::Bool, Key::U8, Key::U16, Key::U64] {
        cases.extend([false, true].map(|leave_keys| Case { leave_keys, ..with_table(key, 3001) }));
    }
    // Past the bound in their high word alone.
    cases.push(Case { data: Data::Bits(1 << 32 | 0x1f), ..with_table(Key::U64, 3001) });
    for (key, bits) in
        [(Key::U32, 5..13), (Key::U32, 9..9), (Key::U64, 28..36), (Key::U64, 32..41), (Key::U64, 64..64)]
    {
        cases.push(Case { order: in_bits(key, bits), data: Data::Uniform, ..with_table(key, 3001) });
    }
    let sorted =
        Case { already_sorted: true, leave_keys: true, data: Data::Sorted, ..with_table(Key::U16, 3001) };
    cases.push(Case { order: in_bits(Key::U64, 54..64), runs: Some(99), ..sorted.clone() });
    cases.push(Case { order: in_bits(Key::U32, 22..32), ..sorted.clone() }.in_wgsl(Custom::KeyFunction));
    cases.push(Case { key_table: Some(20_000), count: Count::Gpu(2000), ..sorted });
    in_any_memory(cases)
}

pub fn runs(_: &dyn Planner) -> Vec<Case> {
    let numpy = |key| Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(key) };
    let mut cases = Vec::from(ways_to_sort(&with_runs(Key::I32, 3001)));
    for key in KEYS {
        let case = Case { data: Data::Extremes, ..with_runs(key, 701) };
        cases.extend([Case { order: numpy(key), leave_keys: true, ..case.clone() }, case]);
    }
    // Sixteen runs, with room for more, for just those, and for fewer.
    cases.extend([17, 16, 15, 1, 0].map(|most| Case {
        runs: Some(most),
        data: Data::Few,
        ..with_runs(Key::U32, 3001)
    }));
    let in_bits = Order { bits: Some(7..16), ..Order::of(Key::F32) };
    let case = Case { order: in_bits, data: Data::Uniform, ..with_runs(Key::F32, 3001) };
    cases.extend([case.clone().in_wgsl(Custom::KeyFunction), case]);
    for (leave_keys, outputs) in [(false, false), (false, true), (true, false)] {
        let then_by = vec![(Order::of(Key::U8), None), (numpy(Key::F64), Some(5))];
        let case = Case { then_by, record: Some((13, 1)), data: Data::Few, ..with_runs(Key::I16, 9001) };
        cases.push(Case { leave_keys, outputs, ..case });
    }
    let then_by = vec![(Order::of(Key::U8), None)];
    cases.push(Case { then_by, ..with_runs(Key::U32, 3001) }.in_wgsl(Custom::KeyFunction));

    let unmoved =
        |data, len| Case { already_sorted: true, leave_keys: true, data, ..with_runs(Key::U32, len) };
    for len in [0, 1, 32, 33, 1024, 1025, 20_001] {
        cases.extend([Data::Constant, Data::Bits(1), Data::Sorted].map(|data| unmoved(data, len)));
    }
    cases.extend([0, 1, 5000].map(|count| Case { count: Count::Gpu(count), ..unmoved(Data::And(6), 9001) }));
    cases.extend(
        [unmoved(Data::Bits(1), 3001), unmoved(Data::Few, 0)].map(|case| case.in_wgsl(Custom::KeyFunction)),
    );
    cases.push(Case { tuning: &[], ..unmoved(Data::And(8), 500_001) });
    // Keys that differ only in their low word, or only in their high one.
    for data in [Data::Bits(0xf), Data::Bits(0xf << 32)] {
        let case = Case { data, ..with_runs(Key::U64, 3001) };
        cases.extend([case.clone().in_wgsl(Custom::KeyFunction), case]);
    }
    in_any_memory(cases)
}

/// Each kernel of these steps, in its main forms.
pub fn each_step() -> Vec<Case> {
    let segments = Layout::segmented(9001, Segments::PowerLaw(3000));
    let args = Operation::DispatchArgs { per_workgroup: 64 };
    vec![
        Case { totals: true, ..summing(Operation::ExclusiveSum, Key::U32, Layout::tensor(&[9001], 0)) },
        in_one_pass::<0>(Operation::ExclusiveSum, Key::U32, 9001),
        summing(Operation::InclusiveSum, Key::F32, Layout { row_gap: 1, ..Layout::tensor(&[30, 301], 1) }),
        summing(Operation::Minimum, Key::F64, segments),
        by_key(Operation::Sum, Key::I64, Key::U32, 9001),
        Case { indices: true, ..compacting(20_001) },
        Case {
            runs: Some(500),
            already_sorted: true,
            leave_keys: true,
            data: Data::Sorted,
            ..with_table(Key::U8, 9001)
        },
        Case { run_numbers: true, already_sorted: true, leave_keys: true, ..with_runs(Key::U8, 9001) },
        Case { operation: args, count: Count::Gpu(999), ..Case::new(Key::U32, 5000) },
    ]
}

/// But for a scan in one pass, no workgroup of these steps waits for another. So a stalled tile is one that has not
/// started: here every later tile is, since one workgroup does them all. Then the same with other widths of subgroup.
pub fn steps_on_any_device(_: &dyn Planner) -> Vec<Case> {
    let tunings: [Tuning; 5] = [
        &[("workgroups", 1)],
        &[
            ("emulated_width", 32),
            ("sum_threads", 64),
            ("mark_threads", 64),
            ("sum_items", 3),
            ONE_PASS[0],
            ONE_PASS[1],
        ],
        &[
            ("emulated_width", 64),
            ("sum_threads", 128),
            ("mark_threads", 128),
            ("sum_items", 3),
            ONE_PASS[0],
            ONE_PASS[1],
        ],
        &[
            ("lanes", 4),
            ("sum_threads", 20),
            ("mark_threads", 20),
            ("mark_items", 8),
            ("sum_items", 31),
            ONE_PASS[0],
            ONE_PASS[1],
        ],
        // The subgroups do not line up with these warps, unless they are as wide.
        &[("lanes", 32), ("expects_subgroups", 1), ONE_PASS[0], ONE_PASS[1]],
    ];
    tunings
        .into_iter()
        .flat_map(|tuning| each_step().into_iter().map(move |case| Case { tuning, ..case }))
        .collect()
}
