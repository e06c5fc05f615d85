// Finds, for a pass of the merge sort, the split at which each tile starts. A thread takes a tile.

#import lines
#import merge/pairs
#import merge/path
#import tiles

#array keys, tile_splits
#writes tile_splits

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var number = id.x; number < tile_count(); number += grid.x * THREADS) {
        let tile = tile_at(number);
        if needs_merging(tile) {
            merged_line = tile.line;
            write_tile_splits(number, split_in_line(pair_of(tile), nth_in_pair(tile) * TILE));
        }
    }
}

fn held_at(index: u32, is_second: bool, in_tile: bool) -> vec2u {
    return vec2(read_keys(address_in(merged_line, index)), 0u);
}
