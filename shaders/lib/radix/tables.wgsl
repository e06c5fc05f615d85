// The tables through which the three kernels of a digit talk.
//
// 2^block_bits() tiles make a block. The histogram takes a block a workgroup and the scatter a
// tile, so the scan has few rows to add and neighbouring runs are still written at the same time.
// Counts run on across lines: a line's own are the difference between those at its two ends.
//
// `tables` holds rows with a cell for each digit:
// - the totals;
// - for each block, its counts, which the scan turns into the counts of all earlier blocks;
// - from params.tile_rows on, for each tile, the counts of its block's earlier tiles, in 16 bits.

#import digits
#import tiles

#switch tiles_vary
#param most_block_bits, most_blocks, tile_rows
#array tables

// Fewer tiles make smaller blocks, and so still keep the device busy.
fn block_bits() -> u32 {
    return select(params.most_block_bits, log2_ceil(div_ceil(tile_count(), params.most_blocks)), tiles_vary());
}

fn block_count() -> u32 {
    return (tile_count() + low_mask(block_bits())) >> block_bits();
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

// After the scan: how often the digit occurs in the tiles before this one.
fn count_before(tile: u32, digit: u32) -> u32 {
    let in_block = extractBits(read_tables(tile_cell(tile, digit)), digit % 2u * 16u, 16u);
    return read_tables(block_cell(tile >> block_bits(), digit)) + in_block;
}

// The same, where `tile` may be the one after the last.
fn count_until(tile: u32, digit: u32) -> u32 {
    var counted = read_tables(total_cell(digit));
    if tile < tile_count() {
        counted = count_before(tile, digit);
    }
    return counted;
}
