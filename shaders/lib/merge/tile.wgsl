// Merges within a tile. Threads hold its items, and each merges ITEMS neighbours of the result, from keys in `exchange`.

#import merge/path
#import workgroup/exchange
#import workgroup/warp

#expects held_precedes
#const HELD_WORDS // of a key
#flag HAS_VALUES

// A thread whose share has run out reads on past it.
const EXCHANGE_WORDS = HELD_WORDS * (PADDED_SLOTS + 2u * ITEMS);
const HALVES_START = EXCHANGE_WORDS - EXCHANGE_WORDS / HELD_WORDS;

alias Items = array<Words, 3>;
const KEYS = 0u;
const VALUES = 1u;
const HALVES = 2u;

// A thread's slots are neighbours, which it can merge, or are spread out so that loads and stores coalesce.
const BLOCKED = true;
const STRIPED = false;

fn slot_of(item: u32, is_blocked: bool) -> u32 {
    return select(item * THREADS + thread, thread * ITEMS + item, is_blocked);
}

fn key_in(items: ptr<function, Items>, k: u32) -> vec2u {
    return vec2((*items)[KEYS][k], select(0u, (*items)[HALVES][k], HELD_WORDS > 1u));
}

fn set_key(items: ptr<function, Items>, k: u32, key: vec2u) {
    (*items)[KEYS][k] = key.x;
    if HELD_WORDS > 1u {
        (*items)[HALVES][k] = key.y;
    }
}

fn offer_words(held: Words, is_blocked: bool, start: u32) {
    var words = held;
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(start + cell(slot_of(k, is_blocked)), words[k]);
    }
    workgroupBarrier();
}

fn rearranged(held: Words, to_blocked: bool) -> Words {
    offer_words(held, !to_blocked, 0u);
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = get_exchange(cell(slot_of(k, to_blocked)));
    }
    return words;
}

fn offer_keys(items: ptr<function, Items>, are_blocked: bool) {
    offer_words((*items)[KEYS], are_blocked, 0u);
    if HELD_WORDS > 1u {
        offer_words((*items)[HALVES], are_blocked, HALVES_START);
    }
}

fn held_in_tile(slot: u32) -> vec2u {
    return vec2(get_exchange(cell(slot)), select(0u, get_exchange(HALVES_START + cell(slot)), HELD_WORDS > 1u));
}

// Takes the first ITEMS of the merge of `own`, which are parts of the offered keys. The items end up blocked.
fn merge_in_thread(items: ptr<function, Items>, own: Runs, were_blocked: bool) {
    let ends = own.starts + own.lengths;
    var at = own.starts;
    var first = held_in_tile(at.x);
    var second = held_in_tile(at.y);
    var sources: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let takes_first = at.x < ends.x && (at.y >= ends.y || !held_precedes(second, first));
        set_key(items, k, select(second, first, takes_first));
        sources[k] = select(at.y, at.x, takes_first);
        at += vec2u(vec2(takes_first, !takes_first));
        let next = held_in_tile(sources[k] + 1u);
        first = select(first, next, takes_first);
        second = select(next, second, takes_first);
    }

    if HAS_VALUES {
        offer_words((*items)[VALUES], were_blocked, 0u);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[VALUES][k] = get_exchange(cell(sources[k]));
        }
    }
}
