// Moves a tile between memory and its threads. A thread visits slots in the order of memory, so that
// it coalesces, and holds other slots for the sort. Words pass from the one to the other in `exchange`.

#import arrays
#import key
#import workgroup/exchange
#import workgroup/item
#import workgroup/warp

#flag REVERSIBLE // the keys can be had back from their ordinals
#flag CARRIES_INDICES // an earlier dispatch wrote them, so they move as values do
#expects Packing, address_of, held_slot, index_of, visited_slot
#writes indices, keys_out, values_out

// The address of a slot that has no item.
const PADDING = 0xffffffffu;

// All words of an item but its slot.
const LOADED_WORDS = SLOT;

const KEYS_ARRAY = 0u;
const VALUES_ARRAY = 1u;
const INDICES_ARRAY = 2u;

// What a thread has read, in the order of memory.
struct Payload {
    addresses: Words,
#if !REVERSIBLE
    keys: Words,
#endif
#if values_in
    values: Words,
#endif
}

fn visited(packing: Packing, item: u32) -> u32 {
    return visited_slot(packing, item * THREADS + thread);
}

fn find_addresses(packing: Packing) -> Words {
    var addresses: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        addresses[k] = address_of(packing, visited(packing, k));
    }
    return addresses;
}

// Padding is all ones. A real item with those words has an earlier slot, and so comes first.
fn load_words(array_id: u32, addresses: ptr<function, Words>, as_ordinals: bool) -> Words {
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let is_item = (*addresses)[k] != PADDING;
        var word = read_array(array_id, select(0u, (*addresses)[k], is_item));
        if as_ordinals {
            word = ordinal(word) & params.key_mask;
        }
        words[k] = select(0xffffffffu, word, is_item);
    }
    return words;
}

fn offer_visited(packing: Packing, visited_words: Words) {
    var words = visited_words;
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(cell(visited(packing, k)), words[k]);
    }
    workgroupBarrier();
}

// An item is its key's ordinal; in a stable merge, its first position; and its slot.
fn load_items(packing: Packing, items: ptr<function, Items>) {
    var addresses = find_addresses(packing);
    #unroll
    for (var word = 0u; word < LOADED_WORDS; word++) {
        offer_visited(packing, load_words(select(INDICES_ARRAY, KEYS_ARRAY, word == 0u), &addresses, word == 0u));
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k][word] = get_exchange(cell(held_slot(k)));
            (*items)[k][SLOT] = held_slot(k);
#if COMPARISON
            (*items)[k][SLOT] += select(0u, NO_RECORD, address_of(packing, held_slot(k)) == PADDING);
#endif
        }
    }
}

// One word of the items, from the threads that hold them to those that visit their slots.
fn visit_held(packing: Packing, items: ptr<function, Items>, word: u32) -> Words {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(cell(held_slot(k)), select((*items)[k][SLOT] % (THREADS * ITEMS), (*items)[k][0], word == 0u));
    }
    workgroupBarrier();
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = get_exchange(cell(visited(packing, k)));
    }
    return words;
}

fn load_payload(packing: Packing) -> Payload {
    var addresses = find_addresses(packing);
    var payload: Payload;
    payload.addresses = addresses;
#if !REVERSIBLE
    payload.keys = load_words(KEYS_ARRAY, &addresses, false);
#endif
#if values_in
    payload.values = load_words(VALUES_ARRAY, &addresses, false);
#endif
    return payload;
}

fn store_items(packing: Packing, items: ptr<function, Items>, payload: Payload) {
    var addresses = payload.addresses;
    // For each slot that this thread visits, the slot whose item now belongs there.
    var sources = visit_held(packing, items, SLOT);
#if REVERSIBLE
    var ordinals = visit_held(packing, items, 0u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if addresses[k] != PADDING {
            write_keys_out(addresses[k], key_of(ordinals[k]));
        }
    }
#else
    permute(KEYS_ARRAY, payload.keys, packing, &addresses, &sources);
#endif
#if values_in
    permute(VALUES_ARRAY, payload.values, packing, &addresses, &sources);
#endif
#if indices
#if CARRIES_INDICES
    permute(INDICES_ARRAY, load_words(INDICES_ARRAY, &addresses, false), packing, &addresses, &sources);
#else
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if addresses[k] != PADDING {
            write_indices(addresses[k], index_of(packing, sources[k]));
        }
    }
#endif
#endif
}

fn permute(array_id: u32, words: Words, packing: Packing, addresses: ptr<function, Words>, sources: ptr<function, Words>) {
    offer_visited(packing, words);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let word = get_exchange(cell((*sources)[k]));
        if (*addresses)[k] != PADDING {
            write_array(array_id, (*addresses)[k], word);
        }
    }
}

fn read_array(array_id: u32, at: u32) -> u32 {
    // FXC does not see the `return` in a switch that has only its default.
    var word: u32;
    switch array_id {
#if values_in
        case VALUES_ARRAY: { word = read_values_in(at); }
#endif
#if indices
        case INDICES_ARRAY: { word = read_indices(at); }
#endif
        default: { word = read_keys_in(at); }
    }
    return word;
}

fn write_array(array_id: u32, at: u32, word: u32) {
    switch array_id {
#if values_in
        case VALUES_ARRAY: { write_values_out(at, word); }
#endif
#if indices
        case INDICES_ARRAY: { write_indices(at, word); }
#endif
        default: { write_keys_out(at, word); }
    }
}
