// Where scratch has room, the histogram saves each item's digit, and the scatter need not search for it again. Both have
// the same shape, and a word holds the digits of four of a thread's items.

#import radix/tables
#import workgroup/warp

#param saved_rows // where they start in `tables`

// A tile's words end less than a warp past a quarter of its items.
fn saved_cell(tile: u32, range: Range, item: u32) -> u32 {
    return params.saved_rows + tile * (LANES + 1u) + range.start / 4u + (tile_position(item) - lane) / 4u + lane;
}

fn save_digits(tile: u32, range: Range, digits: ptr<function, array<u32, ITEMS>>) {
    var word = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        word = (word >> 8u) | ((*digits)[k] << 24u);
        if k % 4u == 3u && tile_position(k - k % 4u) < range.length {
            write_tables(saved_cell(tile, range, k - k % 4u), word);
        }
    }
}

// As `find_digits`.
fn load_digits(tile: u32, range: Range) -> array<u32, ITEMS> {
    var digits: array<u32, ITEMS>;
    var word = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k % 4u == 0u {
            word = read_tables(select(0u, saved_cell(tile, range, k), tile_position(k) < range.length));
        }
        digits[k] = select(RADIX - 1u, (word >> (k % 4u * 8u)) % RADIX, tile_position(k) < range.length);
    }
    return digits;
}
