// A prefix sum of one value a thread.

#include common/math
#include workgroup/team

// A row holds one team's values and then their sum. The odd stride also spreads rows over banks.
const SCAN_ROW = LANES + 1u;
var<workgroup> scan_rows: array<u32, TEAMS * SCAN_ROW>;

struct Scan {
    before: u32,
    total: u32,
}

// Returns the sum over earlier lanes, and leaves the team's sum at the end of its row.
fn team_scan(value: u32, by_subgroup: bool) -> u32 {
    let row = team * SCAN_ROW;
#if SUBGROUPS
    if by_subgroup {
        // NVIDIA's subgroupExclusiveAdd is a subroutine twice as long, and it knows no teams.
        var through = value;
        #unroll
        for (var bit = 0u; bit < LANE_BITS; bit++) {
            let earlier = team_shuffle(through, (lane - (1u << bit)) % LANES);
            through += select(0u, earlier, lane >= (1u << bit));
        }
        if lane == LANES - 1u {
            scan_rows[row + LANES] = through;
        }
        workgroupBarrier();
        return through - value;
    }
#endif
    scan_rows[row + lane] = value;
    workgroupBarrier();
    if thread < TEAMS {
        var sum = 0u;
#if RARELY_PORTABLE
        for (var i = 0u; i < opaque(LANES); i++) {
#else
        #unroll
        for (var i = 0u; i < LANES; i++) {
#endif
            let next = scan_rows[thread * SCAN_ROW + i];
            scan_rows[thread * SCAN_ROW + i] = sum;
            sum += next;
        }
        scan_rows[thread * SCAN_ROW + LANES] = sum;
    }
    workgroupBarrier();
    return scan_rows[row + lane];
}

// Sums `value` over earlier threads and over all. A barrier must part two calls.
fn workgroup_scan(value: u32, by_subgroup: bool) -> Scan {
    var scan = Scan(team_scan(value, by_subgroup), 0u);
    #unroll
    for (var other = 0u; other < TEAMS; other++) {
        let sum = scan_rows[other * SCAN_ROW + LANES];
        scan.before += select(0u, sum, other < team);
        scan.total += sum;
    }
    return scan;
}
