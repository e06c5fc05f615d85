// The first levels of every search in one array, in workgroup memory. They lie level by level, as in a heap: in sorted
// order, all of a level's keys would share one bank.

#import key
#import lines
#import sides

#const TREE_LEVELS

const NODES = 1u << TREE_LEVELS;
const NODES_A_THREAD = (NODES + THREADS - 1u) / THREADS;
#shared tree: NODES * KEY_WORDS

// The tree leaves each query a range of 2^this keys.
fn levels_below_tree() -> u32 {
    return max(32u - countLeadingZeros(count - min(count, 1u)), TREE_LEVELS) - TREE_LEVELS;
}

// Node 0 is the last key. A query that follows it follows all.
fn fill_tree(thread: u32) {
    #unroll
    for (var k = 0u; k < NODES_A_THREAD; k++) {
        let node = (k * THREADS + thread) % NODES;
        let depth = firstLeadingBit(node | 1u);
        let leaves = select((2u * node + 1u - (2u << depth)) << (TREE_LEVELS - 1u - depth), NODES, node == 0u);
        let key = field_of(max(min(leaves << levels_below_tree(), count), 1u) - 1u, false);
        set_tree(node, key.x);
        if WIDE {
            set_tree(NODES * (KEY_WORDS - 1u) + node, key.y);
        }
    }
    workgroupBarrier();
}

fn node_precedes(node: u32, query: vec2u, on_a_tie: bool) -> bool {
    let low_word = select(0u, get_tree(NODES * (KEY_WORDS - 1u) + node), WIDE);
    return field_precedes(vec2(get_tree(node), low_word), query, on_a_tie);
}

// How many keys are known to precede the query.
fn descend_tree(query: vec2u, on_a_tie: bool) -> u32 {
    var node = 1u;
    #unroll
    for (var level = 0u; level < TREE_LEVELS; level++) {
        node = 2u * node + u32(node_precedes(node, query, on_a_tie));
    }
    return select(min((node - NODES) << levels_below_tree(), count), count, node_precedes(0u, query, on_a_tie));
}
