// Segments are binned by size. Bin b holds those of more than 2^(b - 1) and at most 2^b items, up to
// the last that fits a tile. LONG_BIN, the one after it, holds all longer ones. Empty ones have none, and nor have
// those that a window takes.
//
// `bins` holds each bin's size, then a cursor for each, then whether any offset fell, and then any end that is past
// the capacity.

#const LONG_BIN
#param tile_spacing // see `kernels/segments_locate.wgsl`

#export const MAX_BINS = 16u;
#export const BINS_VECTORS = 9u;
const LONGEST_SHORT = 1u << (LONG_BIN - 1u);
const CURSORS = MAX_BINS;
#export const FALLING = 32u;
#export const FAR_END = 33u;
