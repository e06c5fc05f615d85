// Floats crowd into a few values of their top digits. So Onesweep's passes may go by an equalized word in place of the
// ordinal: one that never falls as the ordinal rises, and whose top 16 bits, the bucket, are spread about evenly.
//
// It lies on a curve of straight pieces. A window of the ordinals is cut into equal cells, and each cell has a share of the
// buckets. All of this is in integers, so every kernel finds the same bucket.

#array curve // for each cell its first bucket, and in the low half how many it has

const CURVE_BITS = 10u;
#export const CURVE_CELLS = 1024u;
#export const CURVE_BUCKETS = 65536u;

// It holds 2^32 >> headroom ordinals. Those outside it count as its ends.
struct Window {
    least: u32,
    headroom: u32,
}

// The cell is in its top bits.
fn place_in(window: Window, ordinal: u32) -> u32 {
    return (clamp(ordinal, window.least, window.least + (0xffffffffu >> window.headroom)) - window.least) << window.headroom;
}

fn on_curve(window: Window, ordinal: u32) -> u32 {
    let place = place_in(window, ordinal);
    let cell = read_curve(place >> (32u - CURVE_BITS));
    return cell + ((place >> (16u - CURVE_BITS)) & 0xffffu) * (cell & 0xffffu);
}
