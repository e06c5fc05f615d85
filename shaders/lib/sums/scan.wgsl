// The workgroup's scan, for sums that start again with each line.

#import sums/number
#import workgroup/any_scan

#switch restarts // or else no line ever ends
#shared scan_rows: (WORDS + 1u) * SCAN_CELLS

// The sum since a line last ended, and then how often one has.
alias Sum = vec3u;

const LINE_END = Sum(0u, 0u, 1u);

fn combine(earlier: Sum, later: Sum) -> Sum {
    return Sum(select(add(earlier.xy, later.xy), later.xy, later.z != 0u), earlier.z + later.z);
}

fn get_row_sum(cell: u32) -> Sum {
    var sum = Sum(get_scan_rows(cell), 0u, 0u);
    if WORDS == 2u {
        sum.y = get_scan_rows(SCAN_CELLS + cell);
    }
    if restarts() {
        sum.z = get_scan_rows(WORDS * SCAN_CELLS + cell);
    }
    return sum;
}

fn set_row_sum(cell: u32, sum: Sum) {
    set_scan_rows(cell, sum.x);
    if WORDS == 2u {
        set_scan_rows(SCAN_CELLS + cell, sum.y);
    }
    if restarts() {
        set_scan_rows(WORDS * SCAN_CELLS + cell, sum.z);
    }
}

#if SUBGROUPS
fn shuffle_sum(own: Sum, source_lane: u32) -> Sum {
    var sum = Sum(warp_shuffle(own.x, source_lane), 0u, 0u);
    if WORDS == 2u {
        sum.y = warp_shuffle(own.y, source_lane);
    }
    if restarts() {
        sum.z = warp_shuffle(own.z, source_lane);
    }
    return sum;
}

fn sum_before_own(through: Sum, own: Sum) -> Sum {
    return select(Sum(), shuffle_sum(through, (lane - 1u) % LANES), lane > 0u);
}
#endif
