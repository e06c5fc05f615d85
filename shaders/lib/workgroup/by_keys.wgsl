// The order of a workgroup's items by their whole keys. An item with a long key is its prefix and its address.

#import key
#import workgroup/local_sort

#if HAS_LATER_WORDS
#import workgroup/ties

fn precedes_by_key(first: Item, second: Item) -> bool {
    if first[0] == second[0] && first[1] == second[1] {
        return long_key_precedes(first[ADDRESS], second[ADDRESS], KEY_WORDS);
    }
    return precedes(first, second);
}

fn sort_by_keys(items: ptr<function, Items>, length: u32, by_subgroup: bool, needs_prefixes: bool) {
    if sort_long_keys(items, length, vec2(KEY_WORDS, longest_key()), by_subgroup) && needs_prefixes {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let address = select(0u, (*items)[k][ADDRESS], is_filled(k, length));
            (*items)[k] = Item(word_of_key(address, 0u), word_of_key(address, 1u), address);
        }
    }
}
#else
fn precedes_by_key(first: Item, second: Item) -> bool {
    return precedes(first, second);
}

fn sort_by_keys(items: ptr<function, Items>, length: u32, by_subgroup: bool, needs_prefixes: bool) {
    sort_locally(items, length, by_subgroup);
}
#endif
