// Stable ranking of a tile by one digit: where does each item go if the tile is sorted by it?
//
// A thread holds ITEMS items. Each warp takes a range of the tile, lane by lane, so that loads
// coalesce and the order of rounds and lanes is the order of positions. It counts its digits in
// RADIX words of `exchange`, which has LANES more after all the counters.

#import digits
#import math
#import workgroup/exchange
#import workgroup/scan

#atomic exchange
#const BATCH // the items that one round of the ballots' loop takes. It divides ITEMS
#flag IN_STEP // a subgroup's atomics are known to take effect in the order in which it issues them

// What `exchange` needs to hold first the counters, and then the tile.
const RANKING_WORDS = max(THREADS * ITEMS, WARPS * RADIX + LANES);
const COUNTERS_EACH = RADIX / LANES;
const HALF_WARPS = (LANES + 15u) / 16u;

// The digits whose books this thread keeps. Those from RADIX up do not exist.
fn own_digit(nth: u32) -> u32 {
    return thread * DIGITS_EACH + nth;
}

// The slots that one digit takes in the sorted tile.
struct DigitRun {
    start: u32,
    length: u32,
}

alias DigitRuns = array<DigitRun, DIGITS_EACH>;

#if SUBGROUPS
// Counts one item a lane, and returns how many with this digit the warp has met before it.
fn count_by_ballots(digit: u32) -> u32 {
    var peers = WHOLE_WARP;
    #unroll
    for (var bit = 0u; bit < RADIX_BITS; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        peers &= warp_ballot(is_set) ^ select(0xffffffffu, 0u, is_set);
    }
    let earlier_peers = countOneBits(peers & ((1u << lane) - 1u));
    let last_peer = firstLeadingBit(peers);
    // The other lanes add to a word of no meaning. With no branch here, the rounds can overlap.
    let counter = select(WARPS * RADIX + lane, warp * RADIX + digit, lane == last_peer);
    let earlier_rounds = atomicAdd(&exchange[counter], earlier_peers + 1u);
#if !IN_STEP
    // The next round's lane may be another, and WGSL gives two threads' atomics no order without this.
    workgroupBarrier();
#endif
    return warp_shuffle(earlier_rounds, last_peer) + earlier_peers;
}
#endif

// The same through workgroup memory alone. Lanes find their peers by signing in to the top half of
// the counter, which has room for 16; a wider warp signs in a half at a time.
// Signing out needs no order against the next signing in: sums commute, and a barrier precedes each look.
fn count_by_signing_in(digit: u32) -> u32 {
    let counter = warp * RADIX + digit;
    let seat = 16u + lane % 16u;
    var seen = 0u;
    #unroll
    for (var half = 0u; half < HALF_WARPS; half++) {
        let mine = lane / 16u == half;
        if mine {
            atomicAdd(&exchange[counter], (1u << seat) + 1u);
        }
        workgroupBarrier();
        if mine {
            seen = get_exchange(counter);
        }
        workgroupBarrier();
        if mine {
            atomicSub(&exchange[counter], 1u << seat);
        }
    }
    return (seen & 0xffffu) - countOneBits(seen >> seat);
}

// Lets a loop reach every item at a constant index, which keeps them in registers.
fn rotate(items: ptr<function, Words>, by: u32) {
    var before = *items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k] = before[(k + by) % ITEMS];
    }
}

// Puts above each digit, from bit 16, how many equal digits precede it in its warp's range.
fn count_in_warps(items: ptr<function, Words>, by_subgroup: bool) {
#if SUBGROUPS
    if by_subgroup {
        // A loop of a few rounds compiles much sooner than one long stretch of code.
        for (var left = select(opaque(ITEMS), ITEMS, BATCH == ITEMS); left > 0u; left -= BATCH) {
            #unroll
            for (var k = 0u; k < BATCH; k++) {
                (*items)[k] = opaque((*items)[k] | (count_by_ballots((*items)[k]) << 16u));
            }
            rotate(items, BATCH);
        }
        return;
    }
#endif
#if RARELY_PORTABLE
    // A third of the code, and so of the time to compile it, would be this loop unrolled.
    for (var left = opaque(ITEMS); left > 0u; left--) {
        (*items)[0] |= count_by_signing_in((*items)[0]) << 16u;
        rotate(items, 1u);
    }
#else
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k] |= count_by_signing_in((*items)[k]) << 16u;
    }
#endif
}

// Turns each counter into the slot of the first item that it counted.
fn scan_counters(by_subgroup: bool) -> DigitRuns {
    var runs: DigitRuns;
    var counts: array<array<u32, WARPS>, DIGITS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            #unroll
            for (var other = 0u; other < WARPS; other++) {
                counts[nth][other] = get_exchange(other * RADIX + own_digit(nth));
                owned += counts[nth][other];
            }
        }
    }
    var slot = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        runs[nth].start = slot;
        if own_digit(nth) < RADIX {
            #unroll
            for (var other = 0u; other < WARPS; other++) {
                // Narrow warps are too many for registers to hold their counts meanwhile.
                if LANES < 32u {
                    counts[nth][other] = get_exchange(other * RADIX + own_digit(nth));
                }
                set_exchange(other * RADIX + own_digit(nth), slot);
                slot += counts[nth][other];
            }
        }
        runs[nth].length = slot - runs[nth].start;
    }
    return runs;
}

fn clear_counters() {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < COUNTERS_EACH; k++) {
        set_exchange(k * THREADS + thread, 0u);
    }
    workgroupBarrier();
}

// Replaces each item's digit with its slot, and returns the runs of this thread's own digits.
// Begins and ends with a barrier, so `exchange` may be in use right before and after.
fn rank_tile(items: ptr<function, Words>, by_subgroup: bool) -> DigitRuns {
    clear_counters();
    count_in_warps(items, by_subgroup);
    workgroupBarrier();
    let runs = scan_counters(by_subgroup);
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let digit = (*items)[k] % RADIX;
        (*items)[k] = get_exchange(warp * RADIX + digit) + ((*items)[k] >> 16u);
    }
    workgroupBarrier();
    return runs;
}
