// Turns each row of `table` into its exclusive prefix sum and its total. One workgroup a digit.

#include radix/blocks
#include workgroup/scan

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
    let by_subgroup = join_team(invocation);
    for (var digit = workgroup.x; digit < RADIX; digit += grid.x) {
        scan_row(digit, by_subgroup);
    }
}

fn scan_row(digit: u32, by_subgroup: bool) {
    let blocks = blocks_in_use();
    var carry = 0u;
    for (var chunk = 0u; chunk < blocks; chunk += THREADS * ITEMS) {
        let first = chunk + thread * ITEMS;
        var counts: array<u32, ITEMS>;
        var sum = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            counts[k] = 0u;
            if first + k < blocks {
                counts[k] = read_table(block_cell(digit, first + k));
            }
            sum += counts[k];
        }
        let scan = workgroup_scan(sum, by_subgroup);
        var before = carry + scan.before;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if first + k < blocks {
                write_table(block_cell(digit, first + k), before);
            }
            before += counts[k];
        }
        carry += scan.total;
        workgroupBarrier();
    }
    if thread == 0u {
        write_table(total_cell(digit), carry);
    }
}
