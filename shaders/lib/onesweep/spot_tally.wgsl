// The spot check's sample. It borrows the histogram's `counts`.

#import onesweep/spot_check
#import onesweep/tables
#import random

#expects counts, get_counts, read_keys_in, set_counts, write_totals
#writes totals

// The bits, then the counters of a byte each, and then the findings.
const COUNTERS = SEEN_BITS / 32u;
const FULLEST = COUNTERS + SAMPLES / 4u;
const REPEATS = FULLEST + 1u;
const TALLY_WORDS = FULLEST + FINDINGS;

// Of the buckets that the passes on this place and those above it would leave.
fn spot_check(thread: u32, place: u32) {
    for (var word = thread; word < TALLY_WORDS; word += THREADS) {
        set_counts(word, 0u);
    }
    workgroupBarrier();
    // The sample takes longer than a short sort's whole histogram, so it is drawn only if its verdict can matter.
    let matters = count > 0u && place >= passes_worth_a_local_sort();
    for (var first = 0u; first < SAMPLES && matters; first += THREADS * ITEMS) {
        tally(first + thread, bits_from(place));
    }
    workgroupBarrier();
    if thread < FINDINGS {
        write_totals(findings_cell(place) + thread, get_counts(FULLEST + thread));
    }
    workgroupBarrier();
}

fn tally(first_sample: u32, bits: u32) {
    // From anywhere: one from each stretch of a sorted array would never meet in a bucket.
    var keys: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k] = read_keys_in(scrambled((first_sample + k * THREADS) % SAMPLES) % count);
    }
    var fullest = 0u;
    var repeats = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if first_sample + k * THREADS < SAMPLES {
            let bit = scrambled(ordinal(keys[k]) & bits) % SEEN_BITS;
            repeats += (atomicOr(&counts[bit / 32u], 1u << (bit % 32u)) >> (bit % 32u)) & 1u;
            // A counter that overflows has shown enough by then.
            let counter = bit / (SEEN_BITS / SAMPLES);
            let shift = counter % 4u * 8u;
            fullest = max(fullest, 1u + ((atomicAdd(&counts[COUNTERS + counter / 4u], 1u << shift) >> shift) & 0xffu));
        }
    }
    atomicMax(&counts[FULLEST], fullest);
    atomicAdd(&counts[REPEATS], repeats);
}
