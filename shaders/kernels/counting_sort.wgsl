// Sorts one range of neighbouring items in each workgroup, by counting: a row, a piece of a row, a
// segment, or a chunk of a local sort. But for a top-k, a thread writes only the addresses that it has
// read, or waits until all have read theirs, so the arrays may be sorted in place.

#import arrays
#import kept
#import tiles
#import key
#import workgroup/local_sort

#flag REVERSIBLE // the keys can be had back from their ordinals
#flag MANY_TILES // there may be more ranges than workgroups
#flag LONG_VALUES_IN_PLACE
#flag LISTED // the ranges are short segments
#array chunks? // they may lie in the output, and not where the inputs say
#array long_count? // a count that exceeds a tile is passed on here, for another sort to take

const EXCHANGE_WORDS = LOCAL_SORT_WORDS;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_slots(index);
#if long_count
    if workgroup.x == 0u && thread == 0u {
        write_long_count(0u, select(0u, count, count > TILE));
    }
    if count > TILE {
        return;
    }
#endif
#if MANY_TILES
    for (var number = workgroup.x; number < range_count(); number += grid.x) {
        sort_range(number);
        workgroupBarrier();
    }
#else
    if workgroup.x < range_count() {
        sort_range(workgroup.x);
    }
#endif
}

#if chunks
#import decisions/reader

fn range_count() -> u32 {
    return local_sort().chunks;
}

fn range_at(number: u32) -> Range {
    return Range(read_chunks(2u * number), read_chunks(2u * number + 1u));
}
#elif LISTED
#import segments/listed

fn range_count() -> u32 {
    return listed_before(END_BIN) - listed_before(FIRST_BIN);
}

fn range_at(number: u32) -> Range {
    return listed_line(listed_before(FIRST_BIN) + number);
}
#else
fn range_count() -> u32 {
    return tile_count();
}

fn range_at(number: u32) -> Range {
    return range_of(tile_at(number));
}
#endif

// Rows that are shorter than the longest have tiles with no items.
fn is_empty(number: u32) -> bool {
#if chunks
    return false;
#elif LISTED
    return false;
#else
    return range_of(uniform_tile_at(number, thread)).length == 0u;
#endif
}

// Whether the passes have left the items where they will end.
fn lies_in_output() -> bool {
#if chunks
    return local_sort().source == IN_OUTPUT;
#else
    return false;
#endif
}

// Of the range's first item, within its line.
fn first_index(number: u32) -> u32 {
#if LISTED
    return 0u;
#else
    return tile_at(number).nth * TILE;
#endif
}

fn sink_of(number: u32, range: Range) -> Range {
    if keeps_top() {
        return Range(kept_address(number, 0u), min(range.length, params.top));
    }
    return range;
}

fn sort_range(number: u32) {
    let range = range_at(number);
    if is_empty(number) {
        return;
    }
    var keys = load_keys(range);
    var halves = load_halves(range);
    let touched = touch_values(range);
    let by_subgroup = subgroups_line_up();
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = bits_that_count(keys[k], halves[k]);
        items[k][KEY_WORDS - 1u] = key.y;
        items[k][0] = key.x;
    }
    sort_locally(&items, range.length | (touched & params.zero), by_subgroup);

    // What only follows the sort is read after it, and takes no registers until then.
    let same = Range(opaque(range.start), opaque(range.length));
    var values = load_values(same);
    restore_keys(same, &items, &keys, &halves);
#if LONG_VALUES
    move_long_values(same, sink_of(number, same), &items);
#elif values_in
    values = pulled(values, column(&items, SLOT), same.length);
#endif
    let sink = sink_of(number, range);
    let first = opaque(sink.start + tile_position(0u));
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if is_filled(k, opaque(sink.length)) {
            write_keys_out(first + k * LANES, keys[k]);
#if WIDE
            write_halves_out(first + k * LANES, halves[k]);
#endif
#if LONG_VALUES
#elif values_in
            write_values_out(first + k * LANES, values[k]);
#endif
#if indices
            write_indices(first + k * LANES, first_index(number) + items[k][SLOT]);
#endif
        }
    }
}

fn restore_keys(range: Range, items: ptr<function, Items>, keys: ptr<function, Words>, halves: ptr<function, Words>) {
#if REVERSIBLE
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = wide_key_of(vec2((*items)[k][0], (*items)[k][KEY_WORDS - 1u]));
        (*keys)[k] = key.x;
        (*halves)[k] = key.y;
    }
#else
    *halves = load_halves(range);
    *keys = pulled(load_keys(range), column(items, SLOT), range.length);
#if WIDE
    *halves = pulled(*halves, column(items, SLOT), range.length);
#endif
#endif
}

fn source_of(range: Range, item: u32) -> u32 {
    return range.start + min(tile_position(item), max(range.length, 1u) - 1u);
}

fn load_keys(range: Range) -> Words {
    var keys: Words;
    if lies_in_output() {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k] = read_keys_out(source_of(range, k));
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k] = read_keys_in(source_of(range, k));
        }
    }
    return keys;
}

fn load_halves(range: Range) -> Words {
    var halves: Words;
#if WIDE
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        halves[k] = read_halves_in(source_of(range, k));
    }
#endif
    return halves;
}

// Starts the values on their way into the cache: see `lib/scatter/values.wgsl`.
fn touch_values(range: Range) -> u32 {
    var word = 0u;
#if values_in
    let at = (range.start + min(thread * ITEMS, max(range.length, 1u) - 1u)) * VALUE_WORDS;
    if lies_in_output() {
        word = read_values_out(at);
    } else {
        word = read_values_in(at);
    }
#endif
    return word;
}

fn load_values(range: Range) -> Words {
    var values: Words;
#if LONG_VALUES
#elif values_in
    if lies_in_output() {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            values[k] = read_values_out(source_of(range, k));
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            values[k] = read_values_in(source_of(range, k));
        }
    }
#endif
    return values;
}

#if LONG_VALUES
const VALUE_WORDS_EACH = ITEMS * VALUE_WORDS;

// Neighbouring threads write neighbouring words, and read each from the slot that its item came from.
fn move_long_values(range: Range, sink: Range, items: ptr<function, Items>) {
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(tile_position(k), (*items)[k][SLOT]);
    }
    workgroupBarrier();
    var words: array<u32, VALUE_WORDS_EACH>;
    #unroll
    for (var k = 0u; k < VALUE_WORDS_EACH; k++) {
        let nth = min(k * THREADS + thread, max(range.length * VALUE_WORDS, 1u) - 1u);
        let at = (range.start + get_exchange(nth / VALUE_WORDS)) * VALUE_WORDS + nth % VALUE_WORDS;
#if LONG_VALUES_IN_PLACE
        // A compiler may move a load past the barrier, if it sees no store to that binding.
        words[k] = read_values_out(at);
#else
        words[k] = read_values_in(at);
#endif
    }
#if LONG_VALUES_IN_PLACE
    storageBarrier();
#endif
    #unroll
    for (var k = 0u; k < VALUE_WORDS_EACH; k++) {
        if k * THREADS + thread < sink.length * VALUE_WORDS {
            write_values_out(sink.start * VALUE_WORDS + k * THREADS + thread, words[k]);
        }
    }
}
#endif
