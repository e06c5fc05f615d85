// The one read of a top-k's keys, which marks those that reach their row's threshold.

#import filter/marking

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let heading = heading_cell(number / div_ceil(count, TILE), 0u);
        let low = select(0u, read_marks(heading + 1u), WIDE);
        mark_tile(number, Entry(read_marks(heading), low, read_marks(heading + 2u)), thread);
    }
}
