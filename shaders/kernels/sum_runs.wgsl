// The first of two passes of a reduction by key, and its only read of the keys and the numbers: see `sums/runs.wgsl`.

#import sums/runs
#import sums/tile_of_runs

#writes tails

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let start = min(workgroup.x * block_length(grid.x), count);
    let end = min(start + block_length(grid.x), count);
    let by_subgroup = subgroups_line_up();
    var tail = Sum();
    for (var first = start; first < end; first += TILE) {
        load_tile(first);
        deal_tile();
        let scan = workgroup_scan(find_runs(first), by_subgroup);
        write_runs(list_start(workgroup.x, grid.x), tail, scan);
        tail = combine(tail, scan.total);
    }
    if thread == 0u {
        #unroll
        for (var word = 0u; word < RUN_TAIL_WORDS; word++) {
            write_tails(tail_cell(workgroup.x, word, grid.x), tail[word]);
        }
    }
}
