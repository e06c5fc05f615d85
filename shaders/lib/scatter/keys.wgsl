// Takes a tile's keys in, through `exchange` into their sorted slots, and out in runs.

#import key
#import tiles
#import workgroup/rank

#array keys_in, keys_out?
#flag NARROW // the keys have at most 16 bits, so each takes its position in the tile along, below itself
#array indices? // where those are the payload, they need no exchange of their own
#array pairs_out? // of a key and such an index, in place of both arrays
#pairs pairs_out
#flag PACKS_HALVES // the keys have 16 bits, and leave two to a word
#expects digit_of, get_run_offsets
#writes indices, keys_out, pairs_out

const POSITION = 0xffffu;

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
        if NARROW {
            (*keys)[k] = opaque((*keys)[k] | tile_position(k));
        }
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

fn bare_key(word: u32) -> u32 {
    return word & ~select(0u, POSITION, NARROW);
}

// Returns each slot's address in the output.
fn store_keys(tile: Tile, length: u32) -> Words {
    var addresses: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let word = get_exchange(swizzled(slot));
        addresses[k] = address(get_run_offsets(digit_of(bare_key(word))) + slot);
        if slot < length {
#if keys_out
            if !PACKS_HALVES {
                write_keys_out(addresses[k], bare_key(word));
            }
#endif
#if indices
            write_indices(addresses[k], tile.nth * TILE + (word & POSITION));
#elif pairs_out
            write_pairs_out(addresses[k], vec2(bare_key(word), tile.nth * TILE + (word & POSITION)));
#endif
        }
    }
    return addresses;
}

#if PACKS_HALVES
#atomic keys_out

const PAIRS_EACH = (ITEMS + 1u) / 2u;

fn key_in_slot(slot: u32) -> u32 {
    return bare_key(get_exchange(swizzled(slot)));
}

// Which half of the output's words takes this slot's key.
fn half_for(slot: u32, key: u32) -> u32 {
    return params.keys_out_start % 4u / 2u + get_run_offsets(digit_of(key)) + slot;
}

// The last pass of 16-bit keys packs them. Two neighbours of one run share a plain store, and one of them has an odd slot.
fn store_halves(length: u32, runs: ptr<function, DigitRuns>) {
    #unroll
    for (var k = 0u; k < PAIRS_EACH; k++) {
        let slot = 2u * (k * THREADS + thread) + 1u;
        let key = key_in_slot(min(slot, TILE - 1u));
        let half = half_for(slot, key);
        let other_slot = slot + 1u - half % 2u * 2u;
        let other = key_in_slot(min(other_slot, TILE - 1u));
        if (max(slot, other_slot) < length) & (digit_of(other) == digit_of(key)) {
            write_keys_out(half / 2u, select(key | (other >> 16u), other | (key >> 16u), half % 2u == 0u));
        }
    }
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let start = (*runs)[nth].start;
        let end = min(start + (*runs)[nth].length, length);
        if start < end {
            store_if_alone(start, 1u);
            store_if_alone(end - 1u, 0u);
        }
    }
}

// At a run's end the other half of the word is another workgroup's, or not ours at all.
fn store_if_alone(slot: u32, lone_half: u32) {
    let key = key_in_slot(slot);
    let half = half_for(slot, key);
    if half % 2u == lone_half {
        let shift = 16u - 16u * lone_half;
        replace_keys_out(half / 2u, 0xffff0000u >> shift, key >> shift);
    }
}
#endif
