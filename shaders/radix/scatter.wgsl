// Moves each tile of `keys_in` to `keys_out`, stably sorted by this pass's digit, as the scanned
// `tables` direct, or with LOOK_BACK the tiles before it. With VALUES, `values_in` follows to
// `values_out`; params.generate_indices puts the keys' positions in their line in its place.
//
// A tile is first sorted in workgroup memory, so that it leaves in runs and not word by word.

#include radix/digit
#include radix/store
#include workgroup/rank
#if LOOK_BACK
#include sweep/runs
#else
#include radix/runs
#endif
#if LOOSE
#include sweep/loose
#endif

// For each digit, what to add to a slot of the sorted tile to get its place in the output.
// With LOOK_BACK it first holds the digit's count.
var<workgroup> run_offsets: array<atomic<u32>, RADIX>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
    join_team(invocation);
#if LOOK_BACK
    if turn(params.turn).earlier_bits == IDLE {
        return;
    }
#endif
#if MANY_TILES
    for (var nth = workgroup.x; nth < tile_count(); nth += grid.x) {
        scatter_tile(claim_tile(nth));
        workgroupBarrier();
    }
#else
    // A loop would cost registers even if it ran once.
    if workgroup.x < tile_count() {
        scatter_tile(claim_tile(workgroup.x));
    }
#endif
}

fn scatter_tile(number: u32) {
    let tile = uniform_tile_at(number, thread);
    let length = stretch_of(tile).length;
    if length == 0u {
        return;
    }
    // The keys are on their way while the tables are read.
    var keys: Words;
    load_keys(tile, length, &keys);
#if PARTITION
    load_splitters(number, thread);
    workgroupBarrier();
#endif
#if LOOSE
    let is_loose = takes_any_order(number, length);
#endif
#if !LOOK_BACK
    let by_subgroup = subgroups_line_up();
    find_runs_in_output(number, tile, by_subgroup);
#endif
    var digits = find_digits(length, &keys);
#if LOOK_BACK
    publish_counts(number, length, &digits);
#endif
    let touched = touch_values(tile, length);
#if LOOK_BACK
    // Only now, since later tiles wait for the counts.
    let by_subgroup = subgroups_line_up();
#endif
    var slots = digits;
    var runs: DigitRuns;
#if LOOSE
    if is_loose {
        runs = rank_loosely(&slots, by_subgroup);
    } else {
        runs = rank_tile(&slots, by_subgroup);
    }
#else
    runs = rank_tile(&slots, by_subgroup);
#endif
    runs[0].start |= touched & params.zero;
#if PARTITION
    carry_digits(&digits, &slots);
#endif
    reorder(&keys, &slots);
#if LOOK_BACK
    find_runs_in_output(number);
#endif
#if VALUES
    // Loaded now, to arrive while the keys leave.
    var values: Words;
    load_values(tile, length, &values);
#endif
    subtract_runs_in_tile(&runs);
    workgroupBarrier();
    var places = store_keys(length, &digits, &keys);
#if VALUES
    workgroupBarrier();
    reorder(&values, &slots);
    workgroupBarrier();
    store_values(length, &places, &keys);
#endif
}

fn subtract_runs_in_tile(runs: ptr<function, DigitRuns>) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            let offset = &run_offsets[own_digit(nth)];
            atomicStore(offset, atomicLoad(offset) - (*runs)[nth].start);
        }
    }
}

fn source_of(tile: Tile, length: u32, position: u32) -> u32 {
    return address(stretch_of(tile).start + min(position, length - 1u));
}

fn load_keys(tile: Tile, length: u32, keys: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*keys)[k] = read_keys_in(source_of(tile, length, tile_position(k)));
    }
}

// Positions past `length` take the last digit. Being last by position too, they rank after every
// real key, into the slots from `length` up, which are never stored.
fn find_digits(length: u32, keys: ptr<function, Words>) -> Words {
    var digits: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        digits[k] = select(RADIX - 1u, digit_of((*keys)[k]), tile_position(k) < length);
    }
    return digits;
}

// Starts the values on their way into the cache, at one register a thread. WGSL has no prefetch, so
// the caller must seem to use the word.
fn touch_values(tile: Tile, length: u32) -> u32 {
    var word = 0u;
#if VALUES
    if params.generate_indices == 0u {
        word = read_values_in(source_of(tile, length, thread * 16u));
    }
#endif
    return word;
}

#if VALUES
fn load_values(tile: Tile, length: u32, values: ptr<function, Words>) {
    let first = opaque(tile_position(0u));
    if params.generate_indices != 0u {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = tile.nth * TILE + first + k * LANES;
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = read_values_in(source_of(tile, length, first + k * LANES));
        }
    }
}
#endif
