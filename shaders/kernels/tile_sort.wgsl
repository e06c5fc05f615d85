// Sorts each tile in one workgroup: short lines whole, or the pieces of long ones. With MERGE it runs
// some steps of a later stage of the bitonic network on those pieces.
//
// Only ordinals and slots take part in the sort, and then each array follows once. But for a top-k,
// a thread writes only the addresses that it has read, so the arrays may be sorted in place.

#import kept
#import tile/slots
#import tile/transfer
#import workgroup/entry

#flag MERGE

// Each defines `index_of`, `has_work` and `sort_items`.
#if MERGE
#import tile/merging
#else
#import tile/sorting
#endif

fn work_count() -> u32 {
    return packing_count();
}

fn take_work(number: u32) {
    let packing = packing_at(number, thread);
    if !has_work(packing) {
        return;
    }
    // A small sort is bound by latency and has registers to spare, so its payload sets out early.
    var payload: Payload;
    if ITEMS <= 4u {
        payload = load_payload(packing);
    }
    let by_subgroup = subgroups_line_up();
    var items: Items;
    load_items(packing, &items);
    sort_items(packing, &items, by_subgroup);
    if ITEMS > 4u {
        // Working the addresses out again is cheaper than holding them through the sort.
        var same = packing;
        same.bits = opaque(packing.bits);
        payload = load_payload(same);
    }
    if keeps_top() {
        payload.addresses = kept_addresses(packing, payload.addresses);
    }
    store_items(packing, &items, payload);
}

fn kept_addresses(packing: Packing, of_inputs: Words) -> Words {
    var addresses = of_inputs;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = visited(packing, k);
        let index = slot & low_mask(packing.bits);
        let is_kept = (addresses[k] != PADDING) & (index < params.top);
        addresses[k] = select(PADDING, kept_address(packing.first_line + (slot >> packing.bits), index), is_kept);
    }
    return addresses;
}
