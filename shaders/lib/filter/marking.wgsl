// Marks the items of a tile that reach a threshold.

#import filter/entry
#import filter/layout
#import tiles

#param room // for a row's marked items
#array entries? // where few are marked they are listed here, in any order, in place of the bits
#writes entries, marks

// A bit for every THREADS-th item.
fn reaching(tile: Tile, threshold: Entry, thread: u32) -> u32 {
    var own = 0u;
    let is_empty = RAGGED && range_of(tile).length == 0u;
    for (var batch = 0u; batch < TILE / THREADS && !is_empty; batch += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let entry = entry_at(tile.line, tile.nth * TILE + (batch + k) * THREADS + thread);
            own |= u32(!comes_before(threshold, entry) & (entry.z != NO_ENTRY.z)) << (batch + k);
        }
    }
    return own;
}

#if entries
#atomic marks

fn mark_tile(number: u32, threshold: Entry, thread: u32) {
    let tile = tile_at(number);
    var own = reaching(tile, threshold, thread);
    if own != 0u {
        let row = number / div_ceil(count, TILE);
        for (var nth = add_marks(heading_cell(row, LISTED), countOneBits(own)); own != 0u && nth < params.room; nth++) {
            let entry = entry_at(tile.line, tile.nth * TILE + firstTrailingBit(own) * THREADS + thread);
            #unroll
            for (var word = 0u; word < 3u; word++) {
                write_entries(3u * (row * params.room + nth) + word, entry[word]);
            }
            own &= own - 1u;
        }
    }
}
#else
// The tile's bits, and then their number.
#shared bits: THREADS + 1u
#atomic bits

fn mark_tile(number: u32, threshold: Entry, thread: u32) {
    set_bits(thread, 0u);
    if thread == 0u {
        set_bits(THREADS, 0u);
    }
    workgroupBarrier();
    var own = reaching(tile_at(number), threshold, thread);
    if own != 0u {
        atomicAdd(&bits[THREADS], countOneBits(own));
    }
    // Few are marked, so this is the quickest way into the order of positions.
    for (; own != 0u; own &= own - 1u) {
        let position = firstTrailingBit(own) * THREADS + thread;
        atomicOr(&bits[position / 32u], 1u << (position % 32u));
    }
    workgroupBarrier();
    write_marks(bits_cell(number, thread), get_bits(thread));
    if thread == 0u {
        write_marks(marked_cell(number), get_bits(THREADS));
    }
}
#endif
