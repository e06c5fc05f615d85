// Compares one field of any two items, each from the sorted keys or from the other side: the queries of a search, or the
// second array of a merge.

#import records

#flag IS_COMPARED // by the user's function

fn choose_side(is_other: bool) {
#if other_records
    on_other_side = is_other;
#endif
}

#if IS_COMPARED
#import comparison
#import custom

// What stands for an item in `field_precedes`: here its place, and else its ordinal.
fn field_of(item: u32, is_other: bool) -> vec2u {
    return vec2(item + select(0u, params.first_other, is_other), u32(is_other));
}

fn record_of(field: vec2u) -> array<u32, RECORD_WORDS> {
    choose_side(field.y != 0u);
    return record_at(field.x);
}

fn field_precedes(first: vec2u, second: vec2u, on_a_tie: bool) -> bool {
    let swaps = is_descending() != on_a_tie;
    return user_wgsort_less(record_of(select(first, second, swaps)), record_of(select(second, first, swaps))) != on_a_tie;
}
#else
#import key
#import key_word

fn field_of(item: u32, is_other: bool) -> vec2u {
    choose_side(is_other);
    return whole_key(item + select(0u, params.first_other, is_other));
}

fn field_precedes(first: vec2u, second: vec2u, on_a_tie: bool) -> bool {
    return key_precedes(first, second, on_a_tie);
}
#endif
