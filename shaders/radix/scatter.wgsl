// Moves each block of `keys_in` to `keys_out`, stably sorted by this pass's digit, using the
// scanned `table`. With VALUES, `values_in` follows to `values_out`; params.generate_indices puts
// the keys' positions in its place.
//
// Each tile is first sorted in workgroup memory, so that it leaves in runs and not word by word.

#include radix/blocks
#include radix/digit
#include workgroup/rank

// For each digit, what to add to a slot of the sorted tile to get its place in the output.
var<workgroup> run_offsets: array<u32, RADIX>;

// Where this block's next key goes, for each of this thread's own digits.
var<private> cursors: array<u32, DIGITS_EACH>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, invocation: Invocation) {
    let block = workgroup.x;
    if block >= blocks_in_use() {
        return;
    }
    let by_subgroup = join_team(invocation);
    start_cursors(block, by_subgroup);

    let end = block_start(block + 1u);
    for (var start = block_start(block); start < end; start += TILE) {
        scatter_tile(start, min(end - start, TILE), by_subgroup);
    }
}

fn scatter_tile(start: u32, length: u32, by_subgroup: bool) {
    var keys: Items;
    var slots: Items;
    load_keys(start, length, &keys, &slots);
    advance_cursors(rank_tile(&slots, by_subgroup));
    reorder(&keys, &slots);
#if VALUES
    // Loaded now, to arrive while the keys leave.
    var values: Items;
    load_values(start, length, &values);
#endif
    workgroupBarrier();
    var places: Items;
    store_keys(length, &places);
#if VALUES
    workgroupBarrier();
    reorder(&values, &slots);
    workgroupBarrier();
    store_values(length, &places);
#endif
}

// A block's keys follow all smaller digits, and the same digit in earlier blocks.
fn start_cursors(block: u32, by_subgroup: bool) {
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            cursors[nth] = owned + read_table(block_cell(own_digit(nth), block));
            owned += read_table(total_cell(own_digit(nth)));
        }
    }
    let smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        cursors[nth] += smaller;
    }
}

fn advance_cursors(tile_runs: array<Run, DIGITS_EACH>) {
    var runs = tile_runs;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            run_offsets[own_digit(nth)] = cursors[nth] - runs[nth].start;
            cursors[nth] += runs[nth].length;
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
        atomicStore(&tile[(*slots)[k]], (*items)[k]);
    }
}

fn store_keys(length: u32, places: ptr<function, Items>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        let key = atomicLoad(&tile[slot]);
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
        let value = atomicLoad(&tile[slot]);
        if slot < length {
            write_values_out((*places)[k], value);
        }
    }
}
#endif
