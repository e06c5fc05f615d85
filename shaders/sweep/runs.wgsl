// For the scatter: which tile to take, and where its runs go, by looking back.

#include sweep/look_back

var<workgroup> ticket: u32;

// Tiles go to workgroups in the order in which those start, so no tile waits for one that has not.
fn claim_tile(nth_in_grid: u32) -> u32 {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            atomicStore(&run_offsets[own_digit(nth)], 0u);
        }
    }
    if thread == 0u {
        ticket = add_tables(ticket_cell(params.turn), 1u);
    }
    return workgroupUniformLoad(&ticket);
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
