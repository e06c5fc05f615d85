//! The kernels as other devices get them, on any device.

use super::*;

/// Unrolled, as on a GPU. A software driver stands in for NVIDIA's.
pub fn specialized(planner: &dyn Planner) -> Vec<Case> {
    match planner.is_software() {
        true => each_strategy(&[("specialize", 1), ("in_step", 1), ("share_bindings", 0)]),
        false => each_strategy(&[("specialize", 1)]),
    }
}

/// As on Metal.
pub fn all_atomic(_: &dyn Planner) -> Vec<Case> {
    each_strategy(&[("all_atomic", 1), ("least_threads", 64), ("in_step", 0), ("share_bindings", 1)])
}

/// With the very shapes of AMD, Intel and Apple in a browser, and mobile GPUs.
pub fn classes(_: &dyn Planner) -> Vec<Case> {
    let tunings: [Tuning; 4] = [
        &[("class", 1), SHORTCUTS],
        &[("class", 2), SHORTCUTS, ("interlocked", 1), ("uniform_atomics", 0)],
        &[("class", 3), SHORTCUTS, ("all_atomic", 1), ("least_threads", 64), ("uniform_atomics", 0)],
        &[("class", 4), SHORTCUTS],
    ];
    let rows = |rows, length| Case { layout: Layout::tensor(&[rows, length], 1), ..pairs(1) };
    let uniform = |case| Case { data: Data::Uniform, ..case };
    let cases = [
        rows(3, 2000),
        rows(2, 10_001).taking("sample sort"),
        uniform(rows(70, 9001)).taking("sample sort"),
        uniform(Case { tuning: &[BY_ONESWEEP], ..pairs(530_001) }),
        Case { tuning: &[BY_ONESWEEP], ..pairs(530_001) },
        // The capacity decides the shapes.
        Case { order: Order::of(Key::U64), count: Count::Gpu(99_999), ..pairs(530_001) }
            .taking("sort, on both halves"),
        Case { top: Some(50), ..uniform(rows(2, 100_001)) }.taking("thresholds"),
        Case { top: Some(600), ..uniform(rows(1, 400_001)) },
    ];
    tunings
        .into_iter()
        .flat_map(|tuning| {
            cases.clone().map(|case| Case { tuning: [tuning, case.tuning].concat().leak(), ..case })
        })
        .collect()
}

fn each_strategy(device: &[(&'static str, u32)]) -> Vec<Case> {
    // Few items a thread, since those decide how long a kernel takes to compile.
    let common = [SHORTCUTS, ("items", 2), ("local_items", 4), SMALL_TILE, SEED];
    let with = |further: &[_]| -> Tuning { [device, &common, further].concat().leak() };
    let short = with(&[TWO_PASSES, FAR]);
    let long = with(&[]);
    let (sweeping, deep) = (with(&ONESWEEP), with(LEVELS));
    let tuned = |tuning, layout| Case { tuning, layout, data: Data::Uniform, ..pairs(1) };
    let rows = |tuning, rows, length| tuned(tuning, Layout::tensor(&[rows, length], 1));
    let top = |case| Case { top: Some(37), ..case };
    let steps = each_step().into_iter().chain(each_move()).chain(each_table_kernel()).map(|case| {
        let looks_back = case.tuning.contains(&ONE_PASS[1]);
        Case { tuning: if looks_back { with(case.tuning) } else { short }, ..case }
    });
    let sorts = [
        rows(with(&[BY_TILE_BITONIC]), 9, 37).taking("bitonic tile sort"),
        rows(with(&[BY_RADIX]), 9, 100).taking("plain radix sort"),
        rows(with(&[BY_COUNTING]), 9, 250).taking("counting sort"),
        rows(with(&[("small_sort", 0)]), 19, 50).taking("counting sort"),
        rows(with(PIECES), 2, 3001).taking("sample sort"),
        Case { tuning: with(CROWDED), data: Data::Extremes, indices: true, ..Case::new(Key::F32, 5001) }
            .taking("sample sort"),
        Case { tuning: deep, values: vec![8], data: Data::Clusters, ..Case::new(Key::F64, 9001) }
            .taking("sample sort, on"),
        Case { order: Order::of(Key::F64), ..tuned(deep, Layout::tensor(&[5, 9001], 1).ragged()) }
            .taking("sample sort, on"),
        long_key(3001, with(CROWDED)),
        long_key(250, with(&[BY_COUNTING])),
        texts(250, with(&[BY_COUNTING])).taking("by a long key"),
        Case { count: Count::Gpu(8000), ..rows(sweeping, 1, 9001) }.taking("Onesweep"),
        Case { tuning: sweeping, ..Case::new(Key::U16, 9001) }.taking("Onesweep"),
        Case { tuning: sweeping, indices: true, ..Case::new(Key::F16, 9001) }.taking("Onesweep"),
        Case { tuning: with(&[("guesses_ranks", 1)]), indices: true, ..Case::new(Key::U8, 9001) }
            .taking("plain radix sort"),
        Case { algorithm: Algorithm::Bitonic, ..rows(long, 2, 1000) }.taking("bitonic network"),
        rows(with(&[SEARCH_APART]), 2, 1000).in_wgsl(Custom::Comparison).taking("merge sort"),
        Case { record: Some(ONE_WORD), ..rows(short, 2, 1000).in_wgsl(Custom::Comparison) }
            .taking("merge sort"),
        Case { indices: true, ..tuned(short, Layout::tensor(&[1000, 2], 0)) }.taking("between transposes"),
        tuned(with(&[BY_RADIX]), Layout::segmented(5000, Segments::UpTo(700)))
            .taking("plain radix sort of long ones"),
        Case {
            order: Order::of(Key::F64),
            ..tuned(with(PIECES), Layout::segmented(5000, Segments::UpTo(700)).ragged())
        }
        .taking("sample sort of long ones"),
        tuned(with(&[]), Layout::segmented(5000, Segments::UpTo(300)))
            .taking("counting sort of short segments"),
        Case { then_by: vec![(Order::of(Key::F32), None)], ..rows(short, 9, 250) }.taking("both keys"),
        Case { tuning: with(CROWDED), ..culled(5001) }.taking("sample sort"),
        Case { top: Some(20), indices: true, ..rows(with(SMALL_PIECES), 2, 9001) }.taking("thresholds"),
        top(rows(with(FILTER), 2, 40_001)).taking("filter"),
        top(rows(with(MISLED), 8, 3001)).taking("filter"),
        top(rows(short, 9, 50)).taking("bitonic tile sort"),
        top(rows(short, 9, 250)).taking("counting sort"),
        Case { then_by: vec![(Order::of(Key::U8), None)], values: vec![2], ..top(rows(long, 2, 9001)) }
            .taking("on addresses"),
    ];
    let nth = each_nth_kernel().map(|case| Case { tuning: with(case.tuning), ..case });
    let sides = search_and_merge().map(|case| Case { tuning: with(case.tuning), ..case });
    sorts.into_iter().chain(nth).chain(sides).chain(steps).collect()
}
