// Counts the digits of `keys_in` into `tables`, for each block and each tile.

#import radix/digit
#import radix/tables

#array keys_in, halves_in?

// The last word counts what is past the end, which spares a branch a key.
var<workgroup> counts: array<atomic<u32>, RADIX + 1u>;

alias Keys = array<vec2u, ITEMS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
#if SAVES_DIGITS
    join_warp(thread);
#endif
    for (var block = workgroup.x; block < block_count(); block += grid.x) {
        for (var digit = thread; digit < RADIX; digit += THREADS) {
            atomicStore(&counts[digit], 0u);
        }
        let end = min((block + 1u) << block_bits(), tile_count());
        for (var tile = block << block_bits(); tile < end; tile++) {
            count_tile(tile, thread);
        }
        workgroupBarrier();
        for (var digit = thread; digit < RADIX; digit += THREADS) {
            write_tables(block_cell(block, digit), atomicLoad(&counts[digit]));
        }
    }
}

fn position_of(item: u32, thread: u32) -> u32 {
#if SAVES_DIGITS
    return tile_position(item);
#else
    return item * THREADS + thread;
#endif
}

fn count_tile(tile: u32, thread: u32) {
    // The keys are on their way while the counts so far are written.
    let range = range_of(tile_at(tile));
    // Many numbers of segments and of ragged rows have no tile.
    let has_items = !(SEGMENTS || RAGGED) || range.length > 0u;
    var keys: Keys;
    if has_items {
        load_keys(range, thread, &keys);
    }
    workgroupBarrier();
    for (var digit = 2u * thread; digit < RADIX; digit += 2u * THREADS) {
        write_tables(tile_cell(tile, digit), atomicLoad(&counts[digit]) | (atomicLoad(&counts[digit + 1u]) << 16u));
    }
    if has_items {
        prepare_digits(tile, thread);
    }
    workgroupBarrier();
    if has_items {
        count_keys(tile, range, thread, &keys);
    }
}

fn load_keys(range: Range, thread: u32, keys: ptr<function, Keys>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let position = position_of(k, thread);
        let at = address(select(0u, range.start + position, position < range.length));
        (*keys)[k].x = read_keys_in(at);
#if WIDE
        (*keys)[k].y = read_halves_in(at);
#endif
    }
}

fn count_keys(tile: u32, range: Range, thread: u32, keys: ptr<function, Keys>) {
    var digits: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
#if WIDE
        digits[k] = bucket_of((*keys)[k].x, (*keys)[k].y);
#else
        digits[k] = digit_of((*keys)[k].x);
#endif
        atomicAdd(&counts[select(RADIX, digits[k], position_of(k, thread) < range.length)], 1u);
    }
#if SAVES_DIGITS
    save_digits(tile, range, &digits);
#endif
}

#if SAVES_DIGITS
fn save_digits(tile: u32, range: Range, digits: ptr<function, array<u32, ITEMS>>) {
    var word = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        word = (word >> 8u) | ((*digits)[k] << 24u);
        if k % 4u == 3u && tile_position(k - k % 4u) < range.length {
            write_tables(saved_cell(tile, range, k - k % 4u), word);
        }
    }
}
#endif
