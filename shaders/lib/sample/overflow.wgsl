// A bucket that does not fit its workgroup is sorted chunk by chunk, and each chunk is merged with those before it, within
// the output. The sample makes that rare, and the excess small.

#import sample/sink

#writes halves_out, keys_out, values_out

// Of a long key the output has only the address.
const FIRST_WORD = select(0u, KEY_WORDS, LONG_KEY);
const ITEM_WORDS = KEY_WORDS + select(0u, VALUE_WORDS, HAS_VALUES);
// Two blocks are merged at a time. `exchange` has their items' places, and then one word of each.
const BLOCK = SLOTS / 4u;

// From `start` lie `sorted` items, and then the chunk. Each block of the chunk sinks through the items before it: after
// each merge, all but that block's number of items have their places. No loop is unrolled, so that it compiles quickly.
fn merge_chunk(start: u32, sorted: u32, chunk: u32) {
    for (var done = sorted; sorted > 0u && done < sorted + chunk; done += BLOCK) {
        for (var end = done; end > 0u; end -= min(end, BLOCK)) {
            merge_blocks(start + end - min(end, BLOCK), min(end, BLOCK), min(sorted + chunk - done, BLOCK));
        }
    }
}

fn merge_blocks(start: u32, earlier: u32, later: u32) {
    storageBarrier();
    for (var nth = FIRST_WORD; nth < opaque(ITEM_WORDS); nth++) {
        workgroupBarrier();
        // All threads take as many rounds, or FXC would distrust the barriers.
        for (var first = 0u; first < earlier + later; first += THREADS) {
            let slot = first + thread;
            if slot < earlier + later {
                if nth == FIRST_WORD {
                    set_exchange(slot, merged_place(start, earlier, later, slot));
                }
                set_exchange(2u * BLOCK + get_exchange(slot), word_in_output(nth, start + slot));
            }
        }
        storageBarrier();
        workgroupBarrier();
        for (var first = 0u; first < earlier + later; first += THREADS) {
            if first + thread < earlier + later {
                put_in_output(nth, start + first + thread, get_exchange(2u * BLOCK + first + thread));
            }
        }
    }
}

// An item follows the earlier ones of its own block, and those of the other that a binary search finds.
fn merged_place(start: u32, earlier: u32, later: u32, slot: u32) -> u32 {
    let is_later = slot >= earlier;
    let key = key_in_output(start + slot);
    var bounds = select(vec2(earlier, earlier + later), vec2(0u, earlier), is_later);
    while bounds.x < bounds.y {
        let middle = (bounds.x + bounds.y) / 2u;
        let precedes = precedes_in_output(start + middle, key, is_later);
        bounds = select(vec2(bounds.x, middle), vec2(middle + 1u, bounds.y), precedes);
    }
    return slot + bounds.x - earlier;
}

#if LONG_KEY
#import long_key

fn key_in_output(at: u32) -> u32 {
    return read_values_out(at);
}

fn precedes_in_output(at: u32, address: u32, on_a_tie: bool) -> bool {
    return long_key_precedes(key_in_output(at), address, 0u);
}

fn word_in_output(nth: u32, at: u32) -> u32 {
    return read_values_out(at);
}

fn put_in_output(nth: u32, at: u32, word: u32) {
    write_values_out(at, word);
}
#else
fn key_in_output(at: u32) -> vec2u {
    return bits_that_count(word_in_output(0u, at), word_in_output(KEY_WORDS - 1u, at));
}

fn precedes_in_output(at: u32, key: vec2u, on_a_tie: bool) -> bool {
    return key_precedes(key_in_output(at), key, on_a_tie);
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
    if nth == 0u {
        write_keys_out(at, word);
#if WIDE
    } else if nth == 1u {
        write_halves_out(at, word);
#endif
#if values_out
    } else {
        write_values_out(at * VALUE_WORDS + nth - KEY_WORDS, word);
#endif
    }
}
#endif
