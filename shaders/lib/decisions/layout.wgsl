// What one kernel of a Onesweep decides for the later ones.
//
// `decisions` holds a vector for each of Onesweep's scatters, and then one for the local sort.

struct ChosenPass {
    // IDLE if the scatter is to do nothing. Else the bits that earlier passes have sorted by, or MANY_BITS.
    earlier_bits: u32,
    // The digit's place in the key: 0 is the least significant.
    place: u32,
    shift: u32,
    mask: u32,
}

struct LocalSort {
    // Where the passes have left the items.
    source: u32,
    // The bits that the passes have sorted by. Items that agree in these make a bucket. None, if there
    // are no buckets to look for.
    sorted_bits: u32,
    // How many of each `lists.wgsl` has listed.
    chunks: u32,
    oversized: u32,
}

// Neither is the mask of one digit, nor zero.
const IDLE = 0xffffffffu;
const MANY_BITS = 0x7fffffffu;

const NO_LOCAL_SORT = 0u;
const IN_ALTERNATE = 1u;
const IN_OUTPUT = 2u;

#export const MAX_PASSES = 4u;
const LOCAL_SORT = 4u * MAX_PASSES;
