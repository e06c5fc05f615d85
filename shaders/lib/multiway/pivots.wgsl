// A pivot is an item, which cuts every piece in two: the items that precede it, and the rest.
//
// What is known of a merge's first pivots is noted in the merge's own output, which is free until then:
// - for each pivot, its rank in the merge;
// - for each two pivots' worth of ranks, two cells that may name a pivot which lies there;
// - for each piece, where each pivot cuts it.

#import key
#import multiway/pieces

#param pivots_a_tile
#array keys_in, halves_in?, notes
#atomic notes

// Ties go by address, so no two are equal.
struct Pivot {
    key: vec2u,
    at: u32,
}

// One in each of a thread's pieces.
alias Addresses = array<u32, ITEMS>;

fn pivot_at(at: u32) -> Pivot {
#if WIDE
    return Pivot(bits_that_count(read_keys_in(at), read_halves_in(at)), at);
#else
    return Pivot(bits_that_count(read_keys_in(at), 0u), at);
#endif
}

fn precedes(a: Pivot, b: Pivot) -> bool {
    var is_less = a.at < b.at;
#if WIDE
    is_less = (a.key.y < b.key.y) | ((a.key.y == b.key.y) & is_less);
#endif
    return (a.key.x < b.key.x) | ((a.key.x == b.key.x) & is_less);
}

// Binary searches from each `low` up to its `high`. They go in step, so that their loads are under way together.
fn cuts_of(pivot: Pivot, low: ptr<function, Addresses>, high: ptr<function, Addresses>) -> Addresses {
    var cuts = *low;
    var lengths = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        lengths |= (*high)[k] - (*low)[k];
    }
    for (var stride = (1u << log2_ceil(lengths + 1u)) / 2u; stride > 0u; stride /= 2u) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let probe = cuts[k] + stride - 1u;
            // Given a choice of addresses, a compiler may branch around each load, and they then wait for each other.
            let item = pivot_at(min(probe, max((*high)[k], 1u) - 1u));
            cuts[k] += select(0u, stride, (probe < (*high)[k]) & precedes(item, pivot));
        }
    }
    return cuts;
}

// A lone piece needs none, and might have no room for their notes.
fn pivot_count(merge: Merge) -> u32 {
    return select(0u, div_ceil(merge.length, TILE) * params.pivots_a_tile, merge.pieces > 1u);
}

fn rank_note(merge: Merge, pivot: u32) -> u32 {
    return merge.start + pivot;
}

fn neighbourhood_of(rank: u32) -> u32 {
    return rank / div_ceil(TILE, 2u * params.pivots_a_tile);
}

fn name_note(merge: Merge, neighbourhood: u32) -> u32 {
    return merge.start + pivot_count(merge) + neighbourhood;
}

fn cut_note(merge: Merge, pivot: u32, piece: u32) -> u32 {
    return merge.start + (3u + piece) * pivot_count(merge) + pivot;
}
