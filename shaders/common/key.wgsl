// The order of keys. Keys are never rewritten, so all their bits survive a sort.
//
// params.flip: the bits to invert last. The sign bit for signed integers, and all when descending.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;

// Maps a key to an unsigned integer that rises with the wanted order.
fn ordinal(key: u32) -> u32 {
    var bits = key;
    if is_float() {
        bits ^= bitcast<u32>(bitcast<i32>(key) >> 31u) | SIGN;
    }
    if in_numpy_order() {
        let magnitude = key & ~SIGN;
        bits = select(bits, SIGN, magnitude == 0u);
        bits = select(bits, 0xffffffffu, magnitude > INFINITY);
    }
    return bits ^ params.flip;
}
