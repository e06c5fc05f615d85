// The pieces that `top_of_pieces.wgsl` takes, level by level. The other files here say where they come from. Each defines
// `piece_count`, `piece_at` for a workgroup's first number and a thread, and `has_work`, which is uniform.

#import lines
#import math

#const TEAM
#const GROUP // the members of each group that a descent has chosen, or else 0
#param top

const TEAMS = THREADS / TEAM;
const PIECE = TEAM * ITEMS;

struct Piece {
    row: u32,
    line: Line,
    level: u32,
    nth: u32,
    length: u32,
    // Where the line's part of each array starts.
    first_candidate: u32,
    first_chosen: u32,
}

fn team_of(thread: u32) -> u32 {
    return thread / TEAM % TEAMS;
}

fn length_after_level(length: u32) -> u32 {
    return length / PIECE * params.top + min(length % PIECE, params.top);
}

fn length_at_level(line_length: u32, level: u32) -> u32 {
    var length = line_length;
    for (var earlier = 0u; earlier < level; earlier++) {
        length = length_after_level(length);
    }
    return select(length, params.top * GROUP, GROUP > 0u);
}

// Past the last there are empty ones.
fn piece_length(line: Line, level: u32, nth: u32) -> u32 {
    let length = length_at_level(line.length, level);
    return min(length - min(nth * PIECE, length), PIECE);
}
