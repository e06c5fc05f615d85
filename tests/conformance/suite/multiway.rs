//! The multiway merge sort.

use super::*;

macro_rules! merging {
    ($($further:expr),*) => {&[
        ONESWEEP[0], ONESWEEP[1], SMALL_TILE, SEED,
        ("multiway", 1), ("multiway_tile", 256), ("multiway_items", 4), ("cut_list", 16), $($further),*
    ]};
}

/// Lines of up to 1,280 items take one level, those of up to 6,400 two, and longer ones three.
pub(super) const FIVE_WAYS: Tuning = merging!(("most_ways", 5));
/// Every cut is found from nothing.
const NO_PIVOTS: Tuning = merging!(("most_ways", 5), ("pivots_a_tile", 0));
/// There are more pieces than threads, and the pivots' notes fill the output.
const MANY_WAYS: Tuning = merging!(("pivots_a_tile", 999), ("pivot_threads", 32), ("cut_threads", 32));

/// From two pieces to many, with each number of levels, and with a last piece of any length.
pub fn multiway_merges(_: &dyn Planner) -> Vec<Case> {
    let case = |tuning, len| Case { tuning, scratch: true, ..pairs(len) };
    let mut cases: Vec<_> = around([258, 512, 1280, 1536, 6400]).map(|len| case(FIVE_WAYS, len)).collect();
    for (_, data) in Data::ALL {
        let ways =
            [case(FIVE_WAYS, 9001), case(NO_PIVOTS, 5001), case(MANY_WAYS, 258), case(MANY_WAYS, 30_001)];
        cases.extend(ways.map(|case| Case { data, ..case }));
    }
    cases.extend([1000, 3000].iter().flat_map(|&len| payloads(&case(FIVE_WAYS, len))));
    let numpy = Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(Key::F32) };
    cases.push(Case { order: numpy, data: Data::Extremes, ..case(FIVE_WAYS, 3000) });
    for count in [0, 1, 256, 257, 1281, 7000] {
        let rows = Layout { row_gap: 7, ..Layout::tensor(&[3, 9001], 1) };
        cases.push(Case { count: Count::Gpu(count), layout: rows, ..case(FIVE_WAYS, 1) });
    }
    // With a GPU's own numbers, and more tiles than workgroups.
    cases.push(Case {
        data: Data::Normal,
        ..case(&[ONESWEEP[0], ("multiway", 1), ("workgroups", 20)], 300_001)
    });
    cases.push(Case {
        tuning: FIVE_WAYS,
        ..laid_out(Layout { is_ragged: true, ..Layout::tensor(&[9, 3001], 1) })
    });
    taking("multiway merge sort", cases)
}

/// Wide items, which go through whole.
pub fn wide_merges(_: &dyn Planner) -> Vec<Case> {
    let mut cases = wide::items(&wide::rows(Key::U64, 2, 3001, FIVE_WAYS));
    for (data, key) in wide::all_data().zip([Key::U64, Key::I64, Key::F64].into_iter().cycle()) {
        cases.push(Case { data, ..wide::rows(key, 1, 9001, FIVE_WAYS) });
    }
    taking("multiway merge sort, ", cases)
}
