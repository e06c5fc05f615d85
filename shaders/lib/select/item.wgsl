// An item as a top-k's selection sees it: the words of its key, and then its index. No two of a line are equal, so ties are
// no harder than other keys.

#import key_word
#import lines
#import workgroup/item

fn item_of(key: vec2u, index: u32) -> Item {
    var item: Item;
    item[SLOT] = index;
    item[KEY_WORDS - 1u] = key.y;
    item[0] = key.x;
    return item;
}

// It follows every item.
fn no_item() -> Item {
    return item_of(~vec2u(), 0xffffffffu);
}

// An item that does not exist has the greatest key. It is last by its index too, so it follows all that do.
fn key_in(line: Line, index: u32, exists: bool) -> vec2u {
    return select(~vec2u(), whole_key(address_in(line, select(0u, index, exists))), exists);
}

fn item_at(line: Line, index: u32) -> Item {
    return item_of(key_in(line, index, index < line.length), index);
}

fn lesser(first: Item, second: Item) -> Item {
    return either(first, second, precedes(second, first));
}
