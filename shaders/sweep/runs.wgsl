// For the scatter: which tile to take, and where its runs go, by looking back.

#include sweep/look_back

// What the first thread tells the others.
var<workgroup> told: u32;

// Tiles go to workgroups in the order in which those start, so no tile waits for one that has not.
fn claim_tile(nth_in_grid: u32) -> u32 {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            atomicStore(&run_offsets[own_digit(nth)], 0u);
        }
    }
    if thread == 0u {
        told = add_tables(ticket_cell(params.turn), 1u);
    }
    return workgroupUniformLoad(&told);
}

// Ranking counts them too, but by then later tiles would be waiting.
fn publish_counts(number: u32, digits: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&run_offsets[(*digits)[k]], 1u);
    }
    workgroupBarrier();
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            publish_count(number, own_digit(nth), atomicLoad(&run_offsets[own_digit(nth)]));
        }
    }
}

fn find_runs_in_output(number: u32) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX {
            let smaller = read_tables(start_cell(turn(params.turn).row, digit));
            atomicStore(&run_offsets[digit], smaller + look_back(number, digit));
        }
    }
}

#if LOOSE
// Where ties may fall as they like, a pass need only keep the order that earlier ones have made. A
// tile whose keys all agree in those bits has none to keep, if it has no padding either.
fn takes_any_order(number: u32, length: u32) -> bool {
    let bits = turn(params.turn).earlier_bits;
    if thread == 0u {
        let first = read_keys_in(number * TILE);
        let second = read_keys_in(number * TILE + min(1u, length - 1u));
        let last = read_keys_in(number * TILE + length - 1u);
        let has_order = bits == MANY_BITS || ((ordinal(first) ^ ordinal(last)) & bits) != 0u || length < TILE;
        // Where neighbours share digits, their atomics would queue.
        told = u32(!has_order && digit_of(first) != digit_of(second));
    }
    return workgroupUniformLoad(&told) != 0u;
}

// As `rank_tile`, but with equal digits in any order. That takes one atomic an item.
fn rank_loosely(items: ptr<function, Words>, by_subgroup: bool) -> DigitRuns {
    var runs: DigitRuns;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        runs[nth].start = owned;
        owned += select(0u, atomicLoad(&run_offsets[own_digit(nth) % RADIX]), own_digit(nth) < RADIX);
    }
    let smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        runs[nth].start += smaller;
        if own_digit(nth) < RADIX {
            atomicStore(&stage[own_digit(nth)], runs[nth].start);
        }
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k] = atomicAdd(&stage[(*items)[k]], one_a_lane());
    }
    workgroupBarrier();
    return runs;
}
#endif
