// The digit of this pass. params.mask is narrower than RADIX where the bit range runs out.

#include common/key

fn digit_of(key: u32) -> u32 {
    return (ordinal(key) >> params.shift) & (params.mask % RADIX);
}
