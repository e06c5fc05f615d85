// How the three kernels of a digit share out the keys, and the table through which they talk.
//
// The first `count` keys are cut into at most params.blocks blocks of whole tiles, one a
// workgroup. The grid is fixed and the blocks shrink with the count, so the cost follows it.
//
// `table` has a row for each digit, with a cell for each block and then the row's total.

fn div_ceil(a: u32, b: u32) -> u32 {
    return (a + b - 1u) / b;
}

fn blocks_in_use() -> u32 {
    return min(div_ceil(count, params.tile), params.blocks);
}

// A block ends where the next one starts. The first few take one tile more than the rest.
fn block_start(block: u32) -> u32 {
    let tiles = div_ceil(count, params.tile);
    let first_tile = block * (tiles / params.blocks) + min(block, tiles % params.blocks);
    return min(first_tile * params.tile, count);
}

fn block_cell(digit: u32, block: u32) -> u32 {
    return digit * (params.blocks + 1u) + block;
}

fn total_cell(digit: u32) -> u32 {
    return block_cell(digit, params.blocks);
}
