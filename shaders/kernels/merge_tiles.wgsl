// Merges two sorted arrays. A workgroup writes one tile of the result.

#import key
#import math
#import merge/arrays
#import merge/path
#import merge/tile
#import workgroup/entry
#import workgroup/exchange
#import workgroup/warp

#array keys_out?, values_out?
#array first_values?, second_values? // without them, the values are the items' numbers
#array tile_splits? // from `kernels/merge_splits.wgsl`. Without them, a workgroup searches for itself
#writes keys_out, values_out

#if !tile_splits
#shared own_splits: 2u
#endif

const TILE = THREADS * ITEMS;
const WORDS_A_THREAD = KEY_WORDS * ITEMS;

fn work_count() -> u32 {
    return div_ceil(total(both_arrays()), TILE);
}

fn take_work(tile: u32) {
    let share = find_share(tile);
    var items: Items;
    load_items(&items, share);
    offer_keys(&items, STRIPED);
    let runs = Runs(vec2(0u, share.lengths.x), share.lengths);
    let diagonal = min(thread * ITEMS, total(runs));
    let split = split_in_tile(runs, diagonal);
    let skipped = vec2(split, diagonal - split);
    merge_in_thread(&items, Runs(runs.starts + skipped, runs.lengths - skipped), STRIPED);
    store_keys(&items, tile * TILE, total(runs));
    store_values(&items, tile * TILE, total(runs));
}

fn held_at(index: u32, is_second: bool, in_tile: bool) -> vec2u {
    var held: vec2u;
    if in_tile {
        held = held_in_tile(index);
    } else {
        held = held_in_line(index, is_second);
    }
    return held;
}

// The parts of the arrays that make this tile.
fn find_share(tile: u32) -> Runs {
    let arrays = both_arrays();
#if tile_splits
    let splits = vec2(read_tile_splits(tile), read_tile_splits(tile + 1u));
#else
    if thread < 2u {
        set_own_splits(thread, split_in_line(arrays, (tile + thread) * TILE));
    }
    workgroupBarrier();
    let splits = vec2(get_own_splits(0u), get_own_splits(1u));
#endif
    // The splits of keys that are not sorted may cross.
    let size = min(total(arrays) - tile * TILE, TILE);
    let from_first = clamp(splits.y, splits.x, splits.x + size) - splits.x;
    return Runs(arrays.starts + vec2(splits.x, tile * TILE - splits.x), vec2(from_first, size - from_first));
}

// The first array's part, and then the second's. Nothing uses a load before all are under way.
fn load_items(items: ptr<function, Items>, share: Runs) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = min(slot_of(k, STRIPED), total(share) - 1u);
        let is_second = slot >= share.lengths.x;
        let index = slot + select(share.starts.x, share.starts.y - share.lengths.x, is_second);
        set_key(items, k, read_key(index, is_second));
        (*items)[VALUES][k] = read_value(index, is_second);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_key(items, k, to_held(key_in(items, k)));
    }
}

fn read_value(index: u32, is_second: bool) -> u32 {
    var value = index;
#if first_values
    if is_second {
        value = read_second_values(index - params.first_capacity);
    } else {
        value = read_first_values(index);
    }
#endif
    return value;
}

// Neighbouring threads store neighbouring words, and so each only half of a WIDE key.
fn store_keys(items: ptr<function, Items>, start: u32, length: u32) {
#if keys_out
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_key(items, k, from_held(key_in(items, k)));
    }
    offer_keys(items, BLOCKED);
    let plane = select(0u, HALVES_START, thread % 2u == 0u);
    #unroll
    for (var k = 0u; k < WORDS_A_THREAD; k++) {
        let word = slot_of(k, STRIPED);
        if word < length * KEY_WORDS {
            write_keys_out(start * KEY_WORDS + word, get_exchange(plane + cell(word / KEY_WORDS)));
        }
    }
#endif
}

fn store_values(items: ptr<function, Items>, start: u32, length: u32) {
#if values_out
    var values = rearranged((*items)[VALUES], STRIPED);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if slot_of(k, STRIPED) < length {
            write_values_out(start + slot_of(k, STRIPED), values[k]);
        }
    }
#endif
}
