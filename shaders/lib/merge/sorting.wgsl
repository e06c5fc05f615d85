// The merge sort within a tile. It loses no item, whatever the comparison says.

#import comparison
#import math
#import merge/path
#import merge/tile
#import workgroup/warp

// What the searches found: how many items of the first run precede a cut.
#shared splits: max(THREADS, 32u)

const THREAD_BITS = firstLeadingBit(THREADS);

// Halving the shares again and again, down to the nth, takes one cut at each level. Level 0 is the last.
fn cut_towards(nth: u32, level: u32) -> u32 {
    return ((nth >> level) | 1u) << level;
}

// The parts of the runs that make the nth share of `size` items. In a tile, `splits` holds each thread's, and
// in a line that of each level's cut.
//
// An inconsistent comparison can give splits that cross. So each is held between those of the levels above, on
// which all shares agree, and then every item is in exactly one share.
fn share_of(runs: Runs, nth: u32, size: u32, levels: u32, in_tile: bool) -> Runs {
    var begin = vec2(0u);
    var end = runs.lengths;
    for (var above = levels; above > 0u; above--) {
        let cut = cut_towards(nth, above - 1u);
        let diagonal = min(cut * size, total(runs));
        let least = max(begin.x + end.y, diagonal) - end.y;
        let split = clamp(get_splits(select(above - 1u, thread - nth + cut, in_tile)), least, min(end.x, diagonal - begin.y));
        begin = select(begin, vec2(split, diagonal - split), cut <= nth);
        end = select(vec2(split, diagonal - split), end, cut <= nth);
    }
    return Runs(runs.starts + begin, end - begin);
}

fn rearrange(items: ptr<function, Items>, to_blocked: bool) {
    (*items)[KEYS] = rearranged((*items)[KEYS], to_blocked);
    if HAS_VALUES {
        (*items)[VALUES] = rearranged((*items)[VALUES], to_blocked);
    }
}

// Each 2^thread_bits neighbouring threads merge their two runs. The items end up blocked.
fn merge_in_tile(items: ptr<function, Items>, runs: Runs, thread_bits: u32, are_blocked: bool) {
    let nth = thread & low_mask(thread_bits);
    offer_keys(items, are_blocked);
    set_splits(thread, split_in_tile(runs, nth * ITEMS));
    workgroupBarrier();
    merge_in_thread(items, share_of(runs, nth, ITEMS, thread_bits, true), are_blocked);
}

// Sorts the first `length` slots. The items come striped, and end up blocked.
fn sort_tile(items: ptr<function, Items>, length: u32) {
    rearrange(items, BLOCKED);
    sort_in_thread(items, length);
    for (var bits = 1u; bits <= THREAD_BITS; bits++) {
        let start = (thread & ~low_mask(bits)) * ITEMS;
        merge_in_tile(items, neighbouring_runs(start, ITEMS << (bits - 1u), length), bits, BLOCKED);
    }
}

// An odd-even sort, which is stable since it swaps only neighbours.
fn sort_in_thread(items: ptr<function, Items>, length: u32) {
    #unroll
    for (var step = 0u; step < ITEMS; step++) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if (k + step) % 2u == 0u && k + 1u < ITEMS {
                order_neighbours(items, k, length);
            }
        }
    }
}

fn order_neighbours(items: ptr<function, Items>, k: u32, length: u32) {
    let keys = vec2((*items)[KEYS][k], (*items)[KEYS][k + 1u]);
    let values = vec2((*items)[VALUES][k], (*items)[VALUES][k + 1u]);
    let swap = slot_of(k + 1u, BLOCKED) < length && word_precedes(keys.y, keys.x);
    (*items)[KEYS][k] = select(keys.x, keys.y, swap);
    (*items)[KEYS][k + 1u] = select(keys.y, keys.x, swap);
    (*items)[VALUES][k] = select(values.x, values.y, swap);
    (*items)[VALUES][k + 1u] = select(values.y, values.x, swap);
}
