// A bucket that does not fit its workgroup is sorted chunk by chunk, and each chunk is merged with those before it, within
// the output. The sample makes that rare, and the excess small.

#import sample/sink

const ITEM_WORDS = KEY_WORDS + select(0u, VALUE_WORDS, HAS_VALUES);

// From `start` lie `sorted` items, and then the chunk. The chunk sinks through them, a workgroup's worth at a time: after
// each merge, all but the chunk's number of items have their places.
fn merge_chunk(start: u32, sorted: u32, chunk: u32) {
    for (var end = sorted; end > 0u; end -= min(end, SLOTS)) {
        let earlier = Range(start + end - min(end, SLOTS), min(end, SLOTS));
        merge_neighbours(earlier, Range(start + end, chunk));
    }
}

fn merge_neighbours(earlier: Range, later: Range) {
    storageBarrier();
    workgroupBarrier();
    for (var slot = thread; slot < SLOTS; slot += THREADS) {
        set_exchange(slot, merged_place(earlier, slot, later, false) | (merged_place(later, slot, earlier, true) << 16u));
    }
    for (var nth = 0u; nth < opaque(ITEM_WORDS); nth++) {
        let words = load_output(nth, earlier);
        let later_words = load_output(nth, later);
        storageBarrier();
        workgroupBarrier();
        store_output(nth, earlier.start, earlier.length, 0u, words);
        store_output(nth, earlier.start, later.length, 16u, later_words);
    }
}

fn load_output(nth: u32, range: Range) -> Words {
    var words = numbered(range.start, range.length);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = word_in_output(nth, words[k]);
    }
    return words;
}

fn store_output(nth: u32, start: u32, length: u32, shift: u32, words: Words) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if is_filled(k, length) {
            put_in_output(nth, start + ((get_exchange(slot_of(k)) >> shift) & 0xffffu), words[k]);
        }
    }
}

// An item follows the earlier ones of its own range, and those of the other that a binary search finds.
fn merged_place(own: Range, slot: u32, other: Range, follows_ties: bool) -> u32 {
    var found = Range(0u, select(0u, other.length, slot < own.length));
    let key = key_in_output(own.start + min(slot, own.length - 1u));
    while found.length > 0u {
        let half = found.length / 2u;
        if key_precedes(key_in_output(other.start + found.start + half), key, follows_ties) {
            found = Range(found.start + half + 1u, found.length - half - 1u);
        } else {
            found.length = half;
        }
    }
    return slot + found.start;
}

fn key_in_output(at: u32) -> vec2u {
    return bits_that_count(word_in_output(0u, at), word_in_output(KEY_WORDS - 1u, at));
}

fn word_in_output(nth: u32, at: u32) -> u32 {
#if values_out
    if nth >= KEY_WORDS {
        return read_values_out(at * VALUE_WORDS + nth - KEY_WORDS);
    }
#endif
#if WIDE
    if nth == 1u {
        return read_halves_out(at);
    }
#endif
    return read_keys_out(at);
}

fn put_in_output(nth: u32, at: u32, word: u32) {
#if values_out
    if nth >= KEY_WORDS {
        write_values_out(at * VALUE_WORDS + nth - KEY_WORDS, word);
        return;
    }
#endif
#if WIDE
    if nth == 1u {
        write_halves_out(at, word);
        return;
    }
#endif
    write_keys_out(at, word);
}
