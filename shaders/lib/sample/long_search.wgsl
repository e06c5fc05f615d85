// Finds the bucket of each item of a tile, by long keys. The tree has the splitters whole, or else their prefixes. An item
// that ties with some of those narrows them down word by word, so it reads each of its own words once.

#import long_key
#import sample/source
#import sample/tree

#if HAS_LATER_WORDS
const NODE_WORDS = KEY_WORDS;
#else
const NODE_WORDS = KEY_WORDS + 1u;
#endif
// `exchange` has a tree for each word, and then the counts. With later words, the low half of a bucket's count holds the
// last bucket whose splitter has a lesser prefix.
const COUNTS = NODE_WORDS * BUCKETS;

struct Tree {
    range: u32,
    buckets: u32,
}

// Any words that it lacks are zero.
fn node_at(node: u32) -> vec3u {
    var words = vec3(get_exchange(node), get_exchange(BUCKETS + node), 0u);
    if NODE_WORDS > 2u {
        words.z = get_exchange(2u * BUCKETS + node);
    }
    return words;
}

// Has two barriers.
fn plant_tree(range: u32, buckets: u32, first: u32) -> Tree {
    for (var node = thread; node < BUCKETS; node += THREADS) {
        #unroll
        for (var nth = 0u; nth < NODE_WORDS; nth++) {
            set_exchange(nth * BUCKETS + node, select(0xffffffffu, read_splitters(splitter_cell(range, nth, node)), is_used(node, buckets)));
        }
    }
    next_phase();
    for (var bucket = 1u + thread; HAS_LATER_WORDS && bucket < buckets; bucket += THREADS) {
        set_exchange(COUNTS + bucket, last_with_lesser_prefix(bucket));
    }
    next_phase();
    return Tree(range, buckets);
}

fn last_with_lesser_prefix(bucket: u32) -> u32 {
    let prefix = node_at(mirrored(bucket));
    var bounds = vec2(0u, bucket - 1u);
    for (var probe = bounds.y; bounds.x < bounds.y; probe = middle_of(bounds)) {
        bounds = narrowed(bounds, probe, any(node_at(mirrored(probe)) != prefix));
    }
    return bounds.x;
}

fn find_buckets(tree: Tree, leads: Leads, start: u32, length: u32) -> Words {
    var thirds: Words;
    if NODE_WORDS > 2u {
        thirds = load_thirds(numbered(start, length), length);
    }
    var found: Words;
    #unroll
    for (var level = 0u; level < BUCKET_BITS; level++) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let node = found[k] + (1u << level);
            let splitter = node_at(node);
            found[k] = select(found[k], node, key_precedes(splitter.xy, vec2(leads.firsts[k], leads.seconds[k]), splitter.z <= thirds[k]));
        }
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        found[k] = min(mirrored(found[k]), tree.buckets - 1u);
#if HAS_LATER_WORDS
        if all(node_at(mirrored(found[k])).xy == vec2(leads.firsts[k], leads.seconds[k])) & is_filled(k, length) {
            found[k] = search_ties(tree, found[k], value_at(start + slot_of(k)));
        }
#endif
    }
    return found;
}

// The splitters after the first of the bounds, up to the second, have the item's words so far.
fn search_ties(tree: Tree, last: u32, address: u32) -> u32 {
    var bounds = vec2(get_exchange(COUNTS + last) & 0xffffu, last);
    for (var nth = KEY_WORDS; bounds.x < bounds.y && nth <= longest_key(); nth++) {
        // A string that is a splitter would be read to its end.
        if HAS_STRINGS && splitter_position(tree.range, mirrored(bounds.y)) == address {
            break;
        }
        let word = word_of_key(address, nth);
        var lesser = bounds;
        var not_greater = bounds;
        // The ends come first, since they often show that all these splitters share the word.
        var probe = bounds.y;
        while not_greater.x < not_greater.y || lesser.x < lesser.y {
            let other = word_of_key(splitter_position(tree.range, mirrored(probe)), nth);
            lesser = narrowed(lesser, probe, other < word);
            not_greater = narrowed(not_greater, probe, other <= word);
            let open = select(lesser, not_greater, not_greater.x < not_greater.y);
            probe = select(middle_of(open), open.x + 1u, probe == bounds.y && other == word);
        }
        bounds = vec2(lesser.x, not_greater.x);
    }
    return bounds.y;
}
