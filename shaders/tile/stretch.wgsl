// Sorts one stretch of neighbouring items in each workgroup, by counting: a row, a piece of a row, or
// with CHUNKS one of a finish's `chunks`. A thread writes only the addresses that it has read,
// so the arrays may be sorted in place.
//
// With REVERSIBLE the keys come back from their ordinals. With WIDE, `values` are their low words.

#include common/key
#include common/tiles
#include workgroup/counting

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
    join_team(invocation);
#if MANY_TILES
    for (var number = workgroup.x; number < stretch_count(); number += grid.x) {
        sort_stretch(number);
        workgroupBarrier();
    }
#else
    if workgroup.x < stretch_count() {
        sort_stretch(workgroup.x);
    }
#endif
}

#if CHUNKS
#include sweep/route

fn stretch_count() -> u32 {
    return outcome().chunks;
}

fn stretch_at(number: u32) -> Line {
    return Line(read_chunks(2u * number), read_chunks(2u * number + 1u));
}

// Whether the passes have left the items where they will end.
fn lies_in_output() -> bool {
    return outcome().finish == FINISH_FROM_OUTPUT;
}
#else
fn stretch_count() -> u32 {
    return tile_count();
}

fn stretch_at(number: u32) -> Line {
    return stretch_of(tile_at(number));
}

fn lies_in_output() -> bool {
    return false;
}
#endif

fn sort_stretch(number: u32) {
    let stretch = stretch_at(number);
    var keys = load_keys(stretch);
#if WIDE
    var values = load_values(stretch);
#endif
    let touched = touch_values(stretch);
    let by_subgroup = subgroups_line_up();
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
#if WIDE
        items[k][1] = wide_ordinal(keys[k], values[k]).y;
#endif
        items[k][0] = ordinal(keys[k]) & params.key_mask;
    }
    sort_by_counting(&items, stretch.length | (touched & params.zero), params.low_bit, by_subgroup);

    // What only follows the sort is read after it, and takes no registers until then.
    let same = Line(opaque(stretch.start), opaque(stretch.length));
#if VALUES
#if !WIDE
    var values = load_values(same);
#endif
#endif
#if REVERSIBLE
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k] = key_of(items[k][0]);
#if WIDE
        values[k] = wide_ordinal(0u, items[k][1]).y;
#endif
    }
#else
    keys = load_keys(same);
    follow(&keys, &items);
#endif
#if VALUES
#if !WIDE
    follow(&values, &items);
#endif
#endif
    let first = opaque(stretch.start + held_slot(0u));
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if holds_item(k, opaque(stretch.length)) {
            write_keys_out(first + k * LANES, keys[k]);
#if VALUES
            write_values_out(first + k * LANES, values[k]);
#endif
#if INDICES
            write_indices(first + k * LANES, tile_at(number).nth * TILE + items[k][SLOT]);
#endif
        }
    }
}

// Each word goes to where the item from its slot has gone.
fn follow(words: ptr<function, Words>, items: ptr<function, Items>) {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[held_slot(k)], (*words)[k]);
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*words)[k] = atomicLoad(&stage[(*items)[k][SLOT]]);
    }
}

fn source_of(stretch: Line, item: u32) -> u32 {
    return stretch.start + min(held_slot(item), max(stretch.length, 1u) - 1u);
}

fn load_keys(stretch: Line) -> Words {
    var keys: Words;
    if lies_in_output() {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k] = read_keys_out(source_of(stretch, k));
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k] = read_keys_in(source_of(stretch, k));
        }
    }
    return keys;
}

// Starts the values on their way into the cache: see `radix/scatter.wgsl`.
fn touch_values(stretch: Line) -> u32 {
    var word = 0u;
#if VALUES
    let at = stretch.start + min(thread * ITEMS, max(stretch.length, 1u) - 1u);
    if !WIDE && lies_in_output() {
        word = read_values_out(at);
    } else if !WIDE {
        word = read_values_in(at);
    }
#endif
    return word;
}

#if VALUES
fn load_values(stretch: Line) -> Words {
    var values: Words;
    if lies_in_output() {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            values[k] = read_values_out(source_of(stretch, k));
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            values[k] = read_values_in(source_of(stretch, k));
        }
    }
    return values;
}
#endif
