// Which items fill a tile's slots. The tile is cut into runs of 2^run_bits slots, each for one line:
// the whole of it, or with PIECES the nth piece of a longer one.

#include common/math
#include common/tiles

struct Runs {
    bits: u32,
    // The line of the first run, and how many runs have one.
    first_line: u32,
    lines: u32,
    nth: u32,
    // The longest that a line can be. No slot from there on holds an item.
    length: u32,
#if SEGMENTS
    start: u32,
#endif
}

#if !SEGMENTS
// The network on a line needs a power of two of pieces.
fn piece_bits() -> u32 {
    return max(log2_ceil(count), params.run_bits) - params.run_bits;
}

fn runs_count() -> u32 {
    return div_ceil(params.lines, TILE >> params.run_bits) << piece_bits();
}

fn runs_at(number: u32, thread: u32) -> Runs {
    let first_line = (number >> piece_bits()) * (TILE >> params.run_bits);
    return Runs(params.run_bits, first_line, params.lines - first_line, number & low_mask(piece_bits()), count);
}

fn line_of_run(runs: Runs, run: u32) -> Line {
    return line_at(runs.first_line + run);
}
#endif

#if SEGMENTS
#if PIECES
fn runs_count() -> u32 {
    return tile_count();
}

fn runs_at(number: u32, thread: u32) -> Runs {
    let tile = uniform_tile_at(number, thread);
    let length = select(0u, tile.line.length, tile.nth < (1u << log2_ceil(tile.line.length)) / TILE);
    return Runs(TILE_BITS, 0u, 1u, tile.nth, length, tile.line.start);
}

fn line_of_run(runs: Runs, run: u32) -> Line {
    return Line(runs.start, runs.length);
}
#else
#include segments/offsets

fn tiles_in_bin(bin: u32) -> u32 {
    return div_ceil(bin_size(bin), TILE >> bin);
}

fn runs_count() -> u32 {
    var tiles = 0u;
    for (var bin = 0u; bin < LONG_BIN; bin++) {
        tiles += tiles_in_bin(bin);
    }
    return tiles;
}

// A tile takes its segments from one bin. The longest come first, as they take the most time.
fn runs_at(number: u32, thread: u32) -> Runs {
    var nth = runs_count() - 1u - number;
    var bin = 0u;
    var listed = 0u;
    for (; nth >= tiles_in_bin(bin); bin++) {
        nth -= tiles_in_bin(bin);
        listed += bin_size(bin);
    }
    let skipped = nth * (TILE >> bin);
    return Runs(bin, listed + skipped, bin_size(bin) - skipped, 0u, 1u << bin, 0u);
}

fn line_of_run(runs: Runs, run: u32) -> Line {
    return line_at(read_short_lines(runs.first_line + run));
}
#endif
#endif

// The position in its line of a slot's item. It rises with the slot.
fn index_of(runs: Runs, slot: u32) -> u32 {
    let local = slot & low_mask(runs.bits);
#if MERGE
    // A merge over long distances keeps params.near_bits of the index for coalescing, skips
    // params.skipped_bits, and takes the rest from above them. A fold mirrors the skipped bits.
    let near = params.near_bits;
    let skipped = params.skipped_bits;
    let mirror = params.fold * (local >> (runs.bits - 1u)) * low_mask(skipped);
    let middle = (runs.nth & low_mask(skipped)) ^ mirror;
    let far = (local >> near) | ((runs.nth >> skipped) << (runs.bits - near));
    return (local & low_mask(near)) | (middle << near) | (far << (near + skipped));
#else
    return (runs.nth << runs.bits) | local;
#endif
}

const PADDING = 0xffffffffu;

fn address_of(runs: Runs, slot: u32) -> u32 {
    let run = slot >> runs.bits;
    let line = line_of_run(runs, min(run, runs.lines - 1u));
    let index = index_of(runs, slot);
    return select(PADDING, address_in(line, index), (run < runs.lines) & (index < line.length));
}

// The slots in the order of memory, so that neighbouring threads touch neighbouring words.
fn visited_slot(runs: Runs, visit: u32) -> u32 {
    if is_interleaved() {
        let line_bits = TILE_BITS - runs.bits;
        return (((visit & low_mask(line_bits)) << runs.bits) | (visit >> line_bits)) % TILE;
    }
    return visit;
}
