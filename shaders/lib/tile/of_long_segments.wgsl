// Tiles that each hold one piece of a long segment.

#import tiles

#expects Packing, TILE_BITS

fn packing_count() -> u32 {
    return tile_count();
}

fn packing_at(number: u32, thread: u32) -> Packing {
    let tile = uniform_tile_at(number, thread);
    let length = select(0u, tile.line.length, tile.nth < (1u << log2_ceil(tile.line.length)) / TILE);
    return Packing(TILE_BITS, 0u, 1u, tile.nth, length, tile.line.start);
}

fn line_of_sequence(packing: Packing, sequence: u32) -> Line {
    return Line(packing.start, packing.length);
}
