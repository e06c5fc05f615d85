// Takes a few pivots for each tile of a merge, from all over its pieces, and notes where they cut each piece.
//
// Neighbouring threads take neighbouring pivots and the same pieces, so their searches share most of their loads.

#import multiway/pivots

#const PIVOTS // a workgroup's. It divides THREADS

#shared ranks: PIVOTS
#atomic ranks

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let all_pivots = tile_count() * params.pivots_a_tile;
    for (var first = workgroup.x * PIVOTS; first < all_pivots; first += grid.x * PIVOTS) {
        let number = first + thread % PIVOTS;
        let merge = merge_of(min(number, all_pivots - 1u) / params.pivots_a_tile);
        let pivot = merge.nth * params.pivots_a_tile + number % params.pivots_a_tile;
        let exists = number < all_pivots && pivot < pivot_count(merge);
        if thread < PIVOTS {
            set_ranks(thread, 0u);
        }
        workgroupBarrier();
        if exists {
            atomicAdd(&ranks[thread % PIVOTS], cut_pieces(merge, pivot, thread / PIVOTS * ITEMS));
        }
        workgroupBarrier();
        if exists && thread < PIVOTS {
            write_notes(rank_note(merge, pivot), get_ranks(thread));
            // Of several, any may stay.
            write_notes(name_note(merge, neighbourhood_of(get_ranks(thread))), pivot);
        }
    }
}

// The pieces take turns, each time a little further along. That spreads the pivots evenly over the merge, whether its
// pieces overlap or not.
fn draw(merge: Merge, pivot: u32) -> Pivot {
    let start = piece_start(merge, pivot % merge.pieces);
    let length = piece_start(merge, pivot % merge.pieces + 1u) - start;
    return pivot_at(start + min(u32(f32(pivot) / f32(pivot_count(merge)) * f32(length)), length - 1u));
}

// Returns how many items of this thread's pieces precede the pivot.
fn cut_pieces(merge: Merge, number: u32, own_piece: u32) -> u32 {
    let pivot = draw(merge, number);
    var preceding = 0u;
    for (var first = own_piece; first < merge.pieces; first += THREADS / PIVOTS * ITEMS) {
        var starts: Addresses;
        var ends: Addresses;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            starts[k] = piece_start(merge, first + k);
            ends[k] = piece_start(merge, first + k + 1u);
        }
        var cuts = cuts_of(pivot, &starts, &ends);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            preceding += cuts[k] - starts[k];
            if first + k < merge.pieces {
                write_notes(cut_note(merge, number, first + k), cuts[k]);
            }
        }
    }
    return preceding;
}
