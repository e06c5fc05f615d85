// The two arrays of a merge, as runs of keys of one or two words. The second's items are numbered from the first's capacity.

#import key
#import lines
#import merge/path
#import other_count

#array first_keys? // without them, each item's key is its position plus one
#array second_keys
#param first_capacity
#switch holds_ordinals // or else the keys themselves, since their ordinals could not give them back

fn both_arrays() -> Runs {
    return Runs(vec2(0u, params.first_capacity), vec2(count, other_count()));
}

// The high word and the low.
fn read_key(index: u32, is_second: bool) -> vec2u {
    var key: vec2u;
    if is_second {
        let low = (index - params.first_capacity) * KEY_WORDS;
        key = vec2(read_second_keys(low + KEY_WORDS - 1u), read_second_keys(low));
    } else {
#if first_keys
        key = vec2(read_first_keys(index * KEY_WORDS + KEY_WORDS - 1u), read_first_keys(index * KEY_WORDS));
#else
        key = vec2(index + 1u);
#endif
    }
    return vec2(key.x, select(0u, key.y, WIDE));
}

fn to_held(key: vec2u) -> vec2u {
    return select(key, wide_ordinal(key.x, key.y), vec2(holds_ordinals(), holds_ordinals() && WIDE));
}

fn from_held(held: vec2u) -> vec2u {
    return select(held, wide_key_of(held), holds_ordinals());
}

fn held_in_line(index: u32, is_second: bool) -> vec2u {
    return to_held(read_key(index, is_second));
}

fn held_precedes(a: vec2u, b: vec2u) -> bool {
    let first = select(bits_that_count(a.x, a.y), a, holds_ordinals());
    return key_precedes(first, select(bits_that_count(b.x, b.y), b, holds_ordinals()), false);
}
