// An item as a top-k's filter sees it: the high word of its key, the low word, and its index in its row. No two of a row
// are equal, so ties are no harder than other keys.

#import key_word
#import lines

alias Entry = vec3u;

// It follows every item.
const NO_ENTRY = Entry(0xffffffffu, select(0u, 0xffffffffu, WIDE), 0xffffffffu);

fn entry_at(line: Line, index: u32) -> Entry {
    let exists = index < line.length;
    return select(NO_ENTRY, Entry(whole_key(line.start + select(0u, index, exists)), index), exists);
}

fn comes_before(a: Entry, b: Entry) -> bool {
    let wins_ties = (a.y < b.y) | ((a.y == b.y) & (a.z < b.z));
    return (a.x < b.x) | ((a.x == b.x) & wins_ties);
}

fn earlier_of(a: Entry, b: Entry) -> Entry {
    return select(a, b, comes_before(b, a));
}
