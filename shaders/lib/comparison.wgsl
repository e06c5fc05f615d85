// The order of the user's comparison, or of one key's strings.

#switch is_descending
#flag COMPARES_STRINGS
#array cut_short? // for the status
#writes cut_short

#if COMPARES_STRINGS
#import long_key

// Each word is an address. Equal strings must tie, since an earlier sort by a later key may have ordered them.
fn word_precedes(a: u32, b: u32) -> bool {
    let words = select(words_of_string(string_at(FIELDS[0], a).y), 0u, a == b);
    var both = vec2(0u);
    var nth = 0u;
    for (; nth < words && both.x == both.y; nth++) {
        both = vec2(word_of_key(a, nth), word_of_key(b, nth));
    }
#if cut_short
    // Mesa 22 ends all loops once a thread has taken 65,535 rounds.
    if nth < words && both.x == both.y {
        write_cut_short(0u, 1u);
    }
#endif
    return both.x < both.y;
}
#else
#import custom

// Each word stands for a record: see `record_at`.
fn word_precedes(a: u32, b: u32) -> bool {
    return user_wgsort_less(record_at(select(a, b, is_descending())), record_at(select(b, a, is_descending())));
}
#endif
