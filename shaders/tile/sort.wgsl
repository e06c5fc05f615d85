// Sorts the runs of each tile in one workgroup: short lines whole, or the pieces of long ones. With
// MERGE it runs some steps of a later stage of the bitonic network on those pieces.
//
// Only ordinals and slots take part in the sort. Then each array follows once: `keys_in` to
// `keys_out`, `values_in` to `values_out`, and the items' first positions to `indices`. A thread
// writes only the addresses that it has read, so the arrays may be sorted in place. With REVERSIBLE
// the keys come back from their ordinals instead.

#include common/key
#include tile/slots
#if BITONIC
#include workgroup/bitonic
#else
#include workgroup/radix
#endif

const KEYS_ARRAY = 0u;
const VALUES_ARRAY = 1u;
const INDICES_ARRAY = 2u;

// What a thread has read, in the order of memory.
struct Cargo {
    addresses: Words,
#if !REVERSIBLE
    keys: Words,
#endif
#if VALUES
    values: Words,
#endif
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
    join_team(invocation);
#if MANY_TILES
    for (var number = workgroup.x; number < runs_count(); number += grid.x) {
        sort_tile(runs_at(number, thread));
    }
#else
    if workgroup.x < runs_count() {
        sort_tile(runs_at(workgroup.x, thread));
    }
#endif
}

fn sort_tile(runs: Runs) {
    if index_of(runs, 0u) >= runs.length {
        return;
    }
#if MERGE
    if runs.length <= (1u << params.stage) {
        return;
    }
#endif
    // A small sort is bound by latency and has registers to spare, so its cargo sets out early.
    var cargo: Cargo;
    if ITEMS <= 4u {
        cargo = load_cargo(runs);
    }
    let by_subgroup = subgroups_line_up();
    var items: Items;
    load_items(runs, &items);
#if MERGE
    if params.fold != 0u {
        fold(&items, runs.bits - 1u, by_subgroup);
    }
    halve(&items, runs.bits - params.fold, params.near_bits, by_subgroup);
#else
#if BITONIC
    sort_runs(&items, min(runs.bits, log2_ceil(runs.length)), by_subgroup);
#else
    sort_runs(&items, runs.bits, params.low_bit, params.high_bit, by_subgroup);
#endif
#endif
    if ITEMS > 4u {
        // Working the addresses out again is cheaper than holding them through the sort.
        var same_runs = runs;
        same_runs.bits = opaque(runs.bits);
        cargo = load_cargo(same_runs);
    }
    store_items(runs, &items, cargo);
}

fn visited(runs: Runs, item: u32) -> u32 {
    return visited_slot(runs, item * THREADS + thread);
}

fn find_addresses(runs: Runs) -> Words {
    var addresses: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        addresses[k] = address_of(runs, visited(runs, k));
    }
    return addresses;
}

// Padding is all ones. A real item with those words has an earlier slot, and so comes first.
fn load_words(array_id: u32, addresses: ptr<function, Words>, as_ordinals: bool) -> Words {
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let is_item = (*addresses)[k] != PADDING;
        var word = read_array(array_id, select(0u, (*addresses)[k], is_item));
        if as_ordinals {
            word = ordinal(word) & params.key_mask;
        }
        words[k] = select(0xffffffffu, word, is_item);
    }
    return words;
}

fn stage_visited(runs: Runs, visited_words: Words) {
    var words = visited_words;
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[cell(visited(runs, k))], words[k]);
    }
    workgroupBarrier();
}

// An item is its key's ordinal; in a stable merge, its first position; and its slot.
fn load_items(runs: Runs, items: ptr<function, Items>) {
    var addresses = find_addresses(runs);
    #unroll
    for (var word = 0u; word < LOADED_WORDS; word++) {
        stage_visited(runs, load_words(select(INDICES_ARRAY, KEYS_ARRAY, word == 0u), &addresses, word == 0u));
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k][word] = atomicLoad(&stage[cell(held_slot(k))]);
            (*items)[k][SLOT] = held_slot(k);
        }
    }
}

// One word of the items, from the threads that hold them to those that visit their slots.
fn visit_held(runs: Runs, items: ptr<function, Items>, word: u32) -> Words {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[cell(held_slot(k))], select((*items)[k][SLOT], (*items)[k][0], word == 0u));
    }
    workgroupBarrier();
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = atomicLoad(&stage[cell(visited(runs, k))]);
    }
    return words;
}

fn load_cargo(runs: Runs) -> Cargo {
    var addresses = find_addresses(runs);
    var cargo: Cargo;
    cargo.addresses = addresses;
#if !REVERSIBLE
    cargo.keys = load_words(KEYS_ARRAY, &addresses, false);
#endif
#if VALUES
    cargo.values = load_words(VALUES_ARRAY, &addresses, false);
#endif
    return cargo;
}

fn store_items(runs: Runs, items: ptr<function, Items>, cargo: Cargo) {
    var addresses = cargo.addresses;
    // For each slot that this thread visits, the slot whose item now belongs there.
    var sources = visit_held(runs, items, SLOT);
#if REVERSIBLE
    var ordinals = visit_held(runs, items, 0u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if addresses[k] != PADDING {
            write_keys_out(addresses[k], key_of(ordinals[k]));
        }
    }
#else
    permute(KEYS_ARRAY, cargo.keys, runs, &addresses, &sources);
#endif
#if VALUES
    permute(VALUES_ARRAY, cargo.values, runs, &addresses, &sources);
#endif
#if INDICES
#if MERGE
    permute(INDICES_ARRAY, load_words(INDICES_ARRAY, &addresses, false), runs, &addresses, &sources);
#else
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if addresses[k] != PADDING {
            write_indices(addresses[k], index_of(runs, sources[k]));
        }
    }
#endif
#endif
}

fn permute(array_id: u32, words: Words, runs: Runs, addresses: ptr<function, Words>, sources: ptr<function, Words>) {
    stage_visited(runs, words);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let word = atomicLoad(&stage[cell((*sources)[k])]);
        if (*addresses)[k] != PADDING {
            write_array(array_id, (*addresses)[k], word);
        }
    }
}

fn read_array(array_id: u32, at: u32) -> u32 {
    // FXC does not see the `return` in a switch that has only its default.
    var word: u32;
    switch array_id {
#if VALUES
        case VALUES_ARRAY: { word = read_values_in(at); }
#endif
#if INDICES
        case INDICES_ARRAY: { word = read_indices(at); }
#endif
        default: { word = read_keys_in(at); }
    }
    return word;
}

fn write_array(array_id: u32, at: u32, word: u32) {
    switch array_id {
#if VALUES
        case VALUES_ARRAY: { write_values_out(at, word); }
#endif
#if INDICES
        case INDICES_ARRAY: { write_indices(at, word); }
#endif
        default: { write_keys_out(at, word); }
    }
}
