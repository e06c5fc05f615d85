//! The list of cases, in named groups. Lengths follow the device's own tiles.

use wgsort::{Algorithm, FloatOrder, Key, Sorter};

use super::case::{Case, Count, KEYS, Memory, Tuning};
use super::data::Data;
use super::layout::{Layout, Segments};
use super::reference::Order;
use super::turns;

/// Calls a macro with the name of every group.
macro_rules! with_groups {
    ($callee:ident) => {
        $callee! {
            short_lengths, partial_tiles, boundaries, scan_boundaries, other_shapes, orders, bit_ranges,
            counts, shared_buffers, tensors, line_lengths, long_lines, many_lines, segments, unstable, random
        }
    };
}
pub(crate) use with_groups;

/// Few distinct keys, with values: any slip in stability shows.
fn pairs(len: usize) -> Case {
    Case { values: true, data: Data::And(3), ..Case::new(Key::U32, len) }
}

fn around(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.into_iter().flat_map(|len| len - 1..=len + 1)
}

/// The smallest tile for sorts within a workgroup, so that short inputs count as long lines.
const SMALL_TILE: (&str, u32) = ("largest_tile", 256);

fn laid_out(layout: Layout) -> Case {
    Case { seed: layout.extent() as u64, layout, indices: true, data: Data::And(3), ..Case::new(Key::F32, 0) }
}

fn with_both_algorithms(cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    let both = |case: Case| {
        [Algorithm::Radix, Algorithm::Bitonic].map(|algorithm| Case { algorithm, ..case.clone() })
    };
    cases.into_iter().flat_map(both).collect()
}

/// Each mixture of values, indices and outputs.
fn payloads(case: &Case) -> impl Iterator<Item = Case> + use<> {
    let case = case.clone();
    (0..8).map(move |set| Case {
        values: set & 1 != 0,
        indices: set & 2 != 0,
        outputs: set & 4 != 0,
        ..case.clone()
    })
}

/// Every length up to two of the widest subgroups.
pub fn short_lengths(_: &Sorter) -> Vec<Case> {
    with_both_algorithms((0..=257).map(pairs))
}

/// Every way to fill a last tile in part.
pub fn partial_tiles(sorter: &Sorter) -> Vec<Case> {
    const SMALL: Tuning = &[("threads", 96), ("items", 3), SMALL_TILE];
    let one_pass =
        |len| Case { order: Order { bits: Some(0..8), ..Order::of(Key::U32) }, tuning: SMALL, ..pairs(len) };
    let tiles = turns::of_grid(sorter, 300, one_pass);
    (tiles[0] - 1..=tiles[1]).map(one_pass).collect()
}

/// Beside powers of two, tiles, and each length where the planner changes its mind.
pub fn boundaries(sorter: &Sorter) -> Vec<Case> {
    let mut lengths: Vec<_> = (9..=16).map(|power| 1 << power).collect();
    lengths.extend(turns::of_grid(sorter, 8192, pairs));
    let mut cases =
        with_both_algorithms(around(lengths).flat_map(|len| [pairs(len), Case::new(Key::F32, len)]));
    cases.extend(
        turns::of_strategy(sorter, 1 << 19, pairs).into_iter().flat_map(|len| [pairs(len - 1), pairs(len)]),
    );
    cases
}

/// Tiny tiles bring the ends of blocks and of the scan's chunks within reach.
pub fn scan_boundaries(_: &Sorter) -> Vec<Case> {
    const ONE_TILE_BLOCKS: Tuning =
        &[("threads", 32), ("items", 1), ("scan_teams", 1), ("scan_items", 2), SMALL_TILE];
    const LONG_BLOCKS: Tuning = &[("threads", 32), ("items", 1), ("blocks", 3), SMALL_TILE];
    let tiles =
        || around([9, 10, 11, 12, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 129].map(|tiles| tiles * 32));
    let one_pass = Order { bits: Some(0..8), ..Order::of(Key::U32) };
    let case = |tuning, len| Case { tuning, order: one_pass.clone(), ..pairs(len) };
    let mut cases: Vec<_> =
        tiles().flat_map(|len| [case(ONE_TILE_BLOCKS, len), case(LONG_BLOCKS, len)]).collect();
    // One digit fills the longest block, which takes its 16-bit counts to their limit.
    cases.push(Case { data: Data::Constant, ..case(&[("blocks", 1)], 150_000) });
    cases
}

/// The shapes and forms that other devices and longer sorts get.
pub fn other_shapes(_: &Sorter) -> Vec<Case> {
    let tunings: [Tuning; 7] = [
        &[("specialize", 1), ("items", 3), ("tile_items", 4), ("largest_tile", 1024)],
        &[("specialize", 0)],
        &[("threads", 384), ("items", 14), ("tile_items", 16)],
        &[("workgroups", 3)],
        // Teams wider than the subgroups must notice, and narrower ones must keep to their slice.
        &[("lanes", 32), ("max_width", 32)],
        &[("lanes", 4), ("max_width", 128)],
        &[("lanes", 4), ("max_width", 4)],
    ];
    with_both_algorithms(
        tunings.into_iter().flat_map(|tuning| [333, 20_011].map(|len| Case { tuning, ..pairs(len) })),
    )
}

/// Skewed, constant and extreme keys of each type, in each order.
pub fn orders(_: &Sorter) -> Vec<Case> {
    let mut orders: Vec<_> = KEYS.map(Order::of).into();
    orders.push(Order { floats: FloatOrder::Numpy, ..Order::of(Key::F32) });
    let orders = orders.into_iter().flat_map(|order| [order.clone(), Order { descending: true, ..order }]);
    let case = |order, data, len| Case { order, data, indices: true, ..Case::new(Key::U32, len) };
    with_both_algorithms(orders.flat_map(|order| {
        let short = case(order.clone(), Data::Extremes, 777);
        Data::ALL.map(|(_, data)| case(order.clone(), data, 9001)).into_iter().chain([short])
    }))
}

/// From no pass to four, with a narrow last digit: the result lands in the same place.
pub fn bit_ranges(_: &Sorter) -> Vec<Case> {
    let ranges = [0..0, 32..32, 31..32, 0..8, 3..12, 16..32, 5..22, 8..32, 1..31];
    let case = |(bits, key)| Case {
        order: Order { bits: Some(bits), ..Order::of(key) },
        tuning: &[SMALL_TILE],
        ..Case::new(key, 1100)
    };
    with_both_algorithms(
        ranges.into_iter().zip(KEYS.into_iter().cycle()).flat_map(|choice| payloads(&case(choice))),
    )
}

/// Counts below, at and above the capacity.
pub fn counts(_: &Sorter) -> Vec<Case> {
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
    with_both_algorithms(cases)
}

/// All ranges in one buffer, dirty scratch among them.
pub fn shared_buffers(_: &Sorter) -> Vec<Case> {
    let case = |len| Case { memory: Memory::Packed, scratch: true, count: Count::Gpu(6000), ..pairs(len) };
    with_both_algorithms([5, 9001].into_iter().flat_map(|len| payloads(&case(len))))
}

/// Ranks 0 to 5 along every axis, dense and pitched, with empty axes and axes of one.
pub fn tensors(_: &Sorter) -> Vec<Case> {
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
    with_both_algorithms(shapes.into_iter().flat_map(axes).flat_map(pitched).map(laid_out))
}

/// Rows and columns beside each power of two, and where the planner changes its mind.
pub fn line_lengths(sorter: &Sorter) -> Vec<Case> {
    let rows = |len| laid_out(Layout::tensor(&[3, len], 1));
    let columns = |len| laid_out(Layout::tensor(&[len, 9], 0));
    let mut cases = with_both_algorithms(around((1..=14).map(|power| 1 << power)).map(rows));
    cases.extend(with_both_algorithms(around((1..=12).map(|power| 1 << power)).map(columns)));
    for case in [&rows as &dyn Fn(usize) -> Case, &columns] {
        cases.extend(
            turns::of_strategy(sorter, 1 << 15, case).into_iter().flat_map(|len| [case(len - 1), case(len)]),
        );
    }
    cases
}

/// Lines of several tiles, with everything that changes how they are addressed or routed.
pub fn long_lines(_: &Sorter) -> Vec<Case> {
    let mut cases = Vec::new();
    for (shape, axis) in [(&[3, 2500][..], 1), (&[2, 2500, 3], 1), (&[700, 2, 20], 0), (&[2300, 1], 0)] {
        for (row_gap, count, bits) in [(0, Count::Fixed, 0..32), (2, Count::Gpu(601), 4..24)] {
            let case = laid_out(Layout { row_gap, ..Layout::tensor(shape, axis) });
            let order = Order { bits: Some(bits), ..case.order.clone() };
            cases.extend(payloads(&Case { count, order, tuning: &[("largest_tile", 1024)], ..case }));
        }
    }
    with_both_algorithms(cases)
}

/// More lines than one dimension of a grid has workgroups.
pub fn many_lines(_: &Sorter) -> Vec<Case> {
    let layouts = [
        Layout::tensor(&[70_001, 3], 1),
        Layout::tensor(&[2, 66_000], 0),
        Layout::segmented(150_000, Segments::UpTo(4)),
    ];
    with_both_algorithms(layouts.map(laid_out))
}

/// Empty, tiny and huge segments, and offsets that are out of range or fall.
pub fn segments(_: &Sorter) -> Vec<Case> {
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
    with_both_algorithms(cases)
}

/// With stability waived, ties may move, but nothing else.
pub fn unstable(_: &Sorter) -> Vec<Case> {
    let layouts = [
        Layout::tensor(&[9999], 0),
        Layout::tensor(&[1500, 5], 0),
        Layout::segmented(6000, Segments::UpTo(3000)),
    ];
    let case =
        |layout| Case { stable: false, data: Data::Extremes, tuning: &[SMALL_TILE], ..laid_out(layout) };
    with_both_algorithms(layouts.into_iter().flat_map(|layout| payloads(&case(layout))))
}

pub fn random(_: &Sorter) -> Vec<Case> {
    (0..200).map(Case::random).collect()
}
