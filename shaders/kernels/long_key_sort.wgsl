// The counting sort of short lines by long keys. It sorts their addresses, so it may do that in place.

#import counting/ranges
#import workgroup/entry
#import workgroup/ties

#array addresses? // unless each item is still at its own
#array order
#writes order

fn take_work(number: u32) {
    join_slots(number);
    let range = range_at(number);
    let by_subgroup = subgroups_line_up();
    var items = load_items(number, range);
    // No bits lie above these addresses, so any that would count as a further word.
    _ = sort_long_keys(&items, range.length, vec2(ADDRESS - u32(STRETCHES), longest_key() + 1u), by_subgroup);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if is_filled(k, range.length) {
            write_order(range.start + slot_of(k), items[k][ADDRESS]);
        }
    }
}

// In a stretch, the line's start takes the place of the prefix's second word.
fn load_items(number: u32, range: Range) -> Items {
#if STRETCHES
    mark_spans(number);
#endif
    next_phase();
    let slots = numbered(0u, max(range.length, 1u));
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        var address = range.start + slots[k];
#if addresses
        address = read_addresses(address);
#endif
#if STRETCHES
        items[k] = Item(span_at(slots[k]) >> FRACTION, word_of_key(address, 0u), address);
#else
        items[k] = Item(word_of_key(address, 0u), word_of_key(address, 1u), address);
#endif
    }
    return items;
}
