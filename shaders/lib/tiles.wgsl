// Numbers the tiles of lines that are longer than one, so that a dispatch covers all lines at once.
// A line's tiles have consecutive numbers.

#import lines
#import math

#const TILE
#flag TILES_ARE_READ // from segments or the rows' lengths
#array tile_lines? // for segments: the start and length of the one that owns each tile number

struct Tile {
    line: Line,
    // Its place among the line's tiles. It may lie past the line's end.
    nth: u32,
}

#if SEGMENTS
#import segments/binned

// A long segment numbers its tiles from start / params.tile_spacing: see `kernels/segments_locate.wgsl`.
fn tile_count() -> u32 {
    return select(0u, count / params.tile_spacing, bin_size(LONG_BIN) > 0u);
}

fn tile_at(number: u32) -> Tile {
    let line = Line(read_tile_lines(2u * number), read_tile_lines(2u * number + 1u));
    return Tile(line, number - line.start / params.tile_spacing);
}
#else
fn tile_count() -> u32 {
    return line_count() * div_ceil(count, TILE);
}

// One `return`, as in `line_at`.
fn tile_at(number: u32) -> Tile {
    var tile = Tile(Line(0u, count), number);
    if is_batch() {
        let each = div_ceil(count, TILE);
        tile = Tile(line_at(number / each), number % each);
    }
    return tile;
}
#endif

#if TILES_ARE_READ
#import workgroup/broadcast

// As `tile_at`, in a form that browsers accept as a condition around barriers.
fn uniform_tile_at(number: u32, thread: u32) -> Tile {
    if thread == 0u {
        let tile = tile_at(number);
        set_broadcast(0u, tile.line.start);
        set_broadcast(1u, tile.line.length);
        set_broadcast(2u, tile.nth);
    }
    let words = uniform_broadcast();
    return Tile(Line(words.x, words.y), words.z);
}
#else
fn uniform_tile_at(number: u32, thread: u32) -> Tile {
    return tile_at(number);
}
#endif

// A segment's idle numbers may lie so far past its end that their items' indices would overflow.
fn clamped_nth(tile: Tile) -> u32 {
    return select(tile.nth, min(tile.nth, tile.line.length / TILE + 1u), SEGMENTS);
}

// The tile's own items.
fn range_of(tile: Tile) -> Range {
    let skipped = min(clamped_nth(tile) * TILE, tile.line.length);
    return Range(tile.line.start + skipped, min(tile.line.length - skipped, TILE));
}
