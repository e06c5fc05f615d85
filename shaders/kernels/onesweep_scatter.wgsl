// One pass of Onesweep. A tile learns where its runs go by looking back at the tiles before it.

#import onesweep/look_back
#import scatter/phases
#import workgroup/entry
#import workgroup/broadcast

#flag UNSTABLE // equal keys may end in any order

// Each defines `takes_any_order` and `rank`.
#if UNSTABLE
#import onesweep/unstable
#else
#import onesweep/stable
#endif

fn work_count() -> u32 {
    let guess_held = local_sort().bucket_bits != 0u && local_sort().guess_failed == 0u;
    let is_idle = chosen_pass().earlier_bits == IDLE || (guess_held && params.pass_number >= GUESSED_PASSES);
    return select(tile_count(), 0u, is_idle);
}

fn take_work(nth_in_grid: u32) {
    let number = claim_tile();
    let tile = uniform_tile_at(number, thread);
    let length = range_of(tile).length;
    if length == 0u {
        return;
    }
    var keys: Words;
    load_keys(tile, length, &keys);
    let in_any_order = takes_any_order(number, length);
    var slots = find_digits(length, &keys);
    // Later tiles wait for the counts, so all that can wait comes after them.
    publish_counts(number, &slots);
    let touched = touch_values(tile, length);
    let by_subgroup = subgroups_line_up();
    var runs = rank(&slots, in_any_order, by_subgroup);
    runs[0].start |= touched & params.zero;
    reorder(&keys, &slots);
    find_runs_in_output(number);
    store_tile(tile, length, &runs, &slots);
}

// Tiles go to workgroups in the order in which those start, so no tile waits for one that has not.
fn claim_tile() -> u32 {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            set_exchange(own_digit(nth), 0u);
        }
    }
    if thread == 0u {
        set_broadcast(0u, add_tables(ticket_cell(params.pass_number), 1u));
    }
    return uniform_broadcast().x;
}

// Ranking counts them too, but too late. `exchange` holds the counts for now.
fn publish_counts(number: u32, digits: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&exchange[(*digits)[k]], 1u);
    }
    workgroupBarrier();
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX {
            publish_count(number, digit, get_exchange(digit));
        }
    }
}

fn find_runs_in_output(number: u32) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX {
            let smaller = read_tables(start_cell(chosen_pass().place, digit));
            set_run_offsets(digit, smaller + look_back(number, digit));
        }
    }
}
