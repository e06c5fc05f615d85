// The tile kernel's work on lines that are still unsorted.

#import tile/slots
#import workgroup/bitonic

const EXCHANGE_WORDS = PADDED_SLOTS;

// The position in its line of a slot's item. It rises with the slot.
fn index_of(packing: Packing, slot: u32) -> u32 {
    return (packing.nth << packing.bits) | (slot & low_mask(packing.bits));
}

fn has_work(packing: Packing) -> bool {
    return index_of(packing, 0u) < packing.length;
}

fn sort_items(packing: Packing, items: ptr<function, Items>, by_subgroup: bool) {
    sort_sequences(items, packing.bits, packing.length, by_subgroup);
}
