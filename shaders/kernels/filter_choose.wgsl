// Sorts each row's `minima`, and makes one of them its threshold. A tile holds those of one row or of several.

#import filter/heading
#import key
#import lines
#import workgroup/bitonic

#param groups // in a row: a power of two
#param rank // of the threshold among them, from 0
#array minima

const EXCHANGE_WORDS = THREADS * ITEMS;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let all_groups = line_count() * params.groups;
    for (var first = workgroup.x * THREADS * ITEMS; first < all_groups; first += grid.x * THREADS * ITEMS) {
        var items: Items;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let group = min(first + held_slot(k), all_groups - 1u);
            #unroll
            for (var word = 0u; word < WORDS; word++) {
                items[k][word] = read_minima(3u * group + in_entry(word));
            }
        }
        sort_sequences(&items, firstLeadingBit(params.groups), params.groups, subgroups_line_up());
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let group = first + held_slot(k);
            if group < all_groups && (group & (params.groups - 1u)) == params.rank {
                let low = select(0u, items[k][1], WIDE);
                begin_heading(group / params.groups, vec3(items[k][0], low, items[k][KEY_WORDS]));
            }
        }
        workgroupBarrier();
    }
}

// The item of a key of one word leaves out the entry's middle one.
fn in_entry(word: u32) -> u32 {
    return select(word, 2u, word == KEY_WORDS);
}
