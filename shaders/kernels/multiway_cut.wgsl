// Finds where each tile of a merge's output starts in each piece. One workgroup a tile.
//
// Two pivots enclose the tile's first item, and so leave a window in each piece. A further pivot from those windows
// then replaces one of the two, as in quickselect, until one is that very item.

#import multiway/pivots
#import random
#import workgroup/notice

#const LIST // among so few items, the right one is found by comparing each with all

// The neighbourhoods around a tile's start in which it looks for pivots.
const NEIGHBOURHOODS = 32u;
const NO_PIVOT = 0xffffffffu;

// Words that the threads settle together.
const BELOW = 0u;
const ABOVE = 1u;
const LOWER_PIVOT = 2u;
const UPPER_PIVOT = 3u;
const BID = 4u;
const SUM = 5u;
const LISTED = 6u;
#shared common_words: 7u
#atomic common_words

#shared addresses: max(LIST, THREADS)
#shared keys: KEY_WORDS * LIST

// In ranks: that of the tile's first item, and those at which the windows start and end.
struct Goal {
    rank: u32,
    below: u32,
    above: u32,
}

var<private> thread: u32;
var<private> low: Addresses;
var<private> high: Addresses;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    thread = index;
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let merge = merge_of(number);
        var goal = open_windows(merge);
        while goal.below < goal.rank && goal.rank < goal.above {
            var chosen: u32;
            if goal.above - goal.below > LIST {
                chosen = guess(goal);
            } else {
                chosen = find_in_list(goal);
            }
            goal = narrow_windows(goal, pivot_at(chosen));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if own_piece(k) < merge.pieces {
                write_cuts(cut_cell(number, own_piece(k)), select(high[k], low[k], goal.rank == goal.below));
            }
        }
    }
}

fn own_piece(item: u32) -> u32 {
    return item * THREADS + thread;
}

// Between the nearest pivots that the notes name. A cell that none has written holds rubbish, which is as good a
// name as any.
fn open_windows(merge: Merge) -> Goal {
    let wanted = min(merge.nth * TILE, merge.length);
    let pivots = pivot_count(merge);
    var pivot = NO_PIVOT;
    var rank = 0u;
    if pivots > 0u && thread < NEIGHBOURHOODS {
        let first = max(neighbourhood_of(wanted), NEIGHBOURHOODS / 2u) - NEIGHBOURHOODS / 2u;
        pivot = read_notes(name_note(merge, min(first + thread, 2u * pivots - 1u))) % pivots;
        rank = read_notes(rank_note(merge, pivot));
    }
    if thread == 0u {
        set_common_words(BELOW, 0u);
        set_common_words(ABOVE, merge.length);
        set_common_words(LOWER_PIVOT, NO_PIVOT);
        set_common_words(UPPER_PIVOT, NO_PIVOT);
        set_common_words(BID, 0u);
        set_common_words(SUM, 0u);
        set_common_words(LISTED, 0u);
    }
    workgroupBarrier();
    if pivot != NO_PIVOT && rank <= wanted {
        atomicMax(&common_words[BELOW], rank);
    } else if pivot != NO_PIVOT {
        atomicMin(&common_words[ABOVE], rank);
    }
    workgroupBarrier();
    if pivot != NO_PIVOT && (rank == get_common_words(BELOW) || rank == get_common_words(ABOVE)) {
        set_common_words(select(UPPER_PIVOT, LOWER_PIVOT, rank <= wanted), pivot);
    }
    if thread == 0u {
        set_notice(0u, wanted);
        set_notice(1u, get_common_words(BELOW));
        set_notice(2u, get_common_words(ABOVE));
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        low[k] = noted_cut(merge, get_common_words(LOWER_PIVOT), own_piece(k), own_piece(k));
        high[k] = noted_cut(merge, get_common_words(UPPER_PIVOT), own_piece(k), own_piece(k) + 1u);
    }
    let told = uniform_notice();
    return Goal(told.x, told.y, told.z);
}

fn noted_cut(merge: Merge, pivot: u32, piece: u32, or_start_of: u32) -> u32 {
    var cut = piece_start(merge, or_start_of);
    if pivot != NO_PIVOT && piece < merge.pieces {
        cut = read_notes(cut_note(merge, pivot, piece));
    }
    return cut;
}

// From a random window, a long one more likely, and as far along it as the goal is along them all. It leans towards
// the middle, so that the far pivot is replaced too.
fn guess(goal: Goal) -> u32 {
    var window = Range(0u, 0u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if high[k] - low[k] > window.length {
            window = Range(low[k], high[k] - low[k]);
        }
    }
    let all = f32(goal.above - goal.below);
    let along = mix((f32(goal.rank - goal.below) + 0.5) / all, 0.5, (1.0 - f32(window.length) / all) / 8.0);
    set_addresses(thread, window.start + min(u32(along * f32(window.length)), window.length - 1u));
    // Positive floats rise with their bits.
    let bid = f32(window.length) * f32(1u + scrambled(window.start + goal.below + goal.above) % 256u);
    atomicMax(&common_words[BID], bitcast<u32>(bid) / THREADS * THREADS + thread);
    workgroupBarrier();
    return get_addresses(get_common_words(BID) % THREADS);
}

fn find_in_list(goal: Goal) -> u32 {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if low[k] < high[k] {
            let first = atomicAdd(&common_words[LISTED], high[k] - low[k]);
            for (var at = low[k]; at < high[k]; at++) {
                set_addresses(first + at - low[k], at);
            }
        }
    }
    workgroupBarrier();
    let listed = goal.above - goal.below;
    for (var nth = thread; nth < listed; nth += THREADS) {
        let key = pivot_at(get_addresses(nth)).key;
        set_keys((KEY_WORDS - 1u) * LIST + nth, key.y);
        set_keys(nth, key.x);
    }
    workgroupBarrier();
    for (var nth = thread; nth < listed; nth += THREADS) {
        let own = listed_at(nth);
        var rank = goal.below;
        for (var first = 0u; first < listed; first += 4u) {
            #unroll
            for (var k = 0u; k < 4u; k++) {
                rank += u32((first + k < listed) & precedes(listed_at(first + k), own));
            }
        }
        if rank == goal.rank {
            set_common_words(BID, own.at);
        }
    }
    workgroupBarrier();
    return get_common_words(BID);
}

fn listed_at(nth: u32) -> Pivot {
    let at = nth % LIST;
    return Pivot(vec2(get_keys(at), select(0u, get_keys((KEY_WORDS - 1u) * LIST + at), WIDE)), get_addresses(at));
}

// The pivot itself leaves the windows too, so every round gains.
fn narrow_windows(goal: Goal, pivot: Pivot) -> Goal {
    var starts = low;
    var ends = high;
    var cuts = cuts_of(pivot, &starts, &ends);
    var preceding = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        preceding += cuts[k] - low[k];
    }
    atomicAdd(&common_words[SUM], preceding);
    workgroupBarrier();
    if thread == 0u {
        set_notice(0u, atomicExchange(&common_words[SUM], 0u));
        set_common_words(BID, 0u);
    }
    let rank = goal.below + uniform_notice().x;
    let is_early = rank < goal.rank;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        low[k] = select(low[k], min(cuts[k] + u32(cuts[k] == pivot.at), high[k]), is_early);
        high[k] = select(cuts[k], high[k], is_early);
    }
    return Goal(goal.rank, select(goal.below, rank + 1u, is_early), select(rank, goal.above, is_early));
}
