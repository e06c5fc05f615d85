// The word of a key whose digits Onesweep's passes sort by: its ordinal, unless the GPU has chosen to equalize that.

#import key

#uniform equalizing?: vec4u // as `equalize/trial.wgsl` has left its `verdict`

#if equalizing
#import equalize/curve

fn is_equalized() -> bool {
    return equalizing.x != 0u;
}

fn equalized_word(key: u32) -> u32 {
    return on_curve(Window(equalizing.y, equalizing.z), ordinal(key));
}
#else
fn is_equalized() -> bool {
    return false;
}

fn equalized_word(key: u32) -> u32 {
    return 0u;
}
#endif

// An equalized word has only the digit places from this one up.
const FIRST_EQUALIZED_PLACE = 2u;

fn radix_word(key: u32) -> u32 {
    var word = ordinal(key);
    if is_equalized() {
        word = equalized_word(key);
    }
    return word;
}
