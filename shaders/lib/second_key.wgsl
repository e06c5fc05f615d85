// The order of a WIDE key's low word, where that is a key of its own.

#param second_flip // as `flip`, but with a float's sign too
#param second_magnitude // the bits to invert in a negative number: none of an integer
#expects spread_sign

fn second_ordinal(key: u32) -> u32 {
    return key ^ (spread_sign(key) & params.second_magnitude) ^ params.second_flip;
}

fn second_key_of(word: u32) -> u32 {
    let bits = word ^ params.second_flip;
    return bits ^ (spread_sign(bits) & params.second_magnitude);
}
