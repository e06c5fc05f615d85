// A long key: several keys, their nulls and their strings as one sequence of ordinals, read where the caller keeps them.
// Its first KEY_WORDS are its prefix. That travels with the item's address, and a later word is read only where it ties.
// If only a bit or two follow the prefix, as a number's null does, they travel above the address instead.

#import bytes
#import key
#import strings

#const KEY_LENGTH // in words, with the shortest strings
#flag HAS_STRINGS // of any length
#param bytes0, bytes1, bytes2, bytes3 // of each key that has those
#const FIELD_COUNT
#wgsl fields // defines FIELDS, an array of `Field`
#array column0, column1?, column2?, column3?, column4?, column5?, column6?, column7? // records, and bitmaps

const NO_COLUMN = 0xffffffffu;

// Some bits of one word, or else many whole words of a string.
struct Field {
    first_word: u32,
    words: u32,
    to_bit: u32,
    // The bits of the ordinal that count.
    low_bit: u32,
    mask: u32,
    order: KeyOrder,
    column: u32,
    record_size: u32,
    offset: u32,
    size: u32,
    is_text: bool,
    is_low_half: bool,
    // As in `key_word.wgsl`.
    validity: u32,
    first_validity_bit: u32,
    ranks_nulls: bool,
    null_word: u32,
    // If the column has the offsets of strings: the one with their letters, and which of the keys with those it is.
    text: u32,
    nth_text: u32,
}

// The address itself follows the last word, so no two items are equal.
fn word_of_key(address: u32, nth: u32) -> u32 {
    var word = 0u;
    // The words by which earlier strings are longer than the shortest.
    var excess = 0u;
    #unroll
    for (var number = 0u; number < FIELD_COUNT; number++) {
        let field = FIELDS[number];
        let own = nth - excess - field.first_word;
        if HAS_STRINGS && field.text != NO_COLUMN {
            if nth >= field.first_word {
                let string = string_at(field, address);
                if own < words_of_string(string.y) {
                    word = with_null(field, address, string_word(field, string, own) ^ field.order.flip);
                }
                excess += words_of_string(string.y) - field.words;
            }
        } else if own < field.words {
            word |= ((field_at(field, address, own) & field.mask) >> field.low_bit) << field.to_bit;
        }
    }
    return word | select(0u, address, nth >= KEY_LENGTH && nth - excess == KEY_LENGTH);
}

// With any bits that travel above it.
fn address_word(address: u32) -> u32 {
    if HAS_LATER_WORDS {
        return address;
    }
    return word_of_key(address, KEY_LENGTH);
}

// No key has more words.
fn longest_key() -> u32 {
    let pairs = vec4(params.bytes0, params.bytes1, params.bytes2, params.bytes3) / PAIR_LETTERS;
    return KEY_LENGTH + select(0u, 2u * min(pairs.x + pairs.y + pairs.z + pairs.w, 1u << 30u), HAS_STRINGS);
}

// The order of two items whose words before `first_word` are equal.
fn long_key_precedes(first: u32, second: u32, first_word: u32) -> bool {
    var words = vec2(0u);
    for (var nth = first_word; first != second && words.x == words.y; nth++) {
        words = vec2(word_of_key(first, nth), word_of_key(second, nth));
    }
    return words.x < words.y;
}

// Its first byte and its length. What lies under a null is empty.
fn string_at(field: Field, address: u32) -> vec2u {
    let bytes = vec4(params.bytes0, params.bytes1, params.bytes2, params.bytes3)[field.nth_text % 4u];
    let end = min(read_column(field.column, address + 1u).x, bytes);
    let first = min(read_column(field.column, address).x, end);
    return vec2(first, select(0u, end - first, is_valid(field, address)));
}

fn string_word(field: Field, string: vec2u, nth: u32) -> u32 {
    let letters = letters_in_word(string.y, nth);
    var word = mark_in_word(string.y, nth);
    if letters.y > 0u {
        word |= as_text(unaligned_bytes(field.text, string.x + letters.x, letters.y), letters.y);
    }
    return word;
}

fn field_at(field: Field, address: u32, nth: u32) -> u32 {
    let first = address * field.record_size + field.offset + 4u * nth;
    var key = vec2(bytes_in_column(field, first), 0u);
    if field.size == 8u {
        key = vec2(bytes_in_column(field, first + 4u), key.x);
    } else if field.is_text {
        key.x = as_text(key.x, field.size);
    }
    let both = ordinal_in(field.order, key.x, key.y);
    return with_null(field, address, select(both.x, both.y, field.is_low_half));
}

fn with_null(field: Field, address: u32, word: u32) -> u32 {
    return select(field.null_word, select(word, ~field.null_word, field.ranks_nulls), is_valid(field, address));
}

fn is_valid(field: Field, address: u32) -> bool {
    var valid = true;
    if field.validity != NO_COLUMN {
        let bit = read_column(field.validity, 0u).y * 8u + field.first_validity_bit + address;
        valid = is_set(read_column(field.validity, bit / 32u).x, bit);
    }
    return valid;
}

// Up to four of the field's bytes, at the top of a word.
fn bytes_in_column(field: Field, offset: u32) -> u32 {
    if (field.record_size | field.offset | field.size) % 4u == 0u {
        return read_column(field.column, offset / 4u).x;
    }
    return unaligned_bytes(field.column, offset, min(field.size, 4u));
}

fn unaligned_bytes(column: u32, offset: u32, bytes: u32) -> u32 {
    let first = read_column(column, 0u).y + offset;
    return bytes_within(read_column(column, first / 4u).x, read_column(column, (first + bytes - 1u) / 4u).x, first, bytes);
}

// A word, and the byte of the first word at which the column starts.
fn read_column(column: u32, word: u32) -> vec2u {
#if column1
    if column == 1u { return vec2(read_column1(word), params.column1_start % 4u); }
#endif
#if column2
    if column == 2u { return vec2(read_column2(word), params.column2_start % 4u); }
#endif
#if column3
    if column == 3u { return vec2(read_column3(word), params.column3_start % 4u); }
#endif
#if column4
    if column == 4u { return vec2(read_column4(word), params.column4_start % 4u); }
#endif
#if column5
    if column == 5u { return vec2(read_column5(word), params.column5_start % 4u); }
#endif
#if column6
    if column == 6u { return vec2(read_column6(word), params.column6_start % 4u); }
#endif
#if column7
    if column == 7u { return vec2(read_column7(word), params.column7_start % 4u); }
#endif
    return vec2(read_column0(word), params.column0_start % 4u);
}
