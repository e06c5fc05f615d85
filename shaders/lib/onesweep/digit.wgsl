// The digit that `kernels/onesweep_choose.wgsl` gave to this scatter.

#import decisions/reader
#import digits
#import key

#param pass_number

fn chosen_pass() -> ChosenPass {
    let words = decisions[params.pass_number];
    return ChosenPass(words.x, words.y, words.z, words.w);
}

fn digit_of(key: u32) -> u32 {
    let chosen = chosen_pass();
    return (ordinal(key) >> chosen.shift) & (chosen.mask % RADIX);
}
