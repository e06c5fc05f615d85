// Runs twice: first it counts each bin's segments into `bins` and checks the offsets, and then it lists the
// short ones in `short_lines`, bin after bin. The order within a bin changes no result.

#import main
#import math
#import segments/bins
#import segments/offsets

#array bins, short_lines?
#atomic bins
#flag CHECKS
#writes short_lines

#if CHECKS
#import segments/checks
#elif short_lines
#import segments/faults
#endif

const NO_BIN = 0xffffffffu;

// A workgroup adds to each of the shared counters once, for all of its segments.
var<workgroup> sizes: array<atomic<u32>, MAX_BINS>;
#shared starts: MAX_BINS

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    for (var first = workgroup * THREADS * ITEMS; first < line_count(); first += grid * THREADS * ITEMS) {
        for (var bin = thread; bin < MAX_BINS; bin += THREADS) {
            atomicStore(&sizes[bin], 0u);
        }
        workgroupBarrier();
        var own_bins: array<u32, ITEMS>;
        var ranks: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            own_bins[k] = bin_of(first + k * THREADS + thread);
            if own_bins[k] != NO_BIN {
                ranks[k] = atomicAdd(&sizes[own_bins[k]], 1u);
            }
        }
        workgroupBarrier();
        for (var bin = thread; bin <= LONG_BIN; bin += THREADS) {
            claim(bin, atomicLoad(&sizes[bin]));
        }
        workgroupBarrier();
#if short_lines
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if own_bins[k] < LONG_BIN && !offsets_fell() {
                write_short_lines(get_starts(own_bins[k]) + ranks[k], first + k * THREADS + thread);
            }
        }
#endif
    }
}

fn bin_of(segment: u32) -> u32 {
    if segment >= line_count() {
        return NO_BIN;
    }
#if CHECKS
    check_segment(segment);
#endif
    let line = line_at(segment);
    return select(min(log2_ceil(line.length), LONG_BIN), NO_BIN, line.length == 0u);
}

fn claim(bin: u32, size: u32) {
    if size == 0u {
        return;
    }
#if short_lines
    var start = add_bins(CURSORS + bin, size);
    for (var smaller = 0u; smaller < bin; smaller++) {
        start += read_bins(smaller);
    }
    set_starts(bin, start);
#else
    _ = add_bins(bin, size);
#endif
}
