// What the kernels of a Onesweep decide for the later ones.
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
    // Items that agree in these bits make a bucket, which is guessed to fit a tile. None, if there is no guess.
    bucket_bits: u32,
    // How many chunks are listed.
    chunks: u32,
    // Not zero if a bucket has turned out too long.
    guess_failed: u32,
}

// Neither is the mask of one digit, nor zero.
const IDLE = 0xffffffffu;
const MANY_BITS = 0x7fffffffu;

const IN_ALTERNATE = 0u;
const IN_OUTPUT = 1u;

#export const MAX_PLACES = 4u;
// A guess starts with passes by so many top digits. If it fails, a pass by every digit follows.
#export const GUESSED_PASSES = 2u;
const MAX_PASSES = GUESSED_PASSES + MAX_PLACES;
const LOCAL_SORT = 4u * MAX_PASSES;
