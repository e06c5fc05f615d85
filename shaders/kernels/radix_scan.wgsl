// Sums each digit's counts in `tables` over earlier blocks, and over all. One workgroup a digit.

#import main
#import radix/tables
#import workgroup/scan

#writes tables

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    for (var digit = workgroup; digit < RADIX; digit += grid) {
        scan_digit(digit);
    }
}

fn scan_digit(digit: u32) {
    let blocks = block_count();
    var carry = 0u;
    for (var chunk = 0u; chunk < blocks; chunk += THREADS * ITEMS) {
        let first = chunk + thread * ITEMS;
        var counts: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            counts[k] = 0u;
            if first + k < blocks {
                counts[k] = read_tables(block_cell(first + k, digit));
            }
        }
        let by_subgroup = subgroups_line_up();
        var sum = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            sum += counts[k];
        }
        let scan = workgroup_scan(sum, by_subgroup);
        var before = carry + scan.before;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if first + k < blocks {
                write_tables(block_cell(first + k, digit), before);
            }
            before += counts[k];
        }
        carry += scan.total;
        workgroupBarrier();
    }
    if thread == 0u {
        write_tables(total_cell(digit), carry);
    }
}
