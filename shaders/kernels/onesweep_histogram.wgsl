// Adds to `totals` how often each digit occurs in each digit place, and clears the statuses.

#import main
#import onesweep/tables
#import radix/loads

#const PLACES
#array totals
#array keys_out? // where the keys are copied to, if the passes start elsewhere
#atomic totals
#writes keys_out, tables

#shared counts: PLACES * RADIX
#atomic counts

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    for (var cell = thread; cell < PLACES * RADIX; cell += THREADS) {
        set_counts(cell, 0u);
    }
    workgroupBarrier();
    // From the end, which leaves in the cache the keys that the first scatter starts with.
    let ranges = div_ceil(word_count(), THREADS * ITEMS);
    for (var nth = grid - 1u - workgroup; nth < ranges; nth += grid) {
        count_keys((ranges - 1u - nth) * THREADS * ITEMS + thread);
    }
    let statuses = div_ceil(tile_count(), BLOCK_TILES) * BLOCK_CELLS;
    for (var cell = workgroup * THREADS + thread; cell < statuses; cell += grid * THREADS) {
        write_tables(FIRST_STATUS + cell, 0u);
    }
    workgroupBarrier();
    for (var cell = thread; cell < PLACES * RADIX; cell += THREADS) {
        let counted = get_counts(cell);
        if counted > 0u {
            _ = add_totals(cell, counted);
        }
    }
}

fn word_count() -> u32 {
    return div_ceil(keys_before_array() + count, KEYS_A_WORD);
}

fn count_keys(first: u32) {
    var words: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = read_keys_in(min(first + k * THREADS, word_count() - 1u));
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        #unroll
        for (var part = 0u; part < KEYS_A_WORD; part++) {
            // A place before the array wraps round to past its end.
            count_key((first + k * THREADS) * KEYS_A_WORD + part - keys_before_array(), key_in_word(words[k], part));
        }
    }
}

fn count_key(at: u32, key: u32) {
    if at < count {
        let word = ordinal(key) & params.key_mask;
        #unroll
        for (var place = 0u; place < PLACES; place++) {
            atomicAdd(&counts[place * RADIX + (word >> shift_of_place(place)) % RADIX], 1u);
        }
#if keys_out
        write_keys_out(at, key);
#endif
    }
}
