// A cheaper ranking for a full tile of narrow keys. One atomic counts an item, in place of eight ballots. That is stable
// if a warp's atomics take effect lane by lane. Some devices do so but none promises it, so the keys' positions must
// confirm it. If they do not, the tile starts afresh.

#import radix/digit
#import scatter/keys
#import workgroup/broadcast

#flag REVERSES_ROUNDS // for tests: the guess is then wrong on every device

var<workgroup> disorder: atomic<u32>;

fn load_full_tile(tile: Tile) -> Words {
    // Else what the fresh start has in common with this would stay in registers.
    let first = opaque(tile_position(0u));
    var keys: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k] = read_keys_in(address(range_of(tile).start + first + k * LANES));
    }
    return keys;
}

// As `find_digits` and `rank_tile`, but equal digits may be out of order. `place_by_guess` finishes the slots.
fn count_by_guess(keys: ptr<function, Words>, slots: ptr<function, Words>, by_subgroup: bool) -> DigitRuns {
    clear_counters();
    if thread == 0u {
        atomicStore(&disorder, 0u);
    }
    let first = opaque(tile_position(0u));
    #unroll
    for (var nth = 0u; nth < ITEMS; nth++) {
        let k = select(nth, ITEMS - 1u - nth, REVERSES_ROUNDS);
        let counter = warp * RADIX + digit_of((*keys)[k]);
        (*slots)[k] = opaque(counter + (atomicAdd(&exchange[counter], one_a_lane()) << 16u));
        (*keys)[k] = opaque((*keys)[k] | (first + k * LANES));
    }
    workgroupBarrier();
    return scan_counters(by_subgroup);
}

// Puts the keys in their slots, and returns whether they rise there by digit and then by position. Ends with a barrier.
fn place_by_guess(keys: ptr<function, Words>, slots: ptr<function, Words>) -> bool {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*slots)[k] = get_exchange((*slots)[k] & 0xffffu) + ((*slots)[k] >> 16u);
    }
    workgroupBarrier();
    reorder(keys, slots);
    workgroupBarrier();
    var last = order_in_slot(max(thread * ITEMS, 1u) - 1u);
    var falls = false;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let next = order_in_slot(thread * ITEMS + k);
        falls |= next < last;
        last = next;
    }
    if falls {
        atomicStore(&disorder, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        set_broadcast(0u, atomicLoad(&disorder));
    }
    return uniform_broadcast().x == 0u;
}

fn order_in_slot(slot: u32) -> u32 {
    let word = get_exchange(swizzled(slot));
    return (ordinal(bare_key(word)) & (params.mask << params.shift)) | (word & POSITION);
}
