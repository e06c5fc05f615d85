// The order of keys. Keys are never rewritten, so all their bits survive a sort.
//
// params.flip: the bits to invert last. The sign bit for signed integers, and all when descending.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;

// Maps a key to an unsigned integer that rises with the wanted order.
fn ordinal(key: u32) -> u32 {
    var bits = key;
#if FLOAT
    bits ^= bitcast<u32>(bitcast<i32>(key) >> 31u) | SIGN;
#endif
#if NUMPY_ORDER
    let magnitude = key & ~SIGN;
    bits = select(bits, SIGN, magnitude == 0u);
    bits = select(bits, 0xffffffffu, magnitude > INFINITY);
#endif
    return bits ^ params.flip;
}
