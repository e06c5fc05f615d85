// The digit of a plain radix pass.

#import digits
#import key

#param shift, mask // the mask is narrower than RADIX where the bit range runs out

fn digit_of(key: u32) -> u32 {
    return (ordinal(key) >> params.shift) & (params.mask % RADIX);
}
