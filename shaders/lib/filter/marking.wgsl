// Marks the items of a tile that reach a threshold.

#import filter/entry
#import filter/layout
#import tiles

// The tile's bits, and then their number.
#shared bits: THREADS + 1u
#atomic bits

fn mark_tile(number: u32, threshold: Entry, thread: u32) {
    let tile = tile_at(number);
    set_bits(thread, 0u);
    if thread == 0u {
        set_bits(THREADS, 0u);
    }
    workgroupBarrier();
    var own = 0u;
    for (var batch = 0u; batch < TILE / THREADS; batch += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let entry = entry_at(tile.line, tile.nth * TILE + (batch + k) * THREADS + thread);
            own |= u32(!comes_before(threshold, entry) & (entry.z != NO_ENTRY.z)) << (batch + k);
        }
    }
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
