// The bitonic network on a tile. A thread holds ITEMS consecutive slots, so a comparator joins two
// of its own registers, two lanes of a warp, or two warps.
//
// Stage s sorts sequences of 2^(s + 1) slots. It folds each sequence, comparing slot i with
// i ^ (2^(s + 1) - 1), and then halves it again and again, comparing i with i ^ 2^m for m from s - 1
// down. Every comparator puts the lesser item first, so padding at the end never moves.

#import math
#import workgroup/exchange
#import workgroup/item
#import workgroup/warp

const ITEM_BITS = firstLeadingBit(ITEMS);

fn held_slot(item: u32) -> u32 {
    return thread * ITEMS + item;
}

// Sorts each sequence of 2^sequence_bits slots. All from `length` on are padding.
fn sort_sequences(items: ptr<function, Items>, sequence_bits: u32, length: u32, by_subgroup: bool) {
    let bits = min(sequence_bits, log2_ceil(length));
#if SPECIALIZE
    #unroll
    for (var level = 0u; level < ITEM_BITS; level++) {
        if level < bits {
            compare_in_thread(items, low_mask(level + 1u));
            halve_in_thread(items, level, 0u);
        }
    }
    for (var level = ITEM_BITS; level < bits; level++) {
        fold(items, level, by_subgroup);
        halve(items, level, 0u, by_subgroup);
    }
#else
    // One flat loop, since FXC's time multiplies with each call and each level of loops.
    var level = 0u;
    var bit = 0u;
    while level < bits {
        let mask = select(1u << bit, low_mask(level + 1u), bit == level);
        if bit < ITEM_BITS {
            compare_in_thread(items, mask);
        } else {
            compare_across_threads(items, mask >> ITEM_BITS, mask % ITEMS, by_subgroup);
        }
        level += u32(bit == 0u);
        bit = select(bit - 1u, level, bit == 0u);
    }
#endif
}

// The first step of a stage whose sequences span threads.
fn fold(items: ptr<function, Items>, level: u32, by_subgroup: bool) {
    compare_across_threads(items, low_mask(level + 1u - ITEM_BITS), ITEMS - 1u, by_subgroup);
}

// The steps at distances 2^m, for m from `high` - 1 down to `low`.
fn halve(items: ptr<function, Items>, high: u32, low: u32, by_subgroup: bool) {
    for (var above = high; above > max(low, ITEM_BITS); above--) {
        compare_across_threads(items, 1u << (above - 1u - ITEM_BITS), 0u, by_subgroup);
    }
    halve_in_thread(items, ITEM_BITS, low);
}

fn halve_in_thread(items: ptr<function, Items>, high: u32, low: u32) {
    #unroll
    for (var nth = 0u; nth < ITEM_BITS; nth++) {
        let bit = ITEM_BITS - 1u - nth;
        if bit < high && bit >= low {
            compare_in_thread(items, 1u << bit);
        }
    }
}

fn compare_in_thread(items: ptr<function, Items>, item_mask: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k < (k ^ item_mask) {
            put_in_order(items, k, k ^ item_mask);
        }
    }
}

// Compares item k with item k ^ item_mask of thread ^ thread_mask. Each side keeps one.
fn compare_across_threads(items: ptr<function, Items>, thread_mask: u32, item_mask: u32, by_subgroup: bool) {
    var partners: Items;
#if SUBGROUPS
    if by_subgroup && thread_mask < LANES {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            #unroll
            for (var word = 0u; word < WORDS; word++) {
                partners[k][word] = subgroupShuffleXor((*items)[k ^ item_mask][word], thread_mask);
            }
        }
        keep_own_side(items, &partners, thread_mask);
        return;
    }
#endif
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(k * THREADS + thread, (*items)[k ^ item_mask][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            partners[k][word] = get_exchange(k * THREADS + ((thread ^ thread_mask) % THREADS));
        }
    }
    keep_own_side(items, &partners, thread_mask);
}

fn keep_own_side(items: ptr<function, Items>, partners: ptr<function, Items>, thread_mask: u32) {
    let is_upper = thread > (thread ^ thread_mask);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let own = (*items)[k];
        let partner = (*partners)[k];
        (*items)[k] = either(own, partner, precedes(partner, own) != is_upper);
    }
}
