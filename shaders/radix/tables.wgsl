// How the three kernels of a digit share out the keys, and the tables through which they talk.
//
// The first `count` keys are cut into tiles, and params.block_tiles tiles make a block. The
// histogram takes a block a workgroup and the scatter a tile, so the scan has few rows to add
// and neighbouring runs are still written at the same time.
//
// `tables` holds rows with a cell for each digit:
// - the totals;
// - for each block, its counts, which the scan turns into the counts of all earlier blocks;
// - from params.tile_rows on, for each tile, the counts of its block's earlier tiles, in 16 bits.

fn div_ceil(a: u32, b: u32) -> u32 {
    return (a + b - 1u) / b;
}

fn tile_count() -> u32 {
    return div_ceil(count, TILE);
}

fn block_count() -> u32 {
    return div_ceil(tile_count(), params.block_tiles);
}

fn total_cell(digit: u32) -> u32 {
    return digit;
}

fn block_cell(block: u32, digit: u32) -> u32 {
    return (1u + block) * RADIX + digit;
}

// Shared with the other digit of an even and odd pair.
fn tile_cell(tile: u32, digit: u32) -> u32 {
    return params.tile_rows + tile * (RADIX / 2u) + digit / 2u;
}
