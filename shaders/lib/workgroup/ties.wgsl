// The local sort of long keys. An item is two words and its address, and ties are settled while each thread holds consecutive slots.
//
// Tied neighbours read their keys' next word. While they stay in order, as copies and shared prefixes do, nothing moves.
// Otherwise each item becomes the number of its run, that word and its address, to be sorted again.

#import long_key
#import math
#import workgroup/local_sort

const ADDRESS = 2u;

struct Progress {
    // How many of the keys' words have been read.
    words: u32,
    is_sorted: bool,
}

// Bit k is about a thread's kth item and the one before it, and bit ITEMS about its last and the next thread's first.
struct Links {
    tie: u32,
    fall: u32,
}

// What a workgroup's links show, the most pressing last.
const SETTLED = 0u;
const TIED = 1u;
const FALLING_LINK = 2u;

// `unread` is the first word of the keys that the items lack, and the end of those. Returns whether it has read any,
// which overwrites the items' first two.
fn sort_long_keys(items: ptr<function, Items>, length: u32, unread: vec2u, by_subgroup: bool) -> bool {
    var progress = Progress(unread.x, false);
    while !progress.is_sorted {
        var spots = first_spots(items, length, length);
        sort_from_spots(items, &spots, length, by_subgroup);
        progress = look_into_ties(items, length, vec2(progress.words, unread.y), by_subgroup);
        return_to_slots(items, length);
    }
    return progress.words > unread.x;
}

fn look_into_ties(items: ptr<function, Items>, length: u32, unread: vec2u, by_subgroup: bool) -> Progress {
    var words = unread.x;
    var runs = 0u;
    var ties = filled_links(length) & compare_neighbours(items, 0u).tie & compare_neighbours(items, 1u).tie;
    var state = greatest_of(select(SETTLED, TIED, ties != 0u));
    for (; state == TIED && words < unread.y; words++) {
        runs = ties;
        read_where_tied(items, runs, words);
        let links = compare_neighbours(items, 1u);
        ties = runs & links.tie;
        state = greatest_of(select(select(SETTLED, TIED, ties != 0u), FALLING_LINK, (runs & links.fall) != 0u));
    }
    if state == FALLING_LINK {
        number_runs(items, filled_links(length) & ~runs & low_mask(ITEMS), by_subgroup);
    }
    return Progress(words, state != FALLING_LINK);
}

// Those that join two items.
fn filled_links(length: u32) -> u32 {
    return low_mask(min(length - min(thread * ITEMS, length), ITEMS + 1u)) & ~u32(thread == 0u);
}

fn compare_neighbours(items: ptr<function, Items>, nth: u32) -> Links {
    workgroupBarrier();
    set_exchange(thread, (*items)[0][nth]);
    set_exchange(THREADS + thread, (*items)[ITEMS - 1u][nth]);
    workgroupBarrier();
    var links: Links;
    var previous = get_exchange(THREADS + thread - 1u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        links = with_link(links, k, previous, (*items)[k][nth]);
        previous = (*items)[k][nth];
    }
    return with_link(links, ITEMS, previous, get_exchange(thread + 1u));
}

fn with_link(links: Links, link: u32, earlier: u32, later: u32) -> Links {
    return Links(links.tie | select(0u, 1u << link, later == earlier), links.fall | select(0u, 1u << link, later < earlier));
}

fn read_where_tied(items: ptr<function, Items>, ties: u32, nth: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k][1] = 0u;
        if (ties & (3u << k)) != 0u {
            (*items)[k][1] = word_of_key((*items)[k][ADDRESS], nth);
        }
    }
}

fn number_runs(items: ptr<function, Items>, heads: u32, by_subgroup: bool) {
    let earlier = workgroup_scan(countOneBits(heads), by_subgroup).before;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k][0] = earlier + countOneBits(heads & low_mask(k + 1u));
    }
}
