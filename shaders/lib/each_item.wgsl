// Numbers the items up to the count of every line, for a kernel that takes each by itself.

#import lines

fn item_count() -> u32 {
    return select(line_count() * count, count, SEGMENTS);
}

fn address_of_item(nth: u32) -> u32 {
    var cell = nth;
    if is_batch() && !SEGMENTS {
        let slab_items = count * params.inner;
        cell = nth / slab_items * params.slab + nth % slab_items;
    }
    return address(cell);
}
