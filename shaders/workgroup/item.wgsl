// What a workgroup sorts: WORDS words, the most significant first. The last is the slot that the item
// came from, so no two are equal.

alias Item = array<u32, WORDS>;
alias Items = array<Item, ITEMS>;

const SLOT = WORDS - 1u;

fn precedes(first: Item, second: Item) -> bool {
    var a = first;
    var b = second;
    var less = false;
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        let word = SLOT - nth;
        less = (a[word] < b[word]) | ((a[word] == b[word]) & less);
    }
    return less;
}
