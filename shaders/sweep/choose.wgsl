// Turns `totals` into each digit's start, leaves them zero for the next sort, and chooses the passes.
// One workgroup.
//
// A digit that is the same in every key needs no pass. And if a few of the top digits cut the keys
// into runs that fit a workgroup, the other digits are left to a finish in workgroup memory.
// If the top digit alone does, its runs are the finish's `chunks` as they stand.

#include sweep/outcome
#include sweep/tables
#include workgroup/scan

const CELLS = ROWS * RADIX;

// For each row, the count of its most common digit.
var<workgroup> commonest: array<atomic<u32>, ROWS>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
    join_team(invocation);
    var totals: array<u32, CELLS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        if own_cell(nth) < CELLS {
            totals[nth] = read_totals(own_cell(nth));
        }
        owned += totals[nth];
    }
    for (var row = thread; row < ROWS; row += THREADS) {
        atomicStore(&commonest[row], 0u);
    }
    // One scan serves all rows, since each adds up to the count.
    var before = workgroup_scan(owned, subgroups_line_up()).before;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        if own_cell(nth) < CELLS {
            let row = own_cell(nth) / RADIX;
            note_run(row, own_cell(nth) % RADIX, before - row * count, totals[nth]);
        }
        before += totals[nth];
    }
    workgroupBarrier();
    if thread == 0u {
        choose_route();
    }
}

fn own_cell(nth: u32) -> u32 {
    return thread * CELLS_EACH + nth;
}

fn note_run(row: u32, digit: u32, start: u32, length: u32) {
    atomicMax(&commonest[row], length);
    write_tables(start_cell(row, digit), start);
    write_totals(row * RADIX + digit, 0u);
#if MAY_FINISH
    if row == ROWS - 1u {
        // An empty run may start past the end.
        write_chunks(2u * digit, select(0u, start, length > 0u));
        write_chunks(2u * digit + 1u, length);
    }
#endif
}

fn choose_route() {
    var differing = 0u;
    for (var row = 0u; row < ROWS; row++) {
        differing |= u32(atomicLoad(&commonest[row]) < count) << row;
    }
    let first_row = first_global_row(differing);
    let rows = differing & ~low_mask(first_row);
    if WIDE {
        _ = give_turns(0u, rows & low_mask(LOW_ROWS), 0u, true);
    }
    let low_bits = select(0u, MANY_BITS, (rows & low_mask(LOW_ROWS)) != 0u);
    let taken = give_turns(LOW_ROWS, rows & ~low_mask(LOW_ROWS), low_bits, first_row == 0u);
    let finish = select(FINISH_FROM_SPARE, FINISH_FROM_OUTPUT, ends_in_output(taken));
    if first_row == 0u {
        start_finish(NO_FINISH, 0u, 0u);
    } else if first_row == ROWS - 1u && atomicLoad(&commonest[first_row]) <= params.chunk {
        start_finish(finish, 0u, RADIX);
    } else {
        start_finish(finish, params.key_mask & ~low_mask(shift_of_row(first_row)), 0u);
    }
}

// The rows below this one are left to the finish. It costs less than two passes, or than three in a
// short sort, whose time is all latency.
//
// The longest run is guessed as if the digits were independent. Where they are not, `rarest` still
// bounds it, so that many workgroups share the runs that turn out too long.
fn first_global_row(differing: u32) -> u32 {
    let worth = select(2u, 3u, count <= params.short_sort);
    var longest = f32(count);
    var rarest = count;
    for (var row = ROWS - 1u; row >= LOW_ROWS && countOneBits(differing & low_mask(row)) >= worth; row--) {
        let most = atomicLoad(&commonest[row]);
        longest *= f32(most) / f32(count);
        rarest = min(rarest, most);
        if longest < f32(params.longest_run) && rarest <= max(count / params.least_runs, params.longest_run) {
            return row;
        }
    }
    return 0u;
}

// Turns go back and forth, and the last of a word's params.turns writes the output.
fn ends_in_output(taken: u32) -> bool {
    return taken % 2u == params.turns % 2u;
}

// Gives one word's first turns to these rows, and returns how many it takes. A turn with no bits only
// moves the items: out of an input that must stay intact, or home from the spare.
fn give_turns(first_turn: u32, wanted_rows: u32, sorted_before: u32, is_last: bool) -> u32 {
    var taken = max(countOneBits(wanted_rows), params.least_turns);
    taken += u32(is_last && !ends_in_output(taken));
    var rows = wanted_rows;
    var earlier_bits = sorted_before;
    for (var nth = 0u; nth < params.turns; nth++) {
        let row = select(firstTrailingBit(rows), 0u, rows == 0u);
        let bits = select(params.key_mask, 0xffffffffu, row < LOW_ROWS) >> shift_of_row(row);
        let at = 4u * (first_turn + nth);
        write_route(at, select(IDLE, earlier_bits, nth < taken));
        write_route(at + 1u, row);
        write_route(at + 2u, shift_of_row(row));
        write_route(at + 3u, select(bits % RADIX, 0u, rows == 0u));
        write_tables(ticket_cell(first_turn + nth), 0u);
        earlier_bits = select(MANY_BITS, (bits % RADIX) << shift_of_row(row), earlier_bits == 0u);
        rows &= rows - 1u;
    }
    return taken;
}
