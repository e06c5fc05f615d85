// The pieces of long segments, one to a workgroup. A segment that needs fewer levels starts later, so all end together.

#import pieces/levels
#import tiles
#import workgroup/broadcast

#param later_levels

fn piece_count() -> u32 {
    return tile_count();
}

fn piece_at(first: u32, thread: u32) -> Piece {
    let tile = uniform_tile_at(first, thread);
    // Browsers take a piece to be uniform only if all of it is.
    if thread == 0u {
        set_broadcast(0u, segment_of_tile(first));
    }
    let segment = uniform_broadcast().x;
    var last_level = 0u;
    for (var length = tile.line.length; length > PIECE; last_level++) {
        length = length_after_level(length);
    }
    let level = last_level - min(params.later_levels, last_level);
    let length = select(0u, piece_length(tile.line, level, clamped_nth(tile)), last_level >= params.later_levels);
    return Piece(segment, tile.line, level, tile.nth, length, tile.line.start, tile.line.start);
}

fn has_work(piece: Piece) -> bool {
    return piece.length > 0u;
}
