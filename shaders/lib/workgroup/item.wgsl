// What a workgroup sorts: WORDS words, the most significant first. Where equal keys can be told apart,
// the last is the slot that the item came from.

#const WORDS
#flag COMPARISON // by the user's function

alias Item = array<u32, WORDS>;
alias Items = array<Item, ITEMS>;

const SLOT = WORDS - 1u;

#if COMPARISON
#import comparison

// The bit that marks the slot of padding, which holds no record to compare.
const NO_RECORD = THREADS * ITEMS;
#endif

fn precedes(first: Item, second: Item) -> bool {
    var a = first;
    var b = second;
    var less = false;
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        let word = SLOT - nth;
#if COMPARISON
        if word == 0u {
            // One call decides: the item that the ties favour wins unless the other is less. Either way round that is the
            // same question, so even a wrong answer loses no item. The ties put padding last.
            let are_records = ((a[SLOT] | b[SLOT]) & NO_RECORD) == 0u;
            return (are_records && word_precedes(select(a[0], b[0], less), select(b[0], a[0], less))) != less;
        }
#endif
        less = (a[word] < b[word]) | ((a[word] == b[word]) & less);
    }
    return less;
}

// `select`, for items.
fn either(usual: Item, other: Item, take_other: bool) -> Item {
    var chosen = usual;
    var offered = other;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        chosen[word] = select(chosen[word], offered[word], take_other);
    }
    return chosen;
}

fn put_in_order(items: ptr<function, Items>, first: u32, second: u32) {
    let lower = (*items)[first];
    let upper = (*items)[second];
    let swap = precedes(upper, lower);
    (*items)[first] = either(lower, upper, swap);
    (*items)[second] = either(upper, lower, swap);
}
