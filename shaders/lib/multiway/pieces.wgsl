// One level of a multiway merge sort. Each line lies in sorted pieces, and every params.ways of them are merged
// into one.

#import tiles

#param piece_tiles, ways
#array cuts // for each tile of the output, the address at which its share of each piece starts

struct Merge {
    start: u32,
    length: u32,
    pieces: u32,
    // Of the tile that was asked about, among the merge's.
    nth: u32,
}

fn merge_of(number: u32) -> Merge {
    let tile = tile_at(number);
    let tiles = params.ways * params.piece_tiles;
    let nth = clamped_nth(tile) % tiles;
    let skipped = min((clamped_nth(tile) - nth) * TILE, tile.line.length);
    let length = min(tile.line.length - skipped, tiles * TILE);
    return Merge(tile.line.start + skipped, length, div_ceil(length, params.piece_tiles * TILE), nth);
}

// Past the last piece, it is the merge's end.
fn piece_start(merge: Merge, piece: u32) -> u32 {
    return merge.start + min(min(piece, merge.pieces) * params.piece_tiles * TILE, merge.length);
}

fn cut_cell(number: u32, piece: u32) -> u32 {
    return number * params.ways + piece;
}
