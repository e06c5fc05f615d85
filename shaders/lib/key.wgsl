// The order of keys. All their bits survive a sort.
//
// A key's most significant bit is bit 31 of its high word, whatever its width. Kernels compare
// ordinals: unsigned words that rise with the wanted order.

#switch is_float, has_equal_nans
#flag WIDE // the keys have 64 bits, and their other halves come along
#const KEY_WORDS // 2 for those, and else 1
#flag TWO_KEYS // those halves are a second key
#flag LONG_KEY // they are read by address: see `long_key.wgsl`
#flag HAS_LATER_WORDS // than those that travel
#param flip // the bits of the high word to invert last: a signed integer's sign, and all when descending
#param greatest // the high word of a float's greatest number
#param zeros_below, nan_word // with equal NaNs: 1 if the zeros are equal too, and what a NaN is before the flip
#param low_bit, high_bit, key_mask // the bits of the ordinal that count
#param half_mask // those of a WIDE key's low word

#if TWO_KEYS
#import second_key
#endif

const SIGN = 0x80000000u;
#export const ADDRESS_BITS = 30u;

// All ones if the top bit is set.
fn spread_sign(word: u32) -> u32 {
    return bitcast<u32>(bitcast<i32>(word) >> 31u);
}

// The switches and parameters above, of any one key.
struct KeyOrder {
    is_float: bool,
    has_equal_nans: bool,
    flip: u32,
    greatest: u32,
    zeros_below: u32,
    nan_word: u32,
}

// Maps a key to an unsigned (high, low) pair that rises with the wanted order.
fn ordinal_in(order: KeyOrder, high: u32, low: u32) -> vec2u {
    var bits = vec2(high, low);
    if order.is_float {
        bits ^= vec2(spread_sign(high) | SIGN, spread_sign(high));
    }
    if order.has_equal_nans {
        // The low word only matters in being zero or not.
        let magnitude = (high & ~SIGN) | min(low, 1u);
        bits = select(bits, vec2(SIGN, 0u), magnitude < order.zeros_below);
        bits = select(bits, vec2(order.nan_word), magnitude > order.greatest);
    }
    return bits ^ vec2(order.flip, spread_sign((order.flip & ~SIGN) << 1u));
}

fn wide_ordinal(high: u32, low: u32) -> vec2u {
    let order = KeyOrder(is_float(), has_equal_nans(), params.flip, params.greatest, params.zeros_below, params.nan_word);
#if TWO_KEYS
    return vec2(ordinal_in(order, high, 0u).x, second_ordinal(low));
#else
    return ordinal_in(order, high, low);
#endif
}

fn ordinal(key: u32) -> u32 {
    return wide_ordinal(key, 0u).x;
}

// Unless the key is WIDE, `low` may hold anything.
fn bits_that_count(high: u32, low: u32) -> vec2u {
    return wide_ordinal(high, select(0u, low, WIDE)) & vec2(params.key_mask, select(0u, params.half_mask, WIDE));
}

// The inverse of `ordinal`, unless NaNs are equal.
fn key_of(word: u32) -> u32 {
    let bits = word ^ params.flip;
    return select(bits, bits ^ (spread_sign(~bits) | SIGN), is_float());
}

fn wide_key_of(words: vec2u) -> vec2u {
    let high = key_of(words.x);
#if TWO_KEYS
    return vec2(high, second_key_of(words.y));
#else
    return vec2(high, words.y ^ wide_ordinal(high, 0u).y);
#endif
}

// The order of two keys' bits that count.
fn key_precedes(first: vec2u, second: vec2u, on_a_tie: bool) -> bool {
    let by_low_word = (first.y < second.y) | ((first.y == second.y) & on_a_tie);
    return (first.x < second.x) | ((first.x == second.x) & by_low_word);
}
