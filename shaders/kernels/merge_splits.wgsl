// Finds the split at which each tile of a merge starts, and the one at which the last ends. A thread takes a split.

#import math
#import merge/arrays
#import merge/path

#const TILE
#array tile_splits
#writes tile_splits

// So many searches at once are also bound by how much they read.
const FEW_PROBES = 3u;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth <= div_ceil(total(both_arrays()), TILE); nth += grid.x * THREADS) {
        write_tile_splits(nth, find_split(both_arrays(), min(nth * TILE, total(both_arrays()))));
    }
}

// Probes lie whole tiles apart while they can, so that all searches read the same few keys.
fn find_split(runs: Runs, diagonal: u32) -> u32 {
    var range = possible_splits(runs, diagonal);
    if range.x < range.y {
        // Arrays whose keys are spread alike split nearly in the ratio of their lengths. Others lose one round.
        let guess = clamp(u32(f32(diagonal) * f32(runs.lengths.x) / f32(total(runs))), range.x, range.y);
        let tiles_before = max((guess - range.x + TILE / 2u) / TILE, 4u) - 4u;
        range = probed(runs, diagonal, range, range.x + tiles_before * TILE, TILE, PROBES);
    }
    while range.x < range.y {
        let grain = select(1u, TILE, range.y - range.x > TILE);
        let stride = div_ceil(range.y - range.x, (FEW_PROBES + 1u) * grain) * grain;
        range = probed(runs, diagonal, range, range.x, stride, FEW_PROBES);
    }
    return range.x;
}

fn held_at(index: u32, is_second: bool, in_tile: bool) -> vec2u {
    return held_in_line(index, is_second);
}
