// Segments are binned by size. Bin b holds those of more than 2^(b - 1) and at most 2^b items, up to
// the last that fits a tile. LONG_BIN, the one after it, holds all longer ones. Empty ones have none.
//
// `bins` holds each bin's size, then a cursor for each, and then whether any offset fell.

const LONGEST_SHORT = 1u << (LONG_BIN - 1u);
const MAX_BINS = 16u;
const CURSORS = MAX_BINS;
const FALLING = 2u * MAX_BINS;

#if !BINNING
// Such segments could overlap without end, so then nothing is sorted.
fn offsets_fell() -> bool {
    return bins[FALLING / 4u].x != 0u;
}

fn bin_size(bin: u32) -> u32 {
    return select(bins[bin / 4u][bin % 4u], 0u, offsets_fell());
}
#endif
