// The pairs of neighbouring runs that one pass of the merge sort merges. Each fills some whole tiles of its line, or the last.

#import comparison
#import lines
#import merge/path
#import tiles

#param run // its length: a power of two, and at least a tile
#param settled // lines up to this length are sorted already, and lie where the last pass would leave them

// The line in which `held_at` reads.
var<private> merged_line: Line;

fn held_precedes(a: vec2u, b: vec2u) -> bool {
    return word_precedes(a.x, b.x);
}

fn needs_merging(tile: Tile) -> bool {
    return (range_of(tile).length > 0u) & (tile.line.length > params.settled);
}

fn nth_in_pair(tile: Tile) -> u32 {
    return tile.nth & (2u * params.run / TILE - 1u);
}

fn pair_of(tile: Tile) -> Runs {
    return neighbouring_runs((tile.nth - nth_in_pair(tile)) * TILE, params.run, tile.line.length);
}
