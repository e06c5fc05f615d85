//! Each option of a sort, and random mixtures of them.

use super::*;

/// Skewed, constant and extreme keys of each type, in each order.
pub fn orders(planner: &dyn Planner) -> Vec<Case> {
    let mut orders: Vec<_> = KEYS[..3].iter().copied().map(Order::of).collect();
    orders.push(Order { floats: FloatOrder::Numpy, ..Order::of(Key::F32) });
    let orders = orders.into_iter().flat_map(|order| [order.clone(), Order { descending: true, ..order }]);
    let case = |order, data, len| Case { order, data, indices: true, ..Case::new(Key::U32, len) };
    with_each_algorithm(
        planner,
        orders.flat_map(|order| {
            let short = case(order.clone(), Data::Extremes, 777);
            Data::ALL
                .map(|(_, data)| Case { tuning: &[SMALL_TILE], ..case(order.clone(), data, 2500) })
                .into_iter()
                .chain([short])
        }),
    )
}

/// From no pass to four, with a narrow last digit: the result lands in the same place.
pub fn bit_ranges(planner: &dyn Planner) -> Vec<Case> {
    let ranges = [0..0, 32..32, 31..32, 0..8, 3..12, 16..32, 5..22, 8..32, 1..31];
    let case = |(bits, key)| Case {
        order: Order { bits: Some(bits), ..Order::of(key) },
        tuning: &[SMALL_TILE],
        ..Case::new(key, 1100)
    };
    with_each_algorithm(
        planner,
        ranges.into_iter().zip(KEYS[..3].iter().copied().cycle()).flat_map(|choice| payloads(&case(choice))),
    )
}

/// Counts below, at and above the capacity.
pub fn counts(planner: &dyn Planner) -> Vec<Case> {
    let counts = [0, 1, 255, 256, 4097, 65_536, 69_999, 70_000, 70_001, 1 << 24, u32::MAX];
    let mut cases: Vec<_> = counts
        .into_iter()
        .flat_map(|count| [Count::Cpu(count), Count::Gpu(count)])
        .map(|count| Case { count, ..pairs(70_000) })
        .collect();
    for bits in [0..0, 0..24] {
        let order = Order { bits: Some(bits), ..Order::of(Key::U32) };
        cases.extend(payloads(&Case { order, count: Count::Gpu(777), ..pairs(9000) }));
    }
    with_each_algorithm(planner, cases)
}

/// All ranges in one buffer, dirty scratch among them.
pub fn shared_buffers(planner: &dyn Planner) -> Vec<Case> {
    let case = |len| Case { memory: Memory::Packed, scratch: true, count: Count::Gpu(6000), ..pairs(len) };
    let mut cases = with_each_algorithm(planner, [5, 9001].into_iter().flat_map(|len| payloads(&case(len))));
    // As NVIDIA's GPUs bind them, and as all others do.
    let apart: Tuning = if planner.is_software() { &[("share_bindings", 0)] } else { &[] };
    for tuning in [apart, &[("share_bindings", 1)]] {
        let bound = |len| Case { tuning, outputs: len == 5, ..case(len) };
        let segments = Case { layout: Layout::segmented(9001, Segments::UpTo(5000)), ..bound(0) };
        cases.extend([bound(5), bound(9001), segments]);
    }
    cases
}

/// Ranks 0 to 5 along every axis, dense and pitched, with empty axes and axes of one.
pub fn tensors(planner: &dyn Planner) -> Vec<Case> {
    let shapes: [&[usize]; 12] = [
        &[],
        &[1],
        &[7],
        &[5, 9],
        &[0, 4],
        &[40, 1],
        &[70, 3, 33],
        &[3, 0, 2],
        &[2, 1, 300],
        &[4, 3, 2, 17],
        &[2, 3, 4, 5, 6],
        &[1, 2, 1, 2, 1],
    ];
    let axes = |shape: &'static [usize]| {
        (0..shape.len().max(1) as isize).map(move |axis| Layout::tensor(shape, axis))
    };
    let pitched = |layout: Layout| {
        [
            Layout { row_gap: 3, axis: layout.axis - layout.shape.len().max(1) as isize, ..layout.clone() },
            layout,
        ]
    };
    with_each_algorithm(planner, shapes.into_iter().flat_map(axes).flat_map(pitched).map(laid_out))
}

/// Rows and columns beside each power of two, and where the planner changes its mind.
pub fn line_lengths(planner: &dyn Planner) -> Vec<Case> {
    let rows = |len| laid_out(Layout::tensor(&[3, len], 1));
    let columns = |len| laid_out(Layout::tensor(&[len, 9], 0));
    let mut cases = with_each_algorithm(planner, around((1..=14).map(|power| 1 << power)).map(rows));
    cases.extend(with_each_algorithm(planner, around((1..=12).map(|power| 1 << power)).map(columns)));
    for case in [&rows as &dyn Fn(usize) -> Case, &columns] {
        cases.extend(
            turns::of_strategy(planner, 1 << 15, case).into_iter().flat_map(|len| [case(len - 1), case(len)]),
        );
    }
    cases
}

/// Lines of several tiles, with everything that changes how they are addressed or routed.
pub fn long_lines(planner: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (shape, axis) in [(&[3, 2500][..], 1), (&[2, 2500, 3], 1), (&[700, 2, 20], 0), (&[2300, 1], 0)] {
        for (row_gap, count, bits) in [(0, Count::Fixed, 0..32), (2, Count::Gpu(601), 4..24)] {
            let case = laid_out(Layout { row_gap, ..Layout::tensor(shape, axis) });
            let order = Order { bits: Some(bits), ..case.order.clone() };
            cases.extend(payloads(&Case { count, order, tuning: &[("largest_tile", 1024)], ..case }));
        }
    }
    with_each_algorithm(planner, cases)
}

/// More lines than one dimension of a grid has workgroups.
pub fn many_lines(planner: &dyn Planner) -> Vec<Case> {
    let layouts = [
        Layout::tensor(&[70_001, 3], 1),
        Layout::tensor(&[2, 66_000], 0),
        Layout::segmented(150_000, Segments::UpTo(4)),
    ];
    with_each_algorithm(planner, layouts.map(laid_out))
}

/// Empty, tiny and huge segments, and offsets that are out of range or fall.
pub fn segments(planner: &dyn Planner) -> Vec<Case> {
    let given: [&[u32]; 9] = [
        &[7],
        &[0, 30_000],
        &[5, 5, 5, 6, 8, 8, 11],
        &[100, 9000, 9000, 9003, 29_990],
        &[0, 2047, 4095, 6144, 10_239, 14_335, 18_432, 26_625],
        &[0, 10, 20_000, 40_000, u32::MAX],
        &[31_000, 30_500, 32_000],
        &[0, 30_000, 0, 30_000, 0, 30_000],
        &[0, 9, 8, 20],
    ];
    let drawn = [Segments::UpTo(1), Segments::UpTo(70), Segments::UpTo(9000), Segments::PowerLaw(20_000)];
    let case = |segments| laid_out(Layout::segmented(30_000, segments));
    let mut cases: Vec<_> = given.map(Segments::Given).into_iter().chain(drawn).map(case).collect();
    for (count, bits) in [(Count::Fixed, 0..32), (Count::Gpu(3333), 0..24), (Count::Cpu(4000), 0..0)] {
        let case = laid_out(Layout::segmented(5000, Segments::UpTo(700)));
        let order = Order { bits: Some(bits), ..case.order.clone() };
        cases.extend(payloads(&Case { count, order, scratch: true, tuning: &[SMALL_TILE], ..case }));
    }
    with_each_algorithm(planner, cases)
}

/// With stability waived, ties may move, but nothing else.
pub fn unstable(planner: &dyn Planner) -> Vec<Case> {
    let layouts = [
        Layout::tensor(&[9999], 0),
        Layout::tensor(&[1500, 5], 0),
        Layout::segmented(6000, Segments::UpTo(3000)),
    ];
    let case =
        |layout| Case { stable: false, data: Data::Extremes, tuning: &[SMALL_TILE], ..laid_out(layout) };
    with_each_algorithm(planner, layouts.into_iter().flat_map(|layout| payloads(&case(layout))))
}

/// Each type's extremes in both directions and both float orders, alone and with indices.
pub fn key_types(planner: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (key, set) in KEYS.into_iter().flat_map(|key| (0..8).map(move |set| (key, set))) {
        let floats = if set & 1 == 0 { FloatOrder::Total } else { FloatOrder::Numpy };
        let order = Order { floats, descending: set & 2 != 0, ..Order::of(key) };
        let case = Case { order, indices: set & 4 != 0, data: Data::Extremes, ..Case::new(key, 0) };
        cases.extend(layouts(&case).take(if set == 2 { 5 } else { 2 }));
    }
    // Runs of all lengths end in words that they share.
    for data in [Data::Uniform, Data::And(3)] {
        let case = Case { data, memory: Memory::Packed, values: vec![4], ..Case::new(Key::I16, 20_001) };
        cases.extend(
            [(0, Count::Fixed), (1, Count::Gpu(9999)), (2, Count::Fixed)].map(|(seed, count)| Case {
                seed,
                count,
                outputs: seed == 2,
                ..case.clone()
            }),
        );
    }
    with_each_algorithm(planner, cases)
}

/// 64-bit keys alone move as two halves, whatever the bit range.
pub fn wide_keys(planner: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (bits, outputs) in [0..64, 0..20, 24..48, 40..64, 7..7]
        .into_iter()
        .flat_map(|bits| [(bits.clone(), false), (bits, true)])
    {
        let order = Order { bits: Some(bits), descending: outputs, ..Order::of(Key::I64) };
        cases.extend(layouts(&Case { order, outputs, data: Data::And(4), ..Case::new(Key::I64, 0) }));
    }
    with_each_algorithm(planner, cases)
}

/// Values of every size, several at once, packed so that neighbours share words.
pub fn values(planner: &dyn Planner) -> Vec<Case> {
    let case = |(values, outputs): (&[usize], _)| Case {
        values: values.into(),
        outputs,
        memory: Memory::Packed,
        ..pairs(0)
    };
    let choices = [(&[1][..], false), (&[2], true), (&[8], false), (&[4, 4], false), (&[16, 3, 6, 52], true)];
    with_each_algorithm(planner, choices.into_iter().flat_map(|choice| layouts(&case(choice))))
}

/// Keys at any byte of a record, moving whole records or writing indices alone.
pub fn records(planner: &dyn Planner) -> Vec<Case> {
    let choices = [(Key::F32, 32, 12), (Key::U16, 6, 4), (Key::F64, 11, 3), (Key::I32, 7, 2)];
    let case = |(key, size, offset), leave_keys| Case {
        record: Some((size, offset)),
        leave_keys,
        indices: leave_keys,
        ..Case::new(key, 0)
    };
    with_each_algorithm(
        planner,
        choices
            .into_iter()
            .flat_map(|choice| layouts(&case(choice, false)).chain(layouts(&case(choice, true)))),
    )
}

/// Further keys of other types and directions, in arrays of their own and in the records.
pub fn several_keys(planner: &dyn Planner) -> Vec<Case> {
    let falling = |key| Order { descending: true, ..Order::of(key) };
    let cases = [
        Case { then_by: vec![(falling(Key::F32), None)], indices: true, ..Case::new(Key::U32, 0) },
        Case {
            then_by: vec![(Order::of(Key::I64), Some(4)), (falling(Key::U8), None)],
            record: Some((12, 0)),
            outputs: true,
            ..Case::new(Key::F16, 0)
        },
    ];
    with_each_algorithm(planner, cases.iter().flat_map(layouts))
}

/// From none of a line to more than all of it, with ties at the cut.
pub fn top_k(planner: &dyn Planner) -> Vec<Case> {
    let greatest = |key, k, data| Case {
        order: Order { descending: true, ..Order::of(key) },
        top: Some(k),
        indices: true,
        data,
        ..Case::new(key, 0)
    };
    let mut cases: Vec<_> =
        [0, 1, 50, 300, 680, 1501, usize::MAX].map(|k| greatest(Key::F32, k, Data::Few)).into();
    cases.extend(
        [Data::Masked, Data::Extremes, Data::Constant, Data::Uniform]
            .map(|data| greatest(Key::F32, 40, data)),
    );
    cases.extend(
        [Key::U8, Key::Bf16, Key::F64].map(|key| Case { values: vec![2], ..greatest(key, 77, Data::And(3)) }),
    );
    cases.push(Case { then_by: vec![(Order::of(Key::U64), None)], ..greatest(Key::I16, 77, Data::And(5)) });
    cases.push(Case {
        order: Order { bits: Some(3..3), ..Order::of(Key::U32) },
        ..greatest(Key::U32, 9, Data::Uniform)
    });
    let mut cases: Vec<_> = cases.iter().flat_map(layouts).collect();
    for layout in [Layout::tensor(&[3, 40_000], 1), Layout::segmented(60_000, Segments::UpTo(30_000))] {
        cases.extend(
            [Data::Masked, Data::And(5)]
                .map(|data| Case { layout: layout.clone(), ..greatest(Key::F32, 100, data) }),
        );
    }
    // Enough tiles for the scan to take several chunks.
    cases.push(Case {
        layout: Layout::tensor(&[5000], 0),
        tuning: &[("threads", 32), ("items", 1), SMALL_TILE],
        ..greatest(Key::F32, 999, Data::Few)
    });
    // Columns that a workgroup sorts between two transposes.
    for tuning in [&[SHORTCUTS][..], &[]] {
        cases.push(Case {
            layout: Layout::tensor(&[2, 1100, 9], 1),
            tuning,
            ..greatest(Key::F32, 400, Data::Few)
        });
    }
    with_each_algorithm(planner, cases)
}

/// Key functions and comparisons, alone and with a further key and a top-k.
pub fn custom_orders(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (custom, key) in [(Custom::KeyFunction, Key::F32), (Custom::Comparison, Key::U32)] {
        let case = Case { indices: true, data: Data::Extremes, ..Case::new(key, 0) }.in_wgsl(custom);
        let order = Order { descending: true, ..case.order.clone() };
        let further =
            Case { order, then_by: vec![(Order::of(Key::I16), Some(10))], top: Some(300), ..case.clone() };
        cases.extend(layouts(&case).chain(layouts(&further)));
    }
    cases
}

/// Comparisons of records that move through the merge sort, and of those that it reads by address.
pub fn merges(_: &dyn Planner) -> Vec<Case> {
    let by_address =
        Case { data: Data::Few, indices: true, ..Case::new(Key::U32, 0) }.in_wgsl(Custom::Comparison);
    let moved = Case { record: Some(ONE_WORD), ..by_address.clone() };
    let descending = Order { descending: true, ..moved.order.clone() };
    let kinds = [
        Case { data: Data::Extremes, ..moved.clone() },
        Case { values: vec![4], outputs: true, order: descending, ..moved.clone() },
        Case { algorithm: Algorithm::Bitonic, indices: false, data: Data::Extremes, ..moved.clone() },
        Case { leave_keys: true, top: Some(70), ..moved.clone() },
    ];
    let mut cases: Vec<_> = kinds.iter().flat_map(layouts).collect();
    for case in [Case { data: Data::Uniform, ..moved.clone() }, moved, by_address] {
        let small = |layout| Case { layout, tuning: &[SMALL_TILE], ..case.clone() };
        let array = |len| small(Layout::tensor(&[len], 0)).taking("merge sort");
        cases.extend([257, 512, 513, 1024, 2049, 20_001].map(array));
        // Lines that are sorted before the last pass, by an odd and an even number of passes.
        for len in [4000, 8000] {
            cases.extend(
                [0, 1, 256, 257, 600, 1100].map(|count| Case { count: Count::Gpu(count), ..array(len) }),
            );
        }
        cases.push(small(Layout::tensor(&[7, 3001], 1).ragged()));
        cases.push(small(Layout::segmented(12_000, Segments::PowerLaw(5000))));
        cases.push(Case { tuning: &[], ..array(150_001) });
        // No kernel that keeps a top of long lines knows the comparison.
        cases.push(Case { top: Some(70), tuning: &[SMALL_TILE, SHORTCUTS], ..array(3001) });
        cases.push(Case { tuning: &[SMALL_TILE, ("emulated_width", 64)], ..array(2049) });
        let searched = layouts(&case).chain([array(20_001)]);
        cases.extend(searched.map(|case| Case { tuning: &[SMALL_TILE, SEARCH_APART], ..case }));
    }
    cases
}

/// Sorts of each kind that are long enough to fill a GPU, to be repeated in search of races.
pub fn mixed(_: &dyn Planner) -> Vec<Case> {
    vec![
        pairs(300_000),
        Case { count: Count::Gpu(77_777), ..laid_out(Layout::tensor(&[100_000], 0)) },
        Case { algorithm: Algorithm::Bitonic, ..pairs(30_000) },
        Case::new(Key::U16, 100_001),
        Case::new(Key::I64, 50_000),
        laid_out(Layout::tensor(&[300, 100], 1)),
        laid_out(Layout::tensor(&[3000, 20], 0)),
        laid_out(Layout::segmented(60_000, Segments::PowerLaw(20_000))),
        Case { top: Some(50), ..laid_out(Layout::tensor(&[4, 30_000], 1)) },
    ]
}

/// Seeded mixtures of all the options.
pub fn random(_: &dyn Planner) -> Vec<Case> {
    Case::draws().collect()
}
