// A prefix sum of one value a thread, of any type `Sum` whose zero value is the sum of nothing.
//
// The importer defines that type, `combine`, `shuffle_sum`, `sum_before_own`, and `get_row_sum` and
// `set_row_sum` for SCAN_CELLS cells of workgroup memory.

#import math
#import workgroup/warp

#expects Sum, combine, get_row_sum, set_row_sum, shuffle_sum, sum_before_own

// A row holds one warp's values and then their sum. The odd stride also spreads rows over banks.
const SCAN_ROW = LANES + 1u;
const SCAN_CELLS = WARPS * SCAN_ROW;

struct Scan {
    before: Sum,
    total: Sum,
}

#if SUBGROUPS
// The sum through each of the first so many lanes. NVIDIA's subgroupInclusiveAdd is a subroutine twice as long, and it
// knows no warps.
fn through_lanes(value: Sum, lanes: u32) -> Sum {
    var through = value;
    #unroll
    for (var bit = 0u; bit < LANE_BITS; bit++) {
        if (1u << bit) < lanes {
            let earlier = shuffle_sum(through, (lane - (1u << bit)) % LANES);
            through = combine(select(Sum(), earlier, lane >= (1u << bit)), through);
        }
    }
    return through;
}
#endif

// Returns the sum over earlier lanes, and leaves the warp's sum at the end of its row.
fn warp_scan(value: Sum, by_subgroup: bool) -> Sum {
    let row = warp * SCAN_ROW;
#if SUBGROUPS
    if by_subgroup {
        let through = through_lanes(value, LANES);
        if lane == LANES - 1u {
            set_row_sum(row + LANES, through);
        }
        workgroupBarrier();
        return sum_before_own(through, value);
    }
#endif
    set_row_sum(row + lane, value);
    workgroupBarrier();
    if thread < WARPS {
        var sum = Sum();
#if RARELY_PORTABLE
        for (var i = 0u; i < opaque(LANES); i++) {
#else
        #unroll
        for (var i = 0u; i < LANES; i++) {
#endif
            let next = get_row_sum(thread * SCAN_ROW + i);
            set_row_sum(thread * SCAN_ROW + i, sum);
            sum = combine(sum, next);
        }
        set_row_sum(thread * SCAN_ROW + LANES, sum);
    }
    workgroupBarrier();
    return get_row_sum(row + lane);
}

// Sums `value` over earlier threads and over all. A barrier must part two calls.
fn workgroup_scan(value: Sum, by_subgroup: bool) -> Scan {
    var scan = Scan(warp_scan(value, by_subgroup), Sum());
#if SUBGROUPS
    // For each thread to add up so many warps would take longer than all else.
    if WARPS >= 16u && WARPS <= LANES && by_subgroup {
        let through = through_lanes(get_row_sum(min(lane, WARPS - 1u) * SCAN_ROW + LANES), WARPS);
        let before = select(Sum(), shuffle_sum(through, (warp - 1u) % LANES), warp > 0u);
        return Scan(combine(before, scan.before), shuffle_sum(through, (WARPS - 1u) % LANES));
    }
#endif
    if RARELY_PORTABLE && WARPS >= 16u && WARPS <= LANES {
        // Unrolled, it would take a register for each warp from the common path.
        for (var other = opaque(WARPS); other > 0u; other--) {
            scan = with_warp(scan, other - 1u);
        }
    } else {
        #unroll
        for (var back = 0u; back < WARPS; back++) {
            scan = with_warp(scan, WARPS - 1u - back);
        }
    }
    return scan;
}

fn with_warp(later: Scan, other: u32) -> Scan {
    let sum = get_row_sum(other * SCAN_ROW + LANES);
    return Scan(combine(select(Sum(), sum, other < warp), later.before), combine(sum, later.total));
}
