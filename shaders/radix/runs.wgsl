// For the scatter: which tile to take, and where its runs go, from the scanned tables.

#include radix/tables

fn claim_tile(nth_in_grid: u32) -> u32 {
    return nth_in_grid;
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
            atomicStore(&run_offsets[own_digit(nth)], tile.line.start + smaller + starts[nth]);
        }
    }
}
