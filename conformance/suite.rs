//! The list of cases, in named groups. Lengths follow the device's own tiles.

use wgsort::{FloatOrder, Key, Sorter};

use super::case::{Case, Count, KEYS, Memory, Tuning};
use super::data::Data;
use super::reference::Order;
use super::turns;

/// Few distinct keys, with values: any slip in stability shows.
fn pairs(len: usize) -> Case {
    Case { values: true, data: Data::And(3), ..Case::new(Key::U32, len) }
}

fn around(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.into_iter().flat_map(|len| len - 1..=len + 1)
}

/// Each mixture of values, indices and outputs.
fn payloads(case: &Case) -> impl Iterator<Item = Case> + use<> {
    let case = case.clone();
    (0..8).map(move |set| Case { values: set & 1 != 0, indices: set & 2 != 0, outputs: set & 4 != 0, ..case.clone() })
}

/// Every length up to two of the widest subgroups.
pub fn short_lengths(_: &Sorter) -> Vec<Case> {
    (0..=257).map(pairs).collect()
}

/// Every way to fill a last tile in part.
pub fn partial_tiles(sorter: &Sorter) -> Vec<Case> {
    const SMALL: Tuning = &[("teams", 3), ("items", 3)];
    let one_pass = |len| Case { order: Order { bits: Some(0..8), ..Order::of(Key::U32) }, tuning: SMALL, ..pairs(len) };
    let tiles = turns::of_grid(sorter, 0, one_pass);
    (tiles[0] - 1..=tiles[1]).map(one_pass).collect()
}

/// Beside powers of two, tiles, and each length where the planner changes its mind.
pub fn boundaries(sorter: &Sorter) -> Vec<Case> {
    let mut lengths: Vec<_> = (9..=16).map(|power| 1 << power).collect();
    lengths.extend(turns::of_grid(sorter, 0, pairs));
    let mut cases: Vec<_> = around(lengths).flat_map(|len| [pairs(len), Case::new(Key::F32, len)]).collect();
    cases.extend(turns::of_strategy(sorter, 1 << 19, pairs).into_iter().flat_map(|len| [pairs(len - 1), pairs(len)]));
    cases
}

/// Tiny tiles bring the ends of blocks and of the scan's chunks within reach.
pub fn scan_boundaries(_: &Sorter) -> Vec<Case> {
    const ONE_TILE_BLOCKS: Tuning = &[("lanes", 4), ("teams", 2), ("items", 1), ("scan_teams", 2), ("scan_items", 2)];
    const LONG_BLOCKS: Tuning = &[("lanes", 4), ("teams", 2), ("items", 1), ("blocks", 3)];
    let tiles = || around([1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 48, 100].map(|tiles| tiles * 8));
    let one_pass = Order { bits: Some(0..8), ..Order::of(Key::U32) };
    let case = |tuning, len| Case { tuning, order: one_pass.clone(), ..pairs(len) };
    let mut cases: Vec<_> = tiles().flat_map(|len| [case(ONE_TILE_BLOCKS, len), case(LONG_BLOCKS, len)]).collect();
    // One digit fills the longest block, which takes its 16-bit counts to their limit.
    cases.push(Case { data: Data::Constant, ..case(&[("blocks", 1)], 150_000) });
    cases
}

/// The shapes and forms that other devices and longer sorts get.
pub fn other_shapes(_: &Sorter) -> Vec<Case> {
    let tunings: [Tuning; 7] = [
        &[("unroll", 1), ("items", 3)],
        &[("unroll", 0)],
        &[("teams", 12), ("items", 20)],
        &[("workgroups", 3)],
        // Teams wider than the subgroups must notice, and narrower ones must keep to their slice.
        &[("lanes", 32), ("max_width", 32)],
        &[("lanes", 4), ("max_width", 128)],
        &[("lanes", 4), ("max_width", 4)],
    ];
    tunings.into_iter().flat_map(|tuning| [33, 20_011].map(|len| Case { tuning, ..pairs(len) })).collect()
}

/// Skewed, constant and extreme keys of each type, in each order.
pub fn orders(_: &Sorter) -> Vec<Case> {
    let mut orders: Vec<_> = KEYS.map(Order::of).into();
    orders.push(Order { floats: FloatOrder::Numpy, ..Order::of(Key::F32) });
    let orders = orders.into_iter().flat_map(|order| [order.clone(), Order { descending: true, ..order }]);
    let case = |order, data| Case { order, data, indices: true, ..Case::new(Key::U32, 5003) };
    orders.flat_map(|order| Data::ALL.map(|(_, data)| case(order.clone(), data))).collect()
}

/// From no pass to four, with a narrow last digit: the result lands in the same place.
pub fn bit_ranges(_: &Sorter) -> Vec<Case> {
    let ranges = [0..0, 32..32, 31..32, 0..8, 3..12, 16..32, 5..22, 8..32, 1..31];
    let case = |(bits, key)| Case { order: Order { bits: Some(bits), ..Order::of(key) }, ..Case::new(key, 4500) };
    ranges.into_iter().zip(KEYS.into_iter().cycle()).flat_map(|choice| payloads(&case(choice))).collect()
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
        cases.extend(payloads(&Case { order, count: Count::Gpu(777), ..pairs(5000) }));
    }
    cases
}

/// All ranges in one buffer, dirty scratch among them.
pub fn shared_buffers(_: &Sorter) -> Vec<Case> {
    let case = |len| Case { memory: Memory::Packed, scratch: true, count: Count::Gpu(6000), ..pairs(len) };
    [5, 6001].into_iter().flat_map(|len| payloads(&case(len))).collect()
}

pub fn random(_: &Sorter) -> Vec<Case> {
    (0..200).map(Case::random).collect()
}
