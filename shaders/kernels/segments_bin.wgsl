// Runs twice: first it counts each bin's segments into `bins` and enters the tiny ones in any `windows`, and then it lists the
// short ones in `short_lines`, bin after bin. The order within a bin changes no result.

#import math
#import segments/bins
#import segments/offsets

#param capacity
#array bins, short_lines?
#atomic bins
#flag HAS_WINDOWS
#writes bins, short_lines

#if HAS_WINDOWS
#import segments/windows
#endif

const NO_BIN = 0xffffffffu;

// A workgroup adds to each of the shared counters once, for all of its segments.
var<workgroup> sizes: array<atomic<u32>, MAX_BINS>;
#shared starts: MAX_BINS

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var first = workgroup.x * THREADS * ITEMS; first < line_count(); first += grid.x * THREADS * ITEMS) {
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
            if own_bins[k] < LONG_BIN && read_bins(FALLING) == 0u {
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
#if !short_lines
    // A pair never falls, but its end may lie past the next one's begin.
    let cell = begin_cell(segment) + u32(is_paired());
    if (!is_paired() || segment + 1u < line_count()) && min(read_offsets(cell), count) > read_offsets(cell + 1u) {
        write_bins(FALLING, 1u);
    }
    let end = read_offsets(begin_cell(segment) + 1u);
    if end > params.capacity && (is_paired() || segment + 1u == line_count()) {
        write_bins(FAR_END, end);
    }
#endif
    let line = line_at(segment);
#if HAS_WINDOWS
    if line.length <= LONGEST_TINY {
        enter_in_window(line);
        return NO_BIN;
    }
#endif
    return select(min(log2_ceil(line.length), LONG_BIN), NO_BIN, line.length == 0u);
}

#if HAS_WINDOWS
#atomic windows

// Unless offsets fall, no two segments add the same bit.
fn enter_in_window(line: Line) {
#if !short_lines
    let window = line.start / WINDOW_SPACING * WINDOW_WORDS;
    let first = line.start % WINDOW_SPACING;
    let end = first + line.length;
    if line.length > 0u {
        _ = add_windows(window + STARTS + first / 32u, 1u << (first % 32u));
    }
    for (var slot = first; slot < end; slot = (slot | 31u) + 1u) {
        let to_the_end = 0xffffffffu >> (32u - min(end - slot, 32u));
        _ = add_windows(window + COVERED + slot / 32u, to_the_end << (slot % 32u));
    }
#endif
}
#endif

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
