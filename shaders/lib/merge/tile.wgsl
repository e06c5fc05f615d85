// Merges and sorts a tile. Threads hold its items, and each merges ITEMS neighbours of the result, from keys in `exchange`.

#import comparison
#import math
#import merge/path
#import workgroup/exchange
#import workgroup/warp

#expects word_at
#flag HAS_VALUES

// A thread whose share has run out reads on past it.
const EXCHANGE_WORDS = PADDED_SLOTS + 2u * ITEMS;
const THREAD_BITS = firstLeadingBit(THREADS);

alias Items = array<Words, 2>;
const KEYS = 0u;
const VALUES = 1u;

// A thread's slots are neighbours, which it can merge, or are spread out so that loads and stores coalesce.
const BLOCKED = true;
const STRIPED = false;

fn slot_of(item: u32, is_blocked: bool) -> u32 {
    return select(item * THREADS + thread, thread * ITEMS + item, is_blocked);
}

fn offer_words(held: Words, is_blocked: bool) {
    var words = held;
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(cell(slot_of(k, is_blocked)), words[k]);
    }
    workgroupBarrier();
}

fn rearranged(held: Words, to_blocked: bool) -> Words {
    offer_words(held, !to_blocked);
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = get_exchange(cell(slot_of(k, to_blocked)));
    }
    return words;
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
    offer_words((*items)[KEYS], are_blocked);
    set_splits(thread, search_split(runs, nth * ITEMS, true));
    workgroupBarrier();

    let own = share_of(runs, nth, ITEMS, thread_bits, true);
    let ends = own.starts + own.lengths;
    var at = own.starts;
    var heads = vec2(word_at(at.x, true), word_at(at.y, true));
    var sources: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let takes_first = at.x < ends.x && (at.y >= ends.y || !word_precedes(heads.y, heads.x));
        let taken = vec2(takes_first, !takes_first);
        (*items)[KEYS][k] = select(heads.y, heads.x, takes_first);
        sources[k] = select(at.y, at.x, takes_first);
        at += vec2u(taken);
        heads = select(heads, vec2(word_at(sources[k] + 1u, true)), taken);
    }

    if HAS_VALUES {
        offer_words((*items)[VALUES], are_blocked);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[VALUES][k] = get_exchange(cell(sources[k]));
        }
    }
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
