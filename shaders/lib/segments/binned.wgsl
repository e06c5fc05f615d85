// For the kernels that come after the binning.

#import segments/bins
#import segments/faults

#uniform bins: array<vec4u, BINS_VECTORS>

fn bin_size(bin: u32) -> u32 {
    return select(bins[bin / 4u][bin % 4u], 0u, offsets_fell());
}
