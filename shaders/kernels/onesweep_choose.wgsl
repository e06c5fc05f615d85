// Turns `totals` into each digit's start, leaves them zero for the next sort, and chooses the passes.
// One workgroup.
//
// A digit place that holds the same digit in every key needs no pass. And if passes on a few of the top
// places cut the keys into buckets that fit a workgroup, a local sort does the rest. If the top place
// alone does, its buckets are the local sort's chunks as they stand.

#import decisions/writer
#import onesweep/tables
#import workgroup/scan

#const PLACES
#param passes // the scatters that follow
#param least_passes // 1 if the items must leave their source
#param chunk // the most items that a workgroup of the local sort takes
#param longest_bucket // see `first_global_place`
#flag MAY_GUESS // a bucket that turns out too long can still be sorted
#array totals
#array chunks? // if a local sort follows
#writes chunks, decisions, tables, totals

#if MAY_GUESS
#import onesweep/spot_verdict
#endif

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
#if MAY_GUESS
    read_findings();
#endif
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
        let differing = differing_places();
        choose_passes(differing, first_global_place(differing));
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
    if place == PLACES - 1u {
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

fn choose_passes(differing: u32, first_place: u32) {
    let taken = assign_passes(differing & ~low_mask(first_place), first_place == 0u);
    let source = select(IN_ALTERNATE, IN_OUTPUT, ends_in_output(taken));
    if first_place == 0u {
        start_local_sort(NO_LOCAL_SORT, 0u, 0u);
    } else if first_place == PLACES - 1u && atomicLoad(&commonest[first_place]) <= params.chunk {
        start_local_sort(source, 0u, RADIX);
    } else {
        start_local_sort(source, bits_from(first_place), 0u);
    }
}

// The places below this one are left to the local sort.
//
// No bucket is longer than the count of any of its digits. Short of that, the longest is guessed as if the
// digits were independent, and a sample must bear that out.
fn first_global_place(differing: u32) -> u32 {
    let worth = passes_worth_a_local_sort();
    let fitting = f32(params.longest_bucket);
    var guess = f32(count);
    var bound = count;
    for (var place = PLACES - 1u; place >= LOWEST_CUT; place--) {
        let most = atomicLoad(&commonest[place]);
        guess *= f32(most) / f32(max(count, 1u));
        bound = min(bound, most);
        var fits = bound <= params.longest_bucket;
#if MAY_GUESS
        fits |= place < PLACES - 1u && seems_to_fit(place, guess, fitting);
#endif
        if fits && guess < fitting && countOneBits(differing & low_mask(place)) >= worth {
            return place;
        }
    }
    return 0u;
}

// Passes go back and forth, and the last of params.passes writes the output.
fn ends_in_output(taken: u32) -> bool {
    return taken % 2u == params.passes % 2u;
}

// Gives the first passes to these places, and returns how many it takes. A pass with no bits only
// moves the items: out of an input that must stay intact, or home from the alternate buffer.
fn assign_passes(wanted_places: u32, is_last: bool) -> u32 {
    var taken = max(countOneBits(wanted_places), params.least_passes);
    taken += u32(is_last && !ends_in_output(taken));
    var places = wanted_places;
    var earlier_bits = 0u;
    for (var nth = 0u; nth < params.passes; nth++) {
        let place = select(firstTrailingBit(places), 0u, places == 0u);
        let bits = params.key_mask >> shift_of_place(place);
        let at = 4u * nth;
        write_decisions(at, select(IDLE, earlier_bits, nth < taken));
        write_decisions(at + 1u, place);
        write_decisions(at + 2u, shift_of_place(place));
        write_decisions(at + 3u, select(bits % RADIX, 0u, places == 0u));
        write_tables(ticket_cell(nth), 0u);
        earlier_bits = select(MANY_BITS, (bits % RADIX) << shift_of_place(place), earlier_bits == 0u);
        places &= places - 1u;
    }
    return taken;
}
