// The pieces that `top_of_pieces.wgsl` takes at one level, a team each. Level 0 cuts the lines up. Each piece leaves
// its first params.top items as the candidates of the next level.

#import kept
#import math
#import workgroup/broadcast

#const TEAM
#param level
#param candidates_slab // the words from one line's to the next
#array candidates? // their indices

const TEAMS = THREADS / TEAM;
const PIECE = TEAM * ITEMS;

struct Piece {
    line_number: u32,
    line: Line,
    nth: u32,
    length: u32,
}

var<private> team: u32;
var<private> member: u32;

// Neighbouring threads read neighbouring items, which off the last axis are those of different lines.
fn join_team(thread: u32) {
    team = select(thread / TEAM, thread, is_interleaved()) % TEAMS;
    member = select(thread, thread / TEAMS, is_interleaved()) % TEAM;
}

fn length_at_level(line_length: u32) -> u32 {
    var length = line_length;
#if candidates
    for (var earlier = 0u; earlier < params.level; earlier++) {
        length = length / PIECE * params.top + min(length % PIECE, params.top);
    }
#endif
    return length;
}

fn piece_count() -> u32 {
    return line_count() * div_ceil(length_at_level(count), PIECE);
}

// Neighbouring lines have neighbouring numbers. Past the last piece there are empty ones.
fn piece_at(number: u32) -> Piece {
    let nth = number / line_count();
    let line = line_at(number - nth * line_count());
    let length = length_at_level(line.length);
    return Piece(number - nth * line_count(), line, nth, min(length - min(nth * PIECE, length), PIECE));
}

// In its line.
fn index_at(piece: Piece, position: u32) -> u32 {
#if candidates
    let nth = select(0u, piece.nth * PIECE + position, position < piece.length);
    return read_candidates(piece.line_number * params.candidates_slab + nth);
#else
    return piece.nth * PIECE + position;
#endif
}

// A team that has the workgroup to itself skips the pieces past its row's end.
fn has_work(piece: Piece) -> bool {
#if RAGGED
    if member == 0u && team == 0u {
        set_broadcast(0u, piece.length);
    }
    return TEAMS > 1u || uniform_broadcast().x > 0u;
#else
    return true;
#endif
}
