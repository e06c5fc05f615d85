// Moves each tile of `keys_in` to `keys_out`, stably sorted by this pass's digit, as the scanned
// `tables` direct. With VALUES, `values_in` follows to `values_out`; params.generate_indices puts
// the keys' positions in its place.
//
// A tile is first sorted in workgroup memory, so that it leaves in runs and not word by word.

#include radix/digit
#include radix/tables
#include workgroup/rank

// For each digit, what to add to a slot of the sorted tile to get its place in the output.
var<workgroup> run_offsets: array<u32, RADIX>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
#if MANY_TILES
    let by_subgroup = join_team(invocation);
    for (var tile = workgroup.x; tile < tile_count(); tile += grid.x) {
        scatter_tile(tile, by_subgroup);
        workgroupBarrier();
    }
#else
    // A loop would cost registers even if it ran once.
    if workgroup.x < tile_count() {
        scatter_tile(workgroup.x, join_team(invocation));
    }
#endif
}

fn scatter_tile(tile: u32, by_subgroup: bool) {
    let start = tile * TILE;
    let length = min(count - start, TILE);
    var keys: Items;
    var slots: Items;
    load_keys(start, length, &keys, &slots);
    find_runs_in_output(tile, by_subgroup);
    subtract_runs_in_tile(rank_tile(&slots, by_subgroup));
    reorder(&keys, &slots);
#if VALUES
    // Loaded now, to arrive while the keys leave.
    var values: Items;
    if X_LATE == 0u { load_values(start, length, &values); }
#endif
    workgroupBarrier();
    var places: Items;
    store_keys(length, &places);
#if VALUES
    if X_LATE == 1u { load_values(start, length, &values); }
    workgroupBarrier();
    reorder(&values, &slots);
    workgroupBarrier();
    store_values(length, &places);
#endif
}

// A tile's keys follow all smaller digits, and the same digit in earlier tiles.
fn find_runs_in_output(tile: u32, by_subgroup: bool) {
    var starts: array<u32, DIGITS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = own_digit(nth);
        if digit < RADIX {
            let in_earlier_blocks = read_tables(block_cell(tile / params.block_tiles, digit));
            let in_this_block = extractBits(read_tables(tile_cell(tile, digit)), digit % 2u * 16u, 16u);
            starts[nth] = owned + in_earlier_blocks + in_this_block;
            owned += read_tables(total_cell(digit));
        }
    }
    let smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            run_offsets[own_digit(nth)] = smaller + starts[nth];
        }
    }
}

fn subtract_runs_in_tile(starts: array<u32, DIGITS_EACH>) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            run_offsets[own_digit(nth)] -= starts[nth];
        }
    }
}

// Positions past `length` take the last digit. Being last by position too, they rank after every
// real key, into the slots from `length` up, which are never stored.
fn load_keys(start: u32, length: u32, keys: ptr<function, Items>, digits: ptr<function, Items>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*keys)[k] = read_keys_in(start + min(tile_position(k), length - 1u));
        (*digits)[k] = select(RADIX - 1u, digit_of((*keys)[k]), tile_position(k) < length);
    }
}

fn reorder(items: ptr<function, Items>, slots: ptr<function, Items>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[(*slots)[k]], (*items)[k]);
    }
}

fn store_keys(length: u32, places: ptr<function, Items>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let key = atomicLoad(&stage[slot]);
        (*places)[k] = run_offsets[digit_of(key)] + slot;
        if slot < length {
            write_keys_out((*places)[k], key);
        }
    }
}

#if VALUES
fn load_values(start: u32, length: u32, values: ptr<function, Items>) {
    if params.generate_indices != 0u {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = start + tile_position(k);
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*values)[k] = read_values_in(start + min(tile_position(k), length - 1u));
        }
    }
}

fn store_values(length: u32, places: ptr<function, Items>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let value = atomicLoad(&stage[slot]);
        if slot < length {
            write_values_out((*places)[k], value);
        }
    }
}
#endif
