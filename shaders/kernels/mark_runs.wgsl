// Marks the first item of each run of equal keys.

#import marks/writer
#import sorted_keys

fn marks_from(first: u32) -> u32 {
    var marks = u32(first == 0u);
    var before = sorted_bits(max(first, 1u) - 1u);
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        let bits = sorted_bits(min(first + k, count - 1u));
        marks |= u32(any(bits != before)) << k;
        before = bits;
    }
    return marks;
}
