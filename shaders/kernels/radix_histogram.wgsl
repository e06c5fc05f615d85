// Counts the digits of `keys_in` into `tables`, for each block and each tile.

#import main
#import radix/digit
#import radix/loads
#import radix/tables

#writes tables

// The last word counts what is past the end, which spares a branch a key.
var<workgroup> counts: array<atomic<u32>, RADIX + 1u>;

// A tile of narrow keys may start within a word.
const LOADS = ITEMS / KEYS_A_WORD + min(KEYS_A_WORD - 1u, 1u);

alias Keys = array<u32, LOADS>;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    for (var block = workgroup; block < block_count(); block += grid) {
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

fn load_keys(range: Range, thread: u32, words: ptr<function, Keys>) {
    let start = keys_before_array() + range.start;
    let last = (start + range.length - 1u) / KEYS_A_WORD;
    #unroll
    for (var k = 0u; k < LOADS; k++) {
        (*words)[k] = read_keys_in(address(min(start / KEYS_A_WORD + k * THREADS + thread, last)));
    }
}

fn count_keys(range: Range, thread: u32, words: ptr<function, Keys>) {
    // A position before the tile wraps round to past its end.
    let first = thread * KEYS_A_WORD - (keys_before_array() + range.start) % KEYS_A_WORD;
    #unroll
    for (var k = 0u; k < LOADS; k++) {
        #unroll
        for (var part = 0u; part < KEYS_A_WORD; part++) {
            let is_there = first + k * THREADS * KEYS_A_WORD + part < range.length;
            atomicAdd(&counts[select(RADIX, digit_of(key_in_word((*words)[k], part)), is_there)], 1u);
        }
    }
}
