// Finds the bucket of each item of a tile, in the tree of its range's splitters. The tree has one word of each.
//
// An equal key precedes a splitter from a later tile, and follows one from an earlier tile. So the first kind is raised by
// one, and the search needs no positions. The few splitters from this very tile are then looked at one by one.
//
// A WIDE key's word says where it lies between the first splitter and the last. If they are too far apart for that to be
// exact, an item that ties with a splitter searches again, by all its words.

#import sample/source
#import sample/tree

#expects EXCHANGE_WORDS

// `exchange` starts with the tree. Then each bucket has a word for the kernel to count in, from bit 16, which it has cleared.
// Those words' low halves list the tile's own splitters.
const COUNTS = BUCKETS;

var<workgroup> own_splitters: atomic<u32>;
// The greatest word cannot be raised. It stays as it is, and the tile's items are kept from the buckets that follow.
var<workgroup> last_bucket: atomic<u32>;

// Of one tile's search.
struct Tree {
    range: u32,
    buckets: u32,
    // The tile's first position in the range.
    first: u32,
    // A WIDE key's word is what it exceeds `least` by, without so many of its last bits.
    least: vec2u,
    lost_bits: u32,
}

fn difference(key: vec2u, least: vec2u) -> vec2u {
    return key - least - vec2(u32(key.y < least.y), 0u);
}

// WIDE splitters have words from 1 to 2^31, so that other keys have room on both sides.
fn search_word(tree: Tree, key: vec2u) -> u32 {
    if !WIDE {
        return key.x;
    }
    let excess = difference(key, tree.least);
    let bits = tree.lost_bits % 32u;
    let shifted = vec2(excess.x >> bits, (excess.y >> bits) | ((excess.x << 1u) << (31u - bits)));
    let kept = select(shifted, vec2(0u, shifted.x), tree.lost_bits >= 32u);
    return select(select(min(kept.y, SIGN), SIGN, kept.x > 0u) + 1u, 0u, key_precedes(key, tree.least, false));
}

// Has two barriers.
fn plant_tree(range: u32, buckets: u32, first: u32) -> Tree {
    var tree = Tree(range, buckets, first, vec2(0u), 0u);
    if WIDE {
        tree.least = splitter_key(range, mirrored(1u));
        let spread = difference(splitter_key(range, mirrored(buckets - 1u)), tree.least);
        tree.lost_bits = select(33u - countLeadingZeros(spread.x), spread.y >> 31u, spread.x == 0u);
    }
    var splitters: array<vec3u, NODES_EACH>;
    #unroll
    for (var nth = 0u; nth < NODES_EACH; nth++) {
        var node = (nth * THREADS + thread) % BUCKETS;
        node = select(node, 0u, LISTED && mirrored(node) >= buckets);
        splitters[nth] = vec3(splitter_key(range, node), splitter_position(range, node));
    }
    if thread == 0u {
        atomicStore(&own_splitters, 0u);
        atomicStore(&last_bucket, buckets - 1u);
    }
    next_phase();
    #unroll
    for (var nth = 0u; nth < NODES_EACH; nth++) {
        if nth * THREADS + thread < BUCKETS {
            plant(tree, nth * THREADS + thread, search_word(tree, splitters[nth].xy), splitters[nth].z);
        }
    }
    next_phase();
    return tree;
}

fn plant(tree: Tree, node: u32, word: u32, position: u32) {
    let is_exact = is_used(node, tree.buckets) & (tree.lost_bits == 0u);
    let is_own = is_exact & (position - tree.first < TILE);
    let is_later = is_exact & (position >= tree.first + TILE);
    let is_greatest = word == 0xffffffffu;
    set_exchange(node, select(0xffffffffu, word + u32(is_later & !is_greatest), is_used(node, tree.buckets)));
    if is_own {
        set_exchange(COUNTS + atomicAdd(&own_splitters, 1u), node);
    }
    if is_later & is_greatest {
        atomicMin(&last_bucket, mirrored(node) - 1u);
    }
}

fn find_buckets(tree: Tree, ordinals: Leads, start: u32, length: u32) -> Words {
    var words: Words;
    var found: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = search_word(tree, vec2(ordinals.firsts[k], ordinals.seconds[k]));
    }
    #unroll
    for (var level = 0u; level < BUCKET_BITS; level++) {
        // Most listed ranges have too few buckets to need the top of the tree.
        if !LISTED || (BUCKETS >> (level + 1u)) < tree.buckets {
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                // The very clamp that an index gets, so that one instruction serves for both.
                let node = min(found[k] + (1u << level), EXCHANGE_WORDS - 1u);
                found[k] = select(found[k], node, words[k] >= get_exchange(node));
            }
        }
    }
    let last = atomicLoad(&last_bucket);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let ties = WIDE && tree.lost_bits > 0u && get_exchange(found[k]) == words[k];
        found[k] = min(mirrored(found[k]), last);
        if ties {
            found[k] = search_exactly(tree, found[k], vec2(ordinals.firsts[k], ordinals.seconds[k]), slot_of(k));
        }
    }
    for (var nth = 0u; nth < atomicLoad(&own_splitters); nth++) {
        step_back(tree, get_exchange(COUNTS + nth) & 0xffffu, words, &found);
    }
    return found;
}

// The item lies in the bucket `last` or before. Most often only that one's splitter has its word.
fn search_exactly(tree: Tree, last: u32, key: vec2u, slot: u32) -> u32 {
    let shares_word = get_exchange(mirrored(last - 1u)) == get_exchange(mirrored(last));
    var bounds = vec2(select(max(last, 1u) - 1u, 0u, shares_word), last);
    while bounds.x < bounds.y {
        let node = mirrored(middle_of(bounds));
        let is_earlier = splitter_position(tree.range, node) <= tree.first + slot;
        bounds = narrowed(bounds, middle_of(bounds), key_precedes(splitter_key(tree.range, node), key, is_earlier));
    }
    return bounds.x;
}

// The items that lie before one of the tile's own splitters, and have its key, have been taken to follow it.
fn step_back(tree: Tree, node: u32, words: Words, buckets: ptr<function, Words>) {
    let splitter = get_exchange(node);
    var is_met = false;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        is_met |= words[k] == splitter;
    }
    if is_met {
        let earlier_slots = splitter_position(tree.range, node) - tree.first;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*buckets)[k] -= u32((words[k] == splitter) & is_filled(k, earlier_slots));
        }
    }
}
