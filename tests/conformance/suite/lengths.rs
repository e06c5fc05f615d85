//! Lengths at every boundary, in every shape of workgroup and at every subgroup width.

use super::*;

/// Every length up to two of the widest subgroups.
pub fn short_lengths(planner: &dyn Planner) -> Vec<Case> {
    with_each_algorithm(planner, (0..=257).map(pairs))
}

/// Every way to fill a last tile in part.
pub fn partial_tiles(planner: &dyn Planner) -> Vec<Case> {
    const SMALL: Tuning = &[("threads", 96), ("items", 3), SMALL_TILE];
    let one_pass =
        |len| Case { order: Order { bits: Some(0..8), ..Order::of(Key::U32) }, tuning: SMALL, ..pairs(len) };
    let tiles = turns::of_grid(planner, 300, one_pass);
    (tiles[0] - 1..=tiles[1]).map(one_pass).collect()
}

/// Beside powers of two, tiles, and each length where the planner changes its mind.
pub fn boundaries(planner: &dyn Planner) -> Vec<Case> {
    let mut lengths: Vec<_> = (9..=16).map(|power| 1 << power).collect();
    lengths.extend(turns::of_grid(planner, 8192, pairs));
    let mut cases =
        with_each_algorithm(planner, around(lengths).flat_map(|len| [pairs(len), Case::new(Key::F32, len)]));
    cases.extend(
        turns::of_strategy(planner, 1 << 19, pairs).into_iter().flat_map(|len| [pairs(len - 1), pairs(len)]),
    );
    cases
}

/// Tiny tiles bring the ends of blocks and of the scan's chunks within reach.
pub fn scan_boundaries(_: &dyn Planner) -> Vec<Case> {
    const ONE_TILE_BLOCKS: Tuning = &[("threads", 32), ("items", 1), ("scan_warps", 1), SMALL_TILE];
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

/// More tiles than one dimension of a grid has workgroups, as the longest sorts have.
pub fn many_tiles(_: &dyn Planner) -> Vec<Case> {
    let (order, tuning): (_, Tuning) =
        (Order { bits: Some(0..8), ..Order::of(Key::U32) }, &[("threads", 32), ("items", 1)]);
    vec![Case { order, tuning, ..pairs(32 * 66_000) }]
}

/// The shapes and forms that other devices and longer sorts get.
pub fn other_shapes(planner: &dyn Planner) -> Vec<Case> {
    let tunings: [Tuning; 8] = [
        &[("specialize", 1), ("items", 3), ("tile_items", 4), ("largest_tile", 1024)],
        &[("specialize", 0)],
        &[("threads", 384), ("items", 14), ("tile_items", 16)],
        &[("workgroups", 3)],
        // Logical warps wider than the subgroups must notice, and narrower ones must keep to their slice.
        &[("lanes", 32), ("max_width", 32)],
        &[
            ("lanes", 32),
            ("max_width", 64),
            ("specialize", 1),
            ("expects_subgroups", 1),
            ("items", 2),
            SMALL_TILE,
        ],
        &[("lanes", 4), ("max_width", 128)],
        &[("lanes", 4), ("max_width", 4)],
    ];
    with_each_algorithm(
        planner,
        tunings.into_iter().flat_map(|tuning| [333, 20_011].map(|len| Case { tuning, ..pairs(len) })),
    )
}

/// The subgroup code at widths that no software driver has, with the operations emulated beneath it.
pub fn emulated_widths(planner: &dyn Planner) -> Vec<Case> {
    let tunings: [Tuning; 3] =
        [&[("emulated_width", 32)], &[("emulated_width", 64)], &[("emulated_width", 128)]];
    let mut cases = Vec::new();
    for tuning in tunings {
        let lengths = [1, 31, 33, 65, 127, 129, 1000, 20_011];
        cases.extend(with_each_algorithm(planner, lengths.map(|len| Case { tuning, ..pairs(len) })));
        cases.push(Case { tuning, top: Some(100), ..pairs(20_011) });
    }
    cases
}
