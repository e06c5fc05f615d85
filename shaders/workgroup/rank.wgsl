// Stable ranking of a tile by one digit: where does each item go if the tile is sorted by it?
//
// A thread holds ITEMS items. Each team takes a stretch of the tile, lane by lane, so that loads
// coalesce and the order of rounds and lanes is the order of positions. It counts its digits in
// RADIX words of `stage`, which has LANES more after all the counters.

#include common/math
#include workgroup/scan
#include workgroup/stage

fn tile_position(item: u32) -> u32 {
    return (team * (LANES * ITEMS) + lane) + item * LANES;
}

// Each thread keeps the books for DIGITS_EACH digits. Those from RADIX up do not exist.
fn own_digit(nth: u32) -> u32 {
    return thread * DIGITS_EACH + nth;
}

#if SUBGROUPS
// Counts one item a lane, and returns how many with this digit the team has met before it.
fn count_by_ballots(digit: u32) -> u32 {
    var peers = WHOLE_TEAM;
    #unroll
    for (var bit = 0u; bit < RADIX_BITS; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        peers &= team_ballot(is_set) ^ select(0xffffffffu, 0u, is_set);
    }
    let earlier_peers = countOneBits(peers & ((1u << lane) - 1u));
    let last_peer = firstLeadingBit(peers);
    // The other lanes add to a word of no meaning. With no branch here, the rounds can overlap.
    let counter = select(TEAMS * RADIX + lane, team * RADIX + digit, lane == last_peer);
    let earlier_rounds = atomicAdd(&stage[counter], earlier_peers + 1u);
    return team_shuffle(earlier_rounds, last_peer) + earlier_peers;
}
#endif

// The same through workgroup memory alone. Lanes find their peers by signing in to the top half of
// the counter, which has room for 16; a wider team takes two turns.
fn count_by_signing_in(digit: u32) -> u32 {
    let counter = team * RADIX + digit;
    let seat = 16u + lane % 16u;
    var seen = 0u;
    #unroll
    for (var turn = 0u; turn < TURNS; turn++) {
        let mine = lane / 16u == turn;
        if mine {
            atomicAdd(&stage[counter], (1u << seat) + 1u);
        }
        workgroupBarrier();
        if mine {
            seen = atomicLoad(&stage[counter]);
        }
        workgroupBarrier();
        if mine {
            atomicSub(&stage[counter], 1u << seat);
        }
    }
    return (seen & 0xffffu) - countOneBits(seen >> seat);
}

// Puts above each digit, from bit 16, how many equal digits precede it in its team's stretch.
fn count_in_teams(items: ptr<function, Words>, by_subgroup: bool) {
#if SUBGROUPS
    if by_subgroup {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k] = opaque((*items)[k] | (count_by_ballots((*items)[k]) << 16u));
        }
        return;
    }
#endif
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k] |= count_by_signing_in((*items)[k]) << 16u;
    }
}

// Turns each counter into the slot of the first item that it counted.
fn scan_counters(by_subgroup: bool) -> array<u32, DIGITS_EACH> {
    var run_starts: array<u32, DIGITS_EACH>;
    var counts: array<array<u32, TEAMS>, DIGITS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            #unroll
            for (var other = 0u; other < TEAMS; other++) {
                counts[nth][other] = atomicLoad(&stage[other * RADIX + own_digit(nth)]);
                owned += counts[nth][other];
            }
        }
    }
    var slot = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        run_starts[nth] = slot;
        if own_digit(nth) < RADIX {
            #unroll
            for (var other = 0u; other < TEAMS; other++) {
                atomicStore(&stage[other * RADIX + own_digit(nth)], slot);
                slot += counts[nth][other];
            }
        }
    }
    return run_starts;
}

// Replaces each item's digit with its slot, and returns the first slot of each of this thread's own
// digits. Begins and ends with a barrier, so `stage` may be in use right before and after.
fn rank_tile(items: ptr<function, Words>, by_subgroup: bool) -> array<u32, DIGITS_EACH> {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < COUNTERS_EACH; k++) {
        atomicStore(&stage[k * THREADS + thread], 0u);
    }
    workgroupBarrier();
    count_in_teams(items, by_subgroup);
    workgroupBarrier();
    let run_starts = scan_counters(by_subgroup);
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let digit = (*items)[k] % RADIX;
        (*items)[k] = atomicLoad(&stage[team * RADIX + digit]) + ((*items)[k] >> 16u);
    }
    workgroupBarrier();
    return run_starts;
}
