// Loads the items of a move. An item has up to three words: its key, and then the key's low half and its value, if it has
// those. In scratch the first two lie side by side, so that a short run wastes less of the sectors that it touches.
//
// A long key's value is its address. Outside scratch that is all there is of the item, and its prefix is read from the keys.

#import key
#import payload
#import workgroup/slots

#array pairs_in?, keys_in?, halves_in?, values_in?
#pairs pairs_in
#flag REVERSIBLE // the keys can be had back from their ordinals, so scratch has those
#flag BY_ADDRESS // the source has no keys

struct Leads {
    firsts: Words,
    seconds: Words,
}

#if BY_ADDRESS
#import long_key

fn leads_at(at: u32) -> vec2u {
    let address = stored_value(at);
    return vec2(word_of_key(address, 0u), word_of_key(address, 1u));
}

fn value_at(at: u32) -> u32 {
    return address_word(stored_value(at));
}
#else
fn leads_at(at: u32) -> vec2u {
#if pairs_in
    return read_pairs_in(at);
#elif WIDE
    return vec2(read_keys_in(at), read_halves_in(at));
#else
    return vec2(read_keys_in(at), value_at(at));
#endif
}

fn value_at(at: u32) -> u32 {
    return stored_value(at);
}
#endif

// The address stands in for an index, and for a long value, which stays where it is until it is stored.
fn stored_value(at: u32) -> u32 {
#if LONG_VALUES
    return at;
#elif values_in
    return read_values_in(at);
#else
    return at;
#endif
}

fn load_leads(addresses: Words, length: u32) -> Leads {
    var firsts: Words;
    var seconds: Words;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let words = leads_at(addresses[k]);
            firsts[k] = words.x;
            seconds[k] = words.y;
        }
    }
    return Leads(firsts, seconds);
}

fn to_ordinals(leads: Leads) -> Leads {
    var firsts = leads.firsts;
    var seconds = leads.seconds;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = bits_that_count(firsts[k], seconds[k]);
        firsts[k] = key.x;
        seconds[k] = select(seconds[k], key.y, WIDE);
    }
    return Leads(firsts, seconds);
}

fn from_scratch(leads: Leads) -> Leads {
    var firsts = leads.firsts;
    var seconds = leads.seconds;
#if REVERSIBLE
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = wide_key_of(vec2(firsts[k], seconds[k]));
        firsts[k] = key.x;
        seconds[k] = select(seconds[k], key.y, WIDE);
    }
#endif
    return Leads(firsts, seconds);
}

// The values of WIDE keys.
fn load_thirds(addresses: Words, length: u32) -> Words {
    var values = addresses;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            values[k] = value_at(values[k]);
        }
    }
    return values;
}
