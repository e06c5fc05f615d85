// Clears `bins` and any `new_faults`, and writes to `tile_lines` the long segment, if any, that owns each tile number.
//
// A long segment takes its tile numbers from start / params.tile_spacing on. The spacing is at most
// half a tile, so it is done before the next segment's begin, with no prefix sum to agree on. A
// number's owner is then the segment that holds the last item of that number's spacing.

#import segments/bins
#import segments/offsets

#array bins, tile_lines, new_faults?
#writes bins, new_faults, tile_lines

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var word = id.x; word < 4u * BINS_VECTORS; word += grid.x * THREADS) {
        write_bins(word, 0u);
    }
#if new_faults
    for (var word = id.x; word < 4u; word += grid.x * THREADS) {
        write_new_faults(word, 0u);
    }
#endif
    for (var number = id.x; number < count / params.tile_spacing; number += grid.x * THREADS) {
        let item = (number + 1u) * params.tile_spacing - 1u;
        let line = line_at(last_segment_from(item));
        let owns = line_count() > 0u && item - line.start < line.length && line.length > LONGEST_SHORT;
        write_tile_lines(2u * number, select(0u, line.start, owns));
        write_tile_lines(2u * number + 1u, select(0u, line.length, owns));
    }
}
