// One word of an item's ordinal, from any kind of key in `records`: a number or a piece of a string at any
// byte of a record of any size, or what the user's function makes of the record.

#import bytes
#import key
#import records

#flag KEY_FUNCTION
#switch has_two_words, is_text
#param key_offset, key_size, takes_low_word

#array validity? // a bit for each item, which is 0 for a null
#switch ranks_nulls // the word only parts the nulls from the keys that have their words
#param first_validity_bit
#param null_word // every word of a null: the least or the greatest

#if KEY_FUNCTION
#import custom

fn key_at(item: u32) -> vec2u {
    return user_wgsort_key(record_at(item));
}
#else
fn key_at(item: u32) -> vec2u {
    let first = record_start(item) + params.key_offset;
    if has_two_words() {
        return vec2(read_record_bytes(first + 4u, 4u), read_record_bytes(first, 4u));
    }
    let word = read_record_bytes(first, params.key_size);
    return vec2(select(word, as_text(word, params.key_size), is_text()), 0u);
}
#endif

// The high word and the low.
fn ordinal_at(item: u32) -> vec2u {
    let key = key_at(item);
    var both = wide_ordinal(key.x, key.y);
#if validity
    let bit = params.validity_start % 4u * 8u + params.first_validity_bit + item;
    let is_valid = is_set(read_validity(bit / 32u), bit);
    both = select(vec2(params.null_word), select(both, ~vec2(params.null_word), ranks_nulls()), is_valid);
#endif
    return both;
}

fn key_word(item: u32) -> u32 {
    let both = ordinal_at(item);
    return select(both.x, both.y, params.takes_low_word != 0u) & params.key_mask;
}

// The same, or both words of a WIDE key.
fn whole_key(item: u32) -> vec2u {
#if WIDE
    return ordinal_at(item) & vec2(params.key_mask, params.half_mask);
#else
    return vec2(key_word(item), 0u);
#endif
}
