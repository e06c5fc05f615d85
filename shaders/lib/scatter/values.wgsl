// Takes a word along with each key of a scatter.

#import scatter/keys

#expects params.generate_indices, read_values_in, write_values_out
#writes values_out

// Starts the values on their way into the cache, at one register a thread. WGSL has no prefetch, so
// the caller must seem to use the word.
fn touch_values(tile: Tile, length: u32) -> u32 {
    var word = 0u;
    if params.generate_indices == 0u {
        word = read_values_in(source_of(tile, length, thread * 16u));
    }
    return word;
}

fn load_values(tile: Tile, length: u32, values: ptr<function, Words>) {
    let first = opaque(tile_position(0u));
    if params.generate_indices != 0u {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = tile.nth * TILE + first + k * LANES;
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = read_values_in(source_of(tile, length, first + k * LANES));
        }
    }
}

fn store_values(length: u32, values: ptr<function, Words>, slots: ptr<function, Words>, addresses: ptr<function, Words>) {
    workgroupBarrier();
    reorder(values, slots);
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let value = get_exchange(swizzled(slot));
        if slot < length {
            write_values_out((*addresses)[k], value);
        }
    }
}
