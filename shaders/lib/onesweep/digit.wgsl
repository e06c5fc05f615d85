// The digit that `kernels/onesweep_choose.wgsl` gave to this scatter.

#import decisions/reader
#import digits
#import onesweep/radix_word

#param pass_number

fn chosen_pass() -> ChosenPass {
    let words = decisions[params.pass_number];
    return ChosenPass(words.x, words.y, words.z, words.w);
}

fn digit_in(word: u32) -> u32 {
    let chosen = chosen_pass();
    return (word >> chosen.shift) & (chosen.mask % RADIX);
}

// Unless the word is equalized.
fn digit_of(key: u32) -> u32 {
    return digit_in(ordinal(key));
}
