// Merges two sorted arrays. A workgroup writes a batch of neighbouring tiles of the result, and first finds all their splits.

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
#writes keys_out, values_out

#param batches
#export const LARGEST_BATCH = 31u;
#shared splits: LARGEST_BATCH + 1u

const TILE = THREADS * ITEMS;
const WORDS_A_THREAD = KEY_WORDS * ITEMS;
// Thousands of searches at once are also bound by how much they read.
const FEW_PROBES = 3u;

fn work_count() -> u32 {
    return min(tile_count(), params.batches);
}

fn tile_count() -> u32 {
    return div_ceil(total(both_arrays()), TILE);
}

// Batches differ by one tile at most, so all workgroups end together.
fn first_tile(batch: u32) -> u32 {
    return tile_count() / params.batches * batch + min(tile_count() % params.batches, batch);
}

fn take_work(batch: u32) {
    let first = first_tile(batch);
    let tiles = first_tile(batch + 1u) - first;
    if thread <= tiles {
        set_splits(thread, find_split(both_arrays(), min((first + thread) * TILE, total(both_arrays()))));
    }
    workgroupBarrier();
    var loaded: Items;
    load_items(&loaded, share_of(first, 0u));
    for (var nth = 0u; nth < tiles; nth++) {
        var items = loaded;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_key(&items, k, to_held(key_in(&items, k)));
        }
        offer_keys(&items, STRIPED);
        // The next tile's loads are under way while this one is merged.
        if nth + 1u < tiles {
            load_items(&loaded, share_of(first, nth + 1u));
        }
        merge_offered(&items, share_of(first, nth).lengths, (first + nth) * TILE);
    }
}

fn merge_offered(items: ptr<function, Items>, lengths: vec2u, start: u32) {
    let runs = Runs(vec2(0u, lengths.x), lengths);
    let diagonal = min(thread * ITEMS, total(runs));
    let split = split_in_tile(runs, diagonal);
    let skipped = vec2(split, diagonal - split);
    merge_in_thread(items, Runs(runs.starts + skipped, runs.lengths - skipped), STRIPED);
    store_keys(items, start, total(runs));
    store_values(items, start, total(runs));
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
    var held: vec2u;
    if in_tile {
        held = held_in_tile(index);
    } else {
        held = held_in_line(index, is_second);
    }
    return held;
}

// The parts of the arrays that make the batch's nth tile.
fn share_of(first: u32, nth: u32) -> Runs {
    let arrays = both_arrays();
    let start = (first + nth) * TILE;
    let split = get_splits(nth);
    // The splits of keys that are not sorted may cross.
    let size = min(total(arrays) - start, TILE);
    let from_first = clamp(get_splits(nth + 1u), split, split + size) - split;
    return Runs(arrays.starts + vec2(split, start - split), vec2(from_first, size - from_first));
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
