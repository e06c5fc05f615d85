// Segments are binned by size. Bin b holds those of more than 2^(b - 1) and at most 2^b items, up to
// the last that fits a tile. LONG_BIN, the one after it, holds all longer ones. Empty ones have none.
//
// `bins` holds each bin's size, and then a cursor for each.

#const LONG_BIN
#param tile_spacing // see `kernels/segments_locate.wgsl`

#export const MAX_BINS = 16u;
#export const BINS_VECTORS = 8u;
const LONGEST_SHORT = 1u << (LONG_BIN - 1u);
const CURSORS = MAX_BINS;
