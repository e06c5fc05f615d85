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

// Where ties may fall as they like, the first pass may place the tiles' runs in any order. So each
// tile takes its places from a cursor, and none looks back.
fn takes_from_cursors() -> bool {
    return LOOSE && turn(params.turn).earlier_bits == 0u;
}

var<private> taken_places: array<u32, DIGITS_EACH>;

// Ranking counts them too, but by then later tiles would be waiting.
fn publish_counts(number: u32, length: u32, digits: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&run_offsets[(*digits)[k]], 1u);
    }
    workgroupBarrier();
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX && takes_from_cursors() {
            let counted = atomicLoad(&run_offsets[digit]) - select(0u, TILE - length, digit == RADIX - 1u);
            taken_places[nth] = add_tables(start_cell(turn(params.turn).row, digit), counted);
        } else if digit < RADIX {
            publish_count(number, digit, atomicLoad(&run_offsets[digit]));
        }
    }
}

fn find_runs_in_output(number: u32) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX && takes_from_cursors() {
            atomicStore(&run_offsets[digit], taken_places[nth]);
        } else if digit < RADIX {
            // A turn with no bits has only digit 0, in a row whose cursors may have moved.
            let smaller = select(0u, read_tables(start_cell(turn(params.turn).row, digit)), digit > 0u);
            atomicStore(&run_offsets[digit], smaller + look_back(number, digit));
        }
    }
}
