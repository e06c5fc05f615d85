// The last kernel of a plain radix pass. A tile learns where its runs go from the scanned tables.

#import radix/digit
#import radix/tables
#import scatter/phases
#import workgroup/entry

#flag GUESSES_RANKS

#if GUESSES_RANKS
#import radix/guess
#endif

fn work_count() -> u32 {
    return tile_count();
}

fn take_work(number: u32) {
    let tile = uniform_tile_at(number, thread);
    let length = range_of(tile).length;
    if length == 0u {
        return;
    }
#if GUESSES_RANKS
    if length == TILE {
        var keys = load_full_tile(tile);
        let by_subgroup = subgroups_line_up();
        find_runs_in_output(number, tile, by_subgroup);
        let touched = touch_values(tile, TILE);
        var slots: Words;
        var runs = count_by_guess(&keys, &slots, by_subgroup);
        runs[0].start |= touched & params.zero;
        if place_by_guess(&keys, &slots) {
            store_tile(tile, TILE, &runs, &slots);
            return;
        }
    }
#endif
    // The keys are on their way while the tables are read.
    var keys: Words;
    load_keys(tile, length, &keys);
    let by_subgroup = subgroups_line_up();
    find_runs_in_output(number, tile, by_subgroup);
    var slots = find_digits(length, &keys);
    let touched = touch_values(tile, length);
    var runs = rank_tile(&slots, by_subgroup);
    runs[0].start |= touched & params.zero;
    reorder(&keys, &slots);
    store_tile(tile, length, &runs, &slots);
}

// A tile's keys follow all smaller digits, and the same digit in its line's earlier tiles.
fn find_runs_in_output(number: u32, tile: Tile, by_subgroup: bool) {
    var starts: array<u32, DIGITS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX {
            var before_line = 0u;
            var through_line = read_tables(total_cell(digit));
            if is_batch() {
                let first = number - tile.nth;
                before_line = count_before(first, digit);
                through_line = count_until(first + div_ceil(tile.line.length, TILE), digit);
            }
            starts[nth] = owned + count_before(number, digit) - before_line;
            owned += through_line - before_line;
        }
    }
    let smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            set_run_offsets(own_digit(nth), tile.line.start + smaller + starts[nth]);
        }
    }
}
