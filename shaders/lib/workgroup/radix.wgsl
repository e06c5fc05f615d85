// The radix sort of a tile, digit by digit, without leaving the workgroup.

#import key
#import workgroup/item
#import workgroup/rank

fn held_slot(item: u32) -> u32 {
    return tile_position(item);
}

// Sorts each sequence of 2^bits slots, by the key's bits in the items' first word.
fn sort_sequences(items: ptr<function, Items>, bits: u32, length: u32, by_subgroup: bool) {
    // The sequence is the most significant digit: sorting by it last brings each item home.
    let key_passes = div_ceil(params.high_bit - params.low_bit, RADIX_BITS);
    let sequence_passes = div_ceil(log2_ceil(THREADS * ITEMS) - bits, RADIX_BITS);
    for (var nth = 0u; nth < key_passes + sequence_passes; nth++) {
        let by_key = nth < key_passes;
        let shift = select(bits + (nth - key_passes) * RADIX_BITS, params.low_bit + nth * RADIX_BITS, by_key);
        var slots: Words;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            slots[k] = (select((*items)[k][SLOT], (*items)[k][0], by_key) >> shift) % RADIX;
        }
        _ = rank_tile(&slots, by_subgroup);
        move_to_slots(items, &slots);
    }
}

fn move_to_slots(items: ptr<function, Items>, slots: ptr<function, Words>) {
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        if word > 0u {
            workgroupBarrier();
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange((*slots)[k], (*items)[k][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k][word] = get_exchange(held_slot(k));
        }
    }
}
