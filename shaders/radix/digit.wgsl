// The digit of this pass. Its mask is narrower than RADIX where the bit range runs out.

#include common/key

#if PARTITION
#include partition/bucket
#else
fn digit_of(key: u32) -> u32 {
#if LOOK_BACK
    let chosen = turn(params.turn);
    return (ordinal(key) >> chosen.shift) & (chosen.mask % RADIX);
#else
    return (ordinal(key) >> params.shift) & (params.mask % RADIX);
#endif
}
#endif
