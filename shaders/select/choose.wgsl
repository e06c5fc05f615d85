// Adds to each line's cut the digit in which its last item to take falls, and clears the counts.
// The first time there are no counts, and it only sets how many to take. One workgroup a line.

#include select/cut

var<workgroup> counts: array<u32, RADIX>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var nth = workgroup.x; nth < candidates(); nth += grid.x) {
        let tile = uniform_tile_at(candidate_tile(nth), thread);
        if tile.nth == 0u && tile.line.length > 0u {
            choose(candidate_tile(nth), tile.line.length, thread);
        }
    }
}

fn choose(first_tile: u32, length: u32, thread: u32) {
    for (var digit = thread; digit < RADIX; digit += THREADS) {
        counts[digit] = read_cuts(cut_cell(first_tile, digit));
        write_cuts(cut_cell(first_tile, digit), 0u);
    }
    if params.mask == 0u {
        if thread == 0u {
            write_cuts(cut_cell(first_tile, STILL_TO_TAKE), min(params.top, length));
        }
        return;
    }
    let known = read_cuts(cut_cell(first_tile, KNOWN_BITS)) & params.known_mask;
    let to_take = read_cuts(cut_cell(first_tile, STILL_TO_TAKE));
    storageBarrier();
    workgroupBarrier();
    for (var digit = thread; digit < RADIX; digit += THREADS) {
        var smaller = 0u;
        for (var other = 0u; other < digit; other++) {
            smaller += counts[other];
        }
        if smaller < to_take && to_take <= smaller + counts[digit] {
            write_cuts(cut_cell(first_tile, KNOWN_BITS), known | (digit << params.shift));
            write_cuts(cut_cell(first_tile, STILL_TO_TAKE), to_take - smaller);
        }
    }
    workgroupBarrier();
}
