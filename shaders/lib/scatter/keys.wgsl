// Takes a tile's keys in, through `exchange` into their sorted slots, and out in runs.

#import key
#import tiles
#import workgroup/rank

#array keys_in, keys_out
#flag PACKS_HALVES // the keys have 16 bits, and leave two to a word

fn source_of(tile: Tile, length: u32, position: u32) -> u32 {
    return address(range_of(tile).start + min(position, length - 1u));
}

fn load_keys(tile: Tile, length: u32, keys: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*keys)[k] = read_keys_in(source_of(tile, length, tile_position(k)));
    }
}

// Positions past `length` take the last digit. Being last by position too, they rank after every
// real key, into the slots from `length` up, which are never stored.
fn find_digits(length: u32, keys: ptr<function, Words>) -> Words {
    var digits: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        digits[k] = select(RADIX - 1u, digit_of((*keys)[k]), tile_position(k) < length);
    }
    return digits;
}

// Regular keys cut a tile of a power of two into runs that all start in one bank.
fn swizzled(slot: u32) -> u32 {
    return select(slot, slot ^ (slot / 32u % 32u), countOneBits(TILE) == 1u);
}

fn reorder(items: ptr<function, Words>, slots: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(swizzled((*slots)[k]), (*items)[k]);
    }
}

// Returns each slot's address in the output.
fn store_keys(length: u32) -> Words {
    var addresses: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let key = get_exchange(swizzled(slot));
        addresses[k] = address(get_run_offsets(digit_of(key)) + slot);
        if slot < length {
            store_key(slot, length, addresses[k], key);
        }
    }
    return addresses;
}

#if PACKS_HALVES
#atomic keys_out

// The last pass of 16-bit keys packs them. Two of one run share a plain store; at a run's end the
// other half of the word is another workgroup's, or not ours at all.
fn store_key(slot: u32, length: u32, at: u32, key: u32) {
    let half = params.keys_out_start % 4u / 2u + at;
    let is_low = half % 2u == 0u;
    let other_slot = select(slot - 1u, slot + 1u, is_low);
    let other = get_exchange(swizzled(min(other_slot, TILE - 1u)));
    if other_slot >= length || digit_of(other) != digit_of(key) {
        let shift = select(0u, 16u, is_low);
        replace_keys_out(half / 2u, 0xffff0000u >> shift, key >> shift);
    } else if is_low {
        write_keys_out(half / 2u, other | (key >> 16u));
    }
}
#else
fn store_key(slot: u32, length: u32, at: u32, key: u32) {
    write_keys_out(at, key);
}
#endif
