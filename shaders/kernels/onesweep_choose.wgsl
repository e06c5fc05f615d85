// Turns `totals` into each digit's start, leaves them zero for the next sort, and chooses the passes.
// One workgroup.
//
// A digit place that holds the same digit in every key needs no pass. And if passes by the top digits cut the keys
// into buckets that fit a workgroup, a local sort does the rest.

#import onesweep/tables
#import workgroup/scan

#const PLACES
#param passes // the scatters that follow
#param least_passes // 1 if the items must leave their source
#param chunk // the most items that a workgroup of the local sort takes, or 0 if none follows
#param guess_above // with fewer items, the passes that a guess could spare are too short to repay the split
#array totals, decisions
#array chunks?
#writes chunks, decisions, tables, totals

const TOP = PLACES - 1u;
const ALL_PLACES = (1u << PLACES) - 1u;
const CELLS = PLACES * RADIX;
const CELLS_EACH = (CELLS + THREADS - 1u) / THREADS;

// For each place, the count of its most common digit.
var<workgroup> commonest: array<atomic<u32>, PLACES>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) index: u32) {
    join_warp(index);
    var totals: array<u32, CELLS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        if own_cell(nth) < CELLS {
            totals[nth] = read_totals(own_cell(nth));
        }
        owned += totals[nth];
    }
    for (var place = thread; place < PLACES; place += THREADS) {
        atomicStore(&commonest[place], 0u);
    }
    // One scan serves all places, since each adds up to the count.
    var before = workgroup_scan(owned, subgroups_line_up()).before;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        if own_cell(nth) < CELLS {
            let place = own_cell(nth) / RADIX;
            note_bucket(place, own_cell(nth) % RADIX, before - place * count, totals[nth]);
        }
        before += totals[nth];
    }
    workgroupBarrier();
    if thread == 0u {
        choose_passes(differing_places());
    }
}

fn own_cell(nth: u32) -> u32 {
    return thread * CELLS_EACH + nth;
}

fn note_bucket(place: u32, digit: u32, start: u32, length: u32) {
    atomicMax(&commonest[place], length);
    write_tables(start_cell(place, digit), start);
    write_totals(place * RADIX + digit, 0u);
#if chunks
    if place == TOP {
        // An empty bucket may start past the end.
        write_chunks(2u * digit, select(0u, start, length > 0u));
        write_chunks(2u * digit + 1u, length);
    }
#endif
}

// A bit for each.
fn differing_places() -> u32 {
    var differing = 0u;
    for (var place = 0u; place < PLACES; place++) {
        differing |= u32(atomicLoad(&commonest[place]) < count) << place;
    }
    return differing;
}

fn choose_passes(differing: u32) {
    for (var nth = 0u; nth < params.passes; nth++) {
        write_decisions(4u * nth, IDLE);
        write_tables(ticket_cell(nth), 0u);
    }
    var sort = LocalSort();
    if differing == ALL_PLACES && atomicLoad(&commonest[TOP]) <= params.chunk {
        // The top digit's buckets are the chunks as they stand.
        assign_passes(0u, 1u, 1u << TOP);
        sort = LocalSort(IN_ALTERNATE, 0u, RADIX, 0u);
    } else if differing == ALL_PLACES && count > params.guess_above && two_digits_seem_enough() {
        assign_passes(0u, GUESSED_PASSES, 3u << (TOP - 1u));
        assign_passes(GUESSED_PASSES, PLACES, ALL_PLACES);
        sort = LocalSort(IN_OUTPUT, params.key_mask & ~low_mask(shift_of_place(TOP - 1u)), 0u, 0u);
    } else {
        // Passes go back and forth, and the last of params.passes writes the output.
        let needed = max(countOneBits(differing), params.least_passes);
        assign_passes(0u, needed + (params.passes - needed) % 2u, differing);
    }
    write_decisions(LOCAL_SORT, sort.source);
    write_decisions(LOCAL_SORT + 1u, sort.bucket_bits);
    write_decisions(LOCAL_SORT + 2u, sort.chunks);
    write_decisions(LOCAL_SORT + 3u, sort.guess_failed);
}

// Whether the longest bucket of the top two digits fits a chunk by six deviations, if those digits are independent.
fn two_digits_seem_enough() -> bool {
    let longest = f32(atomicLoad(&commonest[TOP])) / f32(count) * f32(atomicLoad(&commonest[TOP - 1u]));
    return longest + 6.0 * sqrt(longest) <= f32(params.chunk);
}

// Gives so many passes from the first to these places. A pass that is left over has no bits, and only moves the
// items: out of an input that must stay intact, or home from the alternate buffer.
fn assign_passes(first: u32, passes: u32, wanted_places: u32) {
    var places = wanted_places;
    var earlier_bits = 0u;
    for (var nth = first; nth < first + passes; nth++) {
        let place = select(firstTrailingBit(places), 0u, places == 0u);
        let bits = params.key_mask >> shift_of_place(place);
        write_decisions(4u * nth, earlier_bits);
        write_decisions(4u * nth + 1u, place);
        write_decisions(4u * nth + 2u, shift_of_place(place));
        write_decisions(4u * nth + 3u, select(bits % RADIX, 0u, places == 0u));
        earlier_bits = select(MANY_BITS, (bits % RADIX) << shift_of_place(place), earlier_bits == 0u);
        places &= places - 1u;
    }
}
