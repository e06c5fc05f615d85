// The order of keys. All their bits survive a sort.
//
// A key's most significant bit is bit 31 of its high word, whatever its width. So a type is no
// more than is_float() and two parameters:
// - params.flip: the bits of the high word to invert last. The sign bit for signed integers, and all
//   when descending.
// - params.infinity: the high word of a float's infinity.

const SIGN = 0x80000000u;

// All ones if the top bit is set.
fn spread_sign(word: u32) -> u32 {
    return bitcast<u32>(bitcast<i32>(word) >> 31u);
}

// Maps a key to an unsigned (high, low) pair that rises with the wanted order.
fn wide_ordinal(high: u32, low: u32) -> vec2u {
    var bits = vec2(high, low);
    if is_float() {
        bits ^= vec2(spread_sign(high) | SIGN, spread_sign(high));
    }
    if in_numpy_order() {
        // The low word only matters in being zero or not.
        let magnitude = (high & ~SIGN) | min(low, 1u);
        bits = select(bits, vec2(SIGN, 0u), magnitude == 0u);
        bits = select(bits, vec2(0xffffffffu), magnitude > params.infinity);
    }
    return bits ^ vec2(params.flip, spread_sign((params.flip & ~SIGN) << 1u));
}

fn ordinal(key: u32) -> u32 {
    return wide_ordinal(key, 0u).x;
}

// The inverse, unless in NumPy's order.
fn key_of(word: u32) -> u32 {
    let bits = word ^ params.flip;
    return select(bits, bits ^ (spread_sign(~bits) | SIGN), is_float());
}
