// Sorts one range of neighbouring items in each workgroup, by counting. But for a top-k, a thread writes only the addresses
// that it has read, or waits until all have read theirs. So the arrays may be sorted in place.

#import arrays
#import counting/ranges
#import kept
#import key
#import workgroup/entry
#import workgroup/local_sort

#flag REVERSIBLE // the keys can be had back from their ordinals
#flag LONG_VALUES_IN_PLACE
#writes halves_out, indices, keys_out, values_out

fn take_work(number: u32) {
    join_slots(number);
    let range = range_at(number);
    var keys = load(KEYS, range);
    var halves = load(HALVES, range);
    // Starts the values on their way into the cache: see `lib/scatter/values.wgsl`.
    let touched = word_in(lies_in_output(), VALUES, (range.start + min(thread * ITEMS, max(range.length, 1u) - 1u)) * VALUE_WORDS);
    let by_subgroup = subgroups_line_up();
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = bits_that_count(keys[k], halves[k]);
        items[k][KEY_WORDS - 1u] = key.y;
        items[k][0] = key.x;
    }
    let positions = sort_range(&items, number, range.length | (touched & params.zero), by_subgroup);

    // What only follows the sort is read after it, and takes no registers until then.
    let origins = column(&items, SLOT);
    var values = load(VALUES, range);
#if REVERSIBLE
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = wide_key_of(vec2(items[k][0], items[k][KEY_WORDS - 1u]));
        keys[k] = key.x;
        halves[k] = key.y;
    }
#else
    halves = load(HALVES, range);
    keys = pulled(load(KEYS, range), origins, range.length);
    if WIDE {
        halves = pulled(halves, origins, range.length);
    }
#endif
    var sink = range;
    if keeps_top() && !SEGMENTS {
        sink = Range(kept_address(number, 0u), min(range.length, params.top));
    }
#if LONG_VALUES
    move_long_values(range, sink, origins, positions);
#elif values_in
    values = pulled(values, origins, range.length);
#endif
    var places = spaced(sink.start + first_slot, LANES);
#if SEGMENTS
    if keeps_top() {
        places = kept_places(number, range.length);
    }
#endif
    store(places, sink.length, keys, halves, values, origins, positions);
}

// Returns each item's first position in its line.
fn sort_range(items: ptr<function, Items>, number: u32, length: u32, by_subgroup: bool) -> Words {
#if STRETCHES
    return sort_stretch(items, number, length, by_subgroup);
#else
    sort_locally(items, length, by_subgroup);
    return column(items, SLOT);
#endif
}

// Whether the item lies between two segments, and so must not be written.
fn is_in_gap(position: u32) -> bool {
#if SEGMENTS
    return is_paired() && (position & IS_GAP) != 0u;
#else
    return false;
#endif
}

const KEYS = 0u;
const HALVES = 1u;
const VALUES = 2u;

// Whether the passes have left the items where they will end.
fn lies_in_output() -> bool {
#if chunks
    return local_sort().source == IN_OUTPUT;
#else
    return false;
#endif
}

// Zero, from an array that the sort does not have.
fn word_in(is_output: bool, array_name: u32, at: u32) -> u32 {
#if WIDE
    if array_name == HALVES {
        return read_halves_in(at);
    }
#endif
#if values_in
    if array_name == VALUES {
        if is_output {
            return read_values_out(at);
        }
        return read_values_in(at);
    }
#endif
    if array_name != KEYS {
        return 0u;
    } else if is_output {
        return read_keys_out(at);
    }
    return read_keys_in(at);
}

fn load(array_name: u32, range: Range) -> Words {
    var words = numbered(range.start, max(range.length, 1u));
    if lies_in_output() {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            words[k] = word_in(true, array_name, words[k]);
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            words[k] = word_in(false, array_name, words[k]);
        }
    }
    return words;
}

fn store(places: Words, length: u32, keys: Words, halves: Words, values: Words, origins: Words, positions: Words) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        // An origin exceeds its position by the slot at which its segment starts.
        let is_past_top = SEGMENTS && keeps_top() && slot_of(k) - (origins[k] - positions[k]) >= params.top;
        if is_filled(k, length) && !is_in_gap(positions[k]) && !is_past_top {
            write_keys_out(places[k], keys[k]);
#if WIDE
            write_halves_out(places[k], halves[k]);
#endif
#if LONG_VALUES
#elif values_in
            write_values_out(places[k], values[k]);
#endif
#if indices
            write_indices(places[k], positions[k]);
#endif
        }
    }
}

#if LONG_VALUES
const VALUE_WORDS_EACH = ITEMS * VALUE_WORDS;
const NO_ORIGIN = 1u << SLOT_BITS;

// Neighbouring threads write neighbouring words, and read each from the slot that its item came from.
fn move_long_values(range: Range, sink: Range, origins: Words, positions: Words) {
    next_phase();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(slot_of(k), select(origins[k], NO_ORIGIN, is_in_gap(positions[k])));
    }
    next_phase();
    var words: array<u32, VALUE_WORDS_EACH>;
    #unroll
    for (var k = 0u; k < VALUE_WORDS_EACH; k++) {
        let nth = min(k * THREADS + thread, max(range.length * VALUE_WORDS, 1u) - 1u);
        let origin = select(0u, get_exchange(nth / VALUE_WORDS) % NO_ORIGIN, range.length > 0u);
        // A compiler may move a load past the barrier, if it sees no store to that binding.
        words[k] = word_in(LONG_VALUES_IN_PLACE, VALUES, (range.start + origin) * VALUE_WORDS + nth % VALUE_WORDS);
    }
#if LONG_VALUES_IN_PLACE
    storageBarrier();
#endif
    #unroll
    for (var k = 0u; k < VALUE_WORDS_EACH; k++) {
        let nth = k * THREADS + thread;
        if nth < sink.length * VALUE_WORDS && !(SEGMENTS && get_exchange(nth / VALUE_WORDS) == NO_ORIGIN) {
            write_values_out(sink.start * VALUE_WORDS + nth, words[k]);
        }
    }
}
#endif
