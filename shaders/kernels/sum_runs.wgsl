// The first of two passes of a reduction by key, and its only read of the keys and the numbers: see `sums/runs.wgsl`.

#import main
#import sums/runs
#import sums/tile_of_runs

#writes tails

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    let start = min(workgroup * block_length(grid), count);
    let end = min(start + block_length(grid), count);
    let by_subgroup = subgroups_line_up();
    var tail = Sum();
    for (var first = start; first < end; first += TILE) {
        load_tile(first);
        deal_tile();
        let scan = workgroup_scan(find_runs(first), by_subgroup);
        write_runs(list_start(workgroup, grid), tail, scan);
        tail = combine(tail, scan.total);
    }
    if thread == 0u {
        #unroll
        for (var word = 0u; word < RUN_TAIL_WORDS; word++) {
            write_tails(tail_cell(workgroup, word, grid), tail[word]);
        }
    }
}
