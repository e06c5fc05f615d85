//! What `verify --quick` runs.

use super::*;

/// Every kernel at least once. Compiling takes the time, so it gives few pipelines many cases.
pub fn tour(planner: &dyn Planner) -> Vec<Case> {
    let tuning: Tuning = &[("largest_tile", 1024)];
    let floats = |floats, descending| Order { floats, descending, ..Order::of(Key::F32) };
    let orders = [Order::of(Key::U32), floats(FloatOrder::Numpy, true)];
    let mut cases = Vec::new();
    // Each kind of data, in each order, at one length within a tile and one beyond.
    for (turn, order) in orders.into_iter().enumerate() {
        for (nth, (_, data)) in Data::ALL.into_iter().enumerate() {
            let lengths = [[1, 777, 33, 1024][(nth + turn) % 4], [1025, 5001][(nth + turn) % 2]];
            cases.extend(lengths.map(|len| Case { order: order.clone(), data, tuning, ..pairs(len) }));
        }
    }
    let paired = |layout| Case { layout, tuning, ..pairs(1) };
    let top = |layout| Case { top: Some(40), data: Data::Few, ..paired(layout) };
    let counted = |count, capacity| {
        [Count::Cpu(count), Count::Gpu(count)].map(|count| Case {
            count,
            tuning,
            scratch: true,
            ..pairs(capacity)
        })
    };
    cases.extend([0, 1, 2049, 4000, u32::MAX].into_iter().flat_map(|count| counted(count, 4000)));
    cases.extend([
        paired(Layout::tensor(&[300, 7], 1)),
        paired(Layout { row_gap: 3, ..Layout::tensor(&[3, 2500], 1) }),
        paired(Layout::tensor(&[2, 700, 9], 1)),
        Case { memory: Memory::Packed, outputs: true, ..paired(Layout::tensor(&[5], 0)) },
        Case {
            order: Order { bits: Some(3..20), ..Order::of(Key::I32) },
            ..paired(Layout::tensor(&[5000], 0))
        },
    ]);
    let mut cases = with_each_algorithm(planner, cases);
    // A count of three bytes. SwiftShader would take ten seconds over each with the bitonic network.
    cases.extend(counted(66_000, 70_000).map(|case| Case { algorithm: Algorithm::Radix, ..case }));
    cases.extend(KEYS.map(|key| Case {
        order: Order::of(key),
        data: Data::Extremes,
        ..paired(Layout::tensor(&[3001], 0))
    }));
    cases.push(Case { indices: true, ..Case::new(Key::U8, 9001) });
    // Software drivers take these kernels only when told to.
    const STALLED: Tuning =
        &[SHORTCUTS, BY_ONESWEEP, ONESWEEP[2], ONESWEEP[3], ("patience", 3), ("stalled_tiles", 6)];
    for (tuning, data, len) in [
        (&ONESWEEP[..], Data::Uniform, 9001),
        (&ONESWEEP, Data::Bits(0x0fff_ffff), 9001),
        (&ONESWEEP, Data::And(3), 5001),
        (&ONESWEEP, Data::Bits(0xff_00ff), 5001),
        (STALLED, Data::Bits(0xffff), 9001),
        (&ONESWEEP, Data::Few, 20_001),
    ] {
        cases.push(Case { tuning, data, ..pairs(len) });
    }
    let rows = Layout::tensor(&[2, 3001], 1);
    cases.extend([Data::And(2), Data::Few].map(|data| Case { data, tuning: PIECES, ..paired(rows.clone()) }));
    cases.extend([256, 257].map(|count| Case {
        count: Count::Cpu(count),
        tuning: PIECES,
        ..paired(rows.clone())
    }));
    cases.extend([Data::Uniform, Data::Extremes].map(|data| Case {
        data,
        tuning: CROWDED,
        indices: true,
        ..Case::new(Key::U32, 5001)
    }));
    let wide = Case { tuning: LEVELS, values: vec![8], ..Case::new(Key::F64, 8001) };
    cases.extend([Data::Normal, Data::Clusters].map(|data| Case { data, ..wide.clone() }));
    cases.extend([long_key(3001, CROWDED), long_key(250, &[BY_COUNTING])]);
    cases.extend([
        Case { data: Data::Bits(0xff01), tuning: &ONESWEEP, ..Case::new(Key::U32, 9001) },
        Case {
            count: Count::Cpu(20_000),
            tuning: &[NO_THRESHOLDS, ("shortcuts", 0)],
            ..top(Layout::tensor(&[21_001], 0))
        },
        top(Layout::tensor(&[30, 70], 1)),
        Case { tuning: MISLED, ..top(Layout::tensor(&[8, 3001], 1)) },
        Case {
            order: Order::of(Key::F16),
            data: Data::Uniform,
            tuning: FILTER,
            ..top(Layout::tensor(&[40_001], 0))
        },
        Case { data: Data::Normal, indices: true, ..top(Layout::tensor(&[21_001], 0)) },
        paired(Layout::segmented(30_000, Segments::PowerLaw(20_000))),
        paired(Layout::segmented(3000, Segments::UpTo(70))),
        Case { algorithm: Algorithm::Radix, ..paired(Layout::segmented(3000, Segments::UpTo(70))) },
        Case { tuning: &[SHORTCUTS, SMALL_TILE], ..paired(Layout::segmented(250, Segments::UpTo(70))) },
        // Its gather has four uniforms, on whose order Mesa 22 depends.
        Case {
            line_count: Count::Gpu(9),
            values: vec![8],
            ..paired(Layout::segmented(3000, Segments::UpTo(70)))
        },
        top(Layout::tensor(&[3, 5000], 1)),
        Case { top: Some(5), ..top(Layout::segmented(8, Segments::UpTo(3))) },
        top(Layout::segmented(9001, Segments::Given(&[0, 30, 2000, 9001]))),
        Case { values: vec![], data: Data::Uniform, tuning, ..Case::new(Key::U64, 5000) },
        Case { record: Some((11, 3)), indices: true, ..paired(Layout::tensor(&[500], 0)) },
        paired(Layout::tensor(&[500], 0)).in_wgsl(Custom::KeyFunction),
        paired(Layout::tensor(&[500], 0)).in_wgsl(Custom::Comparison),
        Case { tuning, ..culled(5001) },
        texts(1500, &[SMALL_TILE, ("shortcuts", 0)]),
        Case {
            tuning: &[SMALL_TILE, SEARCH_APART],
            ..paired(Layout::tensor(&[1500], 0)).in_wgsl(Custom::Comparison)
        },
    ]);
    cases.extend(each_move());
    cases.extend(each_nth_kernel());
    cases.extend(search_and_merge());
    cases.extend(each_step().into_iter().chain(each_table_kernel()));
    cases
}
