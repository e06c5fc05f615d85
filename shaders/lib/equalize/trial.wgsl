// What the two kernels that try an equalized word share.

#import equalize/curve
#import key
#import lines
#import math
#import random

#array keys_in
#array verdict // 1 until a bucket is found to be too long, and then the window
#array tallies // a byte for each bucket
#atomic tallies

const TALLY_WORDS = CURVE_BUCKETS / 4u;

fn ordinal_near(at: u32) -> u32 {
    return ordinal(read_keys_in(min(at, max(count, 1u) - 1u)));
}
