// The bitonic sorts as functions for the user's own kernel. Each name gains the user's prefix.

#include common/key
#include workgroup/bitonic

#if F32
alias Key = f32;
#endif
#if I32
alias Key = i32;
#endif
#if U32
alias Key = u32;
#endif

struct Params {
    flip: u32,
    infinity: u32,
    zero: u32,
}

const params = Params(FLIP, INFINITY, 0u);

struct Sorted {
    keys: array<Key, ITEMS>,
    sources: array<u32, ITEMS>,
}

fn sort_workgroup(keys: array<Key, ITEMS>, count: u32, invocation: Invocation) -> Sorted {
    return sort_groups(keys, count, THREADS * ITEMS, invocation);
}

fn sort_subgroup(keys: array<Key, ITEMS>, count: u32, invocation: Invocation) -> Sorted {
    return sort_groups(keys, count, min(THREADS, 32u) * ITEMS, invocation);
}

fn sort_groups(own_keys: array<Key, ITEMS>, count: u32, group: u32, invocation: Invocation) -> Sorted {
    join_team(invocation);
    let by_subgroup = subgroups_line_up();
    var keys = own_keys;
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let word = ordinal(bitcast<u32>(keys[k])) & KEY_MASK;
        items[k] = Item(select(0xffffffffu, word, held_slot(k) % group < count), held_slot(k));
    }
    sort_runs(&items, log2_ceil(group), by_subgroup);

    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicStore(&stage[held_slot(k)], bitcast<u32>(keys[k]));
    }
    workgroupBarrier();
    var sorted: Sorted;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        sorted.keys[k] = bitcast<Key>(atomicLoad(&stage[items[k][SLOT]]));
        sorted.sources[k] = items[k][SLOT] % group;
    }
    return sorted;
}
