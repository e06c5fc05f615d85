// What scans and reductions add up: numbers of one word or two, held as (high, low).
//
// A minimum or a maximum is the greatest ordinal, so zero is the sum of nothing there too. A NaN has the greatest
// ordinal of all, or zero if NaNs are skipped.

#import key

#const WORDS
#switch is_extreme
#array values

alias Number = vec2u;

fn add(a: Number, b: Number) -> Number {
    let low = a.y + b.y;
    var sum = Number(a.x + b.x + u32(low < a.y), low);
    if is_extreme() {
        sum = select(a, b, b.x > a.x || (b.x == a.x && b.y > a.y));
    } else if is_float() {
        sum.x = bitcast<u32>(bitcast<f32>(a.x) + bitcast<f32>(b.x));
    }
    return sum;
}

fn number_at(address: u32) -> Number {
    var number = Number(read_values(address * WORDS + WORDS - 1u), 0u);
    if WORDS == 2u {
        number.y = read_values(address * WORDS);
    }
    if is_extreme() {
        number = wide_ordinal(number.x, number.y);
    } else if has_equal_nans() {
        number.x = select(number.x, 0u, is_nan(number.x));
    }
    return Number(number.x, select(0u, number.y, WORDS == 2u));
}

fn is_nan(high: u32) -> bool {
    return (high & ~SIGN) > params.greatest;
}

// As the caller's buffers hold it. An extreme that is a NaN becomes the usual quiet one.
fn bits_of(number: Number) -> vec2u {
    let key = wide_key_of(number);
    let quiet_nan = vec2(params.greatest | (params.greatest >> 1u), 0u);
    return select(number, select(key, quiet_nan, has_equal_nans() && is_nan(key.x)), is_extreme());
}
