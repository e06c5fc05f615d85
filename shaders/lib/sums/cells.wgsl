// The workgroup memory through which numbers go from the threads that load them to those that sum them, and back.

#import sums/scan

// A thread sums ITEMS neighbours. That is an odd number, which spreads the threads over the banks.
const TILE = THREADS * ITEMS;
// Cell 0 has the sum that is carried in. Cell n has the nth item, and later the sum through it.
const CELLS = TILE + 1u;
#shared cells: WORDS * CELLS

alias Numbers = array<Number, ITEMS>;

fn get_cell(cell: u32) -> Number {
    var number = Number(get_cells(cell), 0u);
    if WORDS == 2u {
        number.y = get_cells(CELLS + cell);
    }
    return number;
}

fn set_cell(cell: u32, number: Number) {
    set_cells(cell, number.x);
    if WORDS == 2u {
        set_cells(CELLS + cell, number.y);
    }
}

// `lasts` has a bit for each of this thread's cells that ends a line. Returns the sum to carry into the next tile.
fn scan_cells(carry: Sum, lasts: u32, by_subgroup: bool) -> Sum {
    var numbers: Numbers;
    var own = Sum();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        numbers[k] = get_cell(1u + thread * ITEMS + k);
        own = select(Sum(add(own.xy, numbers[k]), own.z), LINE_END, (lasts & (1u << k)) != 0u);
    }
    let scan = workgroup_scan(own, by_subgroup);
    var running = combine(carry, scan.before).xy;
    if thread == 0u {
        set_cell(0u, running);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        running = add(running, numbers[k]);
        set_cell(1u + thread * ITEMS + k, running);
        running = select(running, Number(), (lasts & (1u << k)) != 0u);
    }
    return combine(carry, scan.total);
}
