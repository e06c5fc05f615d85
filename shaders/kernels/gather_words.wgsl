// Fills the long lines of `sink`, a word an item.

#import main
#import tiles

#array sink
#array source? // without it, each item's position in its line
#array order? // the position that each item comes from
#writes sink

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    for (var number = workgroup; number < tile_count(); number += grid) {
        let tile = tile_at(number);
        let length = range_of(tile).length;
        if thread < length {
            // All loads come before the first store, which they could not pass.
            var words: array<u32, ITEMS>;
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                words[k] = word_for(tile.line, tile.nth * TILE + min(k * THREADS + thread, length - 1u));
            }
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                if k * THREADS + thread < length {
                    write_sink(address_in(tile.line, tile.nth * TILE + k * THREADS + thread), words[k]);
                }
            }
        }
    }
}

fn word_for(line: Line, position: u32) -> u32 {
    var word = position;
#if order
    word = read_order(address_in(line, word));
#endif
#if source
    word = read_source(address_in(line, word));
#endif
    return word;
}
