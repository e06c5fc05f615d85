// The digit that `kernels/onesweep_choose.wgsl` gave to this scatter.

#import decisions/reader
#import digits
#import onesweep/radix_word

#param pass_number

const DIGITS_ARE_SEARCHED = false;

fn chosen_pass() -> ChosenPass {
    let words = decisions[params.pass_number];
    return ChosenPass(words.x, words.y, words.z, words.w);
}

fn digit_of(key: u32) -> u32 {
    let chosen = chosen_pass();
    return (radix_word(key) >> chosen.shift) & (chosen.mask % RADIX);
}
