// One dispatch of the merge sort, in which a workgroup writes one tile. The first sorts each tile by itself, and may do so
// in place. Each later one merges pairs of runs.

#import lines
#import math
#import merge/pairs
#import merge/path
#import merge/sorting
#import merge/tile
#import tiles
#import workgroup/entry
#import workgroup/warp

#flag IS_FIRST
#array keys_in, keys_out, values_out?
#array values_in? // without them, the values are the items' positions
#array tile_splits? // from `kernels/merge_search.wgsl`. Without them, a workgroup searches for itself
#writes keys_out, values_out

fn work_count() -> u32 {
    return tile_count();
}

fn take_work(number: u32) {
    let tile = uniform_tile_at(number, thread);
    if !needs_merging(tile) {
        return;
    }
    merged_line = tile.line;
    var items: Items;
#if IS_FIRST
    load_items(&items, Runs(vec2(tile.nth * TILE), vec2(range_of(tile).length, 0u)));
    sort_tile(&items, range_of(tile).length);
#else
    let share = find_share(tile, number);
    load_items(&items, share);
    merge_in_tile(&items, Runs(vec2(0u, share.lengths.x), share.lengths), THREAD_BITS, STRIPED);
#endif
    store_items(&items, tile);
}

fn held_at(index: u32, is_second: bool, in_tile: bool) -> vec2u {
    var word: u32;
    if in_tile {
        word = held_in_tile(index).x;
    } else {
        word = read_keys_in(address_in(merged_line, index));
    }
    return vec2(word, 0u);
}

// The parts of a pair of runs that make this tile of their merge.
fn find_share(tile: Tile, number: u32) -> Runs {
    let pair = pair_of(tile);
    let nth = nth_in_pair(tile);
    let tiles = div_ceil(total(pair), TILE);
    for (var level = thread; level < log2_ceil(tiles); level += THREADS) {
        let cut = min(cut_towards(nth, level), tiles - 1u);
#if tile_splits
        set_splits(level, read_tile_splits(number - nth + cut));
#else
        set_splits(level, split_in_line(pair, cut * TILE));
#endif
    }
    workgroupBarrier();
    return share_of(pair, nth, TILE, log2_ceil(tiles), false);
}

// The first run's part, and then the second's. Slots past the end repeat the last item, so that no load waits behind a branch.
fn load_items(items: ptr<function, Items>, share: Runs) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = min(slot_of(k, STRIPED), total(share) - 1u);
        let index = slot + select(share.starts.y - share.lengths.x, share.starts.x, slot < share.lengths.x);
        (*items)[KEYS][k] = read_keys_in(address_in(merged_line, index));
#if values_in
        (*items)[VALUES][k] = read_values_in(address_in(merged_line, index));
#else
        (*items)[VALUES][k] = index;
#endif
    }
}

fn store_items(items: ptr<function, Items>, tile: Tile) {
    rearrange(items, STRIPED);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if slot_of(k, STRIPED) < range_of(tile).length {
            let at = address_in(tile.line, tile.nth * TILE + slot_of(k, STRIPED));
            write_keys_out(at, (*items)[KEYS][k]);
#if values_out
            write_values_out(at, (*items)[VALUES][k]);
#endif
        }
    }
}
