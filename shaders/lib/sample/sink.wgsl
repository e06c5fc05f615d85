// Stores a workgroup's items side by side, from the address `sink` on: see `source.wgsl`.

#import sample/source

#array pairs_out?, keys_out?, halves_out?, values_out?
#pairs pairs_out
#flag HAS_VALUES // or indices
#flag TO_ADDRESSES // the sink has no keys

const VALUE_MASK = select(0xffffffffu, (1u << ADDRESS_BITS) - 1u, TO_ADDRESSES);
#writes halves_out, keys_out, pairs_out, values_out

fn store_leads(leads: Leads, length: u32, sink: u32) {
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if is_filled(k, length) {
                put_leads(sink + slot_of(k), vec2(leads.firsts[k], leads.seconds[k]));
            }
        }
    }
#if !WIDE
#if LONG_VALUES
    store_thirds(leads.seconds, length, sink);
#endif
#endif
}

fn put_leads(at: u32, words: vec2u) {
#if pairs_out
    write_pairs_out(at, words);
#else
#if !TO_ADDRESSES
    write_keys_out(at, words.x);
#endif
#if halves_out
    write_halves_out(at, words.y);
#elif WIDE
#elif LONG_VALUES
#elif values_out
    write_values_out(at, words.y & VALUE_MASK);
#endif
#endif
}

#if LONG_VALUES
// Neighbouring threads copy neighbouring words. A round's loads all come before its stores, which they could not pass.
fn store_thirds(addresses: Words, length: u32, sink: u32) {
    next_phase();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(slot_of(k), addresses[k]);
    }
    next_phase();
    for (var done = 0u; done < length * VALUE_WORDS; done += SLOTS) {
        let left = length * VALUE_WORDS - done;
        if is_busy(left) {
            var words = numbered(done, left);
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                words[k] = read_values_in(get_exchange(words[k] / VALUE_WORDS) * VALUE_WORDS + words[k] % VALUE_WORDS);
            }
            store_value_words(words, left, sink * VALUE_WORDS + done);
        }
    }
}
#else
fn store_thirds(values: Words, length: u32, sink: u32) {
    if is_busy(length) {
        store_value_words(values, length, sink);
    }
}
#endif

fn store_value_words(words: Words, length: u32, sink: u32) {
#if values_out
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if is_filled(k, length) {
            write_values_out(sink + slot_of(k), words[k] & VALUE_MASK);
        }
    }
#endif
}
