// Counts the digits of `keys_in` into `tables`, for each block and each tile.

#import radix/digit
#import radix/tables

#array keys_in

// The last word counts what is past the end, which spares a branch a key.
var<workgroup> counts: array<atomic<u32>, RADIX + 1u>;

alias Keys = array<u32, ITEMS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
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
    workgroupBarrier();
    if has_items {
        count_keys(range, thread, &keys);
    }
}

fn load_keys(range: Range, thread: u32, keys: ptr<function, Keys>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let position = k * THREADS + thread;
        (*keys)[k] = read_keys_in(address(select(0u, range.start + position, position < range.length)));
    }
}

fn count_keys(range: Range, thread: u32, keys: ptr<function, Keys>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&counts[select(RADIX, digit_of((*keys)[k]), k * THREADS + thread < range.length)], 1u);
    }
}
