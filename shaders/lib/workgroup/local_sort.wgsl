// The local sort: a counting sort of one workgroup's items. They are dealt into bins of a few each, which leaves every item
// within a few slots of its place, and swaps between neighbours do the rest.
//
// It moves the first WORDS words of each item. Those leave out its slot only if equal keys cannot be told apart.

#import workgroup/bins

const LOCAL_SORT_WORDS = max(BINS_WORDS, 2u * WORDS * THREADS);

// An empty slot must hold a copy of some item.
fn sort_locally(items: ptr<function, Items>, length: u32, by_subgroup: bool) {
    var spots = first_spots(items, length, length);
    sort_from_spots(items, &spots, length, by_subgroup);
    return_to_slots(items, length);
}

// A greater item must never have a lesser spot. It leaves each thread with consecutive items.
fn sort_from_spots(items: ptr<function, Items>, spots: ptr<function, Words>, length: u32, by_subgroup: bool) {
    let fullest = fill_bins(items, spots, length, by_subgroup);
    deal(items, spots, length);
    swap_neighbours(items, length, fullest);
}

fn return_to_slots(items: ptr<function, Items>, length: u32) {
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        next_phase();
        store_words(column(items, nth), spaced(own_cell(0u), 1u), length);
        set_column(items, nth, load_words(cells_of_slots(), length));
    }
}

fn cells_of_slots() -> Words {
    var cells: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        cells[k] = cell(slot_of(0u)) + cell(k * LANES);
    }
    return cells;
}

fn set_column(items: ptr<function, Items>, nth: u32, column: Words) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k][nth] = column[k];
    }
}

// The nth word of each item.
fn column(items: ptr<function, Items>, nth: u32) -> Words {
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = (*items)[k][nth];
    }
    return words;
}

// A bin's items take its slots in any order. Empty slots come last, with the greatest key.
// From here until the swaps end, a thread holds consecutive slots.
fn deal(items: ptr<function, Items>, spots: ptr<function, Words>, length: u32) {
    var cells = *spots;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            cells[k] = cell(atomicAdd(&exchange[bin_cell(cells[k])], one_a_lane()) & 0xffffu);
            (*items)[k][WORDS - 1u] = word_of(items, k, WORDS - 1u);
        }
        if !is_filled(ITEMS - 1u, length) {
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                #unroll
                for (var nth = 0u; nth < GIVEN_WORDS; nth++) {
                    (*items)[k][nth] |= select(0xffffffffu, 0u, is_filled(k, length));
                }
            }
        }
    }
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        next_phase();
        store_words(column(items, nth), cells, length);
        set_column(items, nth, load_words(spaced(own_cell(0u), 1u), length));
    }
}

// Odd-even transposition, which sorts a bin of n items in n steps.
fn swap_neighbours(items: ptr<function, Items>, length: u32, steps: u32) {
    for (var done = 0u; done < steps; done += 2u) {
        workgroupBarrier();
        if is_busy(length) {
            swap_in_thread(items, 0u);
            #unroll
            for (var nth = 0u; nth < WORDS; nth++) {
                set_exchange(2u * nth * THREADS + thread, (*items)[0][nth]);
                set_exchange((2u * nth + 1u) * THREADS + thread, (*items)[ITEMS - 1u][nth]);
            }
        }
        workgroupBarrier();
        if is_busy(length) {
            swap_between_threads(items, length);
            swap_in_thread(items, 1u);
        }
    }
}

fn swap_between_threads(items: ptr<function, Items>, length: u32) {
    var next: Item;
    var previous: Item;
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        next[nth] = get_exchange(2u * nth * THREADS + thread + 1u);
        previous[nth] = get_exchange((2u * nth + 1u) * THREADS + thread - 1u);
    }
    let first = (*items)[0];
    let last = (*items)[ITEMS - 1u];
    (*items)[0] = either(first, previous, (thread > 0u) & precedes(first, previous));
    (*items)[ITEMS - 1u] = either(last, next, ((thread + 1u) * ITEMS < length) & precedes(next, last));
}

fn swap_in_thread(items: ptr<function, Items>, parity: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k % 2u == parity && k + 1u < ITEMS {
            put_in_order(items, k, (k + 1u) % ITEMS);
        }
    }
}
