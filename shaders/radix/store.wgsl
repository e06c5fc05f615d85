// For the scatter: takes a tile's words through `stage` into their sorted slots, and out in runs.

// Regular keys cut a tile of a power of two into runs that all start in one bank.
fn swizzled(slot: u32) -> u32 {
    return select(slot, slot ^ (slot / 32u % 32u), countOneBits(TILE) == 1u);
}

fn reorder(items: ptr<function, Words>, slots: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[swizzled((*slots)[k])], (*items)[k]);
    }
}

// A bucket takes longer to find again than to bring along.
fn carry_digits(digits: ptr<function, Words>, slots: ptr<function, Words>) {
    reorder(digits, slots);
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*digits)[k] = atomicLoad(&stage[swizzled(k * THREADS + thread)]);
    }
    workgroupBarrier();
}

// Returns each slot's place in the output. Only with PARTITION are `digits` the slots' own. With WIDE
// the values are the keys' other halves and lie beside them, so the keys wait in `keys` to leave with those.
fn store_keys(length: u32, digits: ptr<function, Words>, keys: ptr<function, Words>) -> Words {
    var places: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let key = atomicLoad(&stage[swizzled(slot)]);
#if PARTITION
        let digit = (*digits)[k];
#else
        let digit = digit_of(key);
#endif
        places[k] = address(atomicLoad(&run_offsets[digit]) + slot);
        (*keys)[k] = key;
        if slot < length && !WIDE {
#if HALVES
            store_half(slot, length, places[k], key);
#else
            write_keys_out(places[k], key);
#endif
        }
    }
    return places;
}

#if HALVES
// The last pass of 16-bit keys packs them. Two of one run share a plain store; at a run's end the
// other half of the word is another workgroup's, or not ours at all.
fn store_half(slot: u32, length: u32, place: u32, key: u32) {
    let half = params.keys_out_start % 4u / 2u + place;
    let is_low = half % 2u == 0u;
    let other_slot = select(slot - 1u, slot + 1u, is_low);
    let other = atomicLoad(&stage[swizzled(min(other_slot, TILE - 1u))]);
    if other_slot >= length || digit_of(other) != digit_of(key) {
        let shift = select(0u, 16u, is_low);
        replace_keys_out(half / 2u, 0xffff0000u >> shift, key >> shift);
    } else if is_low {
        write_keys_out(half / 2u, other | (key >> 16u));
    }
}
#endif

#if VALUES
fn store_values(length: u32, places: ptr<function, Words>, keys: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let value = atomicLoad(&stage[swizzled(slot)]);
        if slot < length {
            write_values_out((*places)[k], value);
            if WIDE {
                write_keys_out((*places)[k], (*keys)[k]);
            }
        }
    }
}
#endif
