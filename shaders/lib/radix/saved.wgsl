// Where scratch has room, the histogram saves each item's digit, and the scatter need not search for it again. Both have
// the same shape, and a word holds the digits of four of a thread's items.

#import radix/tables
#import workgroup/warp

#param saved_rows // where they start in `tables`

// A tile's words end less than a warp past a quarter of its items.
fn saved_cell(tile: u32, range: Range, item: u32) -> u32 {
    return params.saved_rows + tile * (LANES + 1u) + range.start / 4u + (tile_position(item) - lane) / 4u + lane;
}
