// The ranges of items that a level of the sample sort takes, each by itself, and the numbers of their tiles.
// They are the lines, or else a list that the level before has left.

#import lines
#import math

#const TILE
#flag LISTED
#flag RANGES_ARE_READ // from the list, or from the rows' lengths
#param range_length // a line has a listed range for every so many items
#array range_list?, tile_ranges? // the words of each `TiledRange`, and the range that has each tile

struct TiledRange {
    start: u32,
    length: u32,
    first_tile: u32,
}

fn tiles_in(range: TiledRange) -> u32 {
    return div_ceil(range.length, TILE);
}

fn listed_ranges_a_line() -> u32 {
    return max(div_ceil(count, params.range_length), 1u);
}

// Each listed range may end in a partial tile.
fn listed_tiles_a_line() -> u32 {
    return count / TILE + listed_ranges_a_line();
}

fn range_count() -> u32 {
    return line_count() * select(1u, listed_ranges_a_line(), LISTED);
}

fn tile_count() -> u32 {
    return line_count() * select(div_ceil(count, TILE), listed_tiles_a_line(), LISTED);
}

#if LISTED
fn range_at(number: u32) -> TiledRange {
    return TiledRange(read_range_list(3u * number), read_range_list(3u * number + 1u), read_range_list(3u * number + 2u));
}

// A tile that no range has holds rubbish. Whichever range that names, the tile is not among its own.
fn range_of_tile(tile: u32) -> u32 {
    return min(read_tile_ranges(tile), range_count() - 1u);
}
#else
fn range_at(number: u32) -> TiledRange {
    let line = line_at(number);
    return TiledRange(line.start, line.length, number * div_ceil(count, TILE));
}

fn range_of_tile(tile: u32) -> u32 {
    return select(0u, tile / div_ceil(count, TILE), is_batch());
}
#endif

#if RANGES_ARE_READ
#import workgroup/broadcast

// In a form that browsers accept as a condition around barriers.
fn uniform_range_at(number: u32, thread: u32) -> TiledRange {
    if thread == 0u {
        let range = range_at(number);
        set_broadcast(0u, range.start);
        set_broadcast(1u, range.length);
        set_broadcast(2u, range.first_tile);
    }
    let words = uniform_broadcast();
    return TiledRange(words.x, words.y, words.z);
}
#else
fn uniform_range_at(number: u32, thread: u32) -> TiledRange {
    return range_at(number);
}
#endif
