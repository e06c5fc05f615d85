// The pieces of rows, all at one level.

#import pieces/levels
#import workgroup/broadcast

#param level
#param candidates_slab, chosen_slab // the words from one row's to the next
#expects member, team

fn pieces_each() -> u32 {
    return div_ceil(length_at_level(count, params.level), PIECE);
}

fn piece_count() -> u32 {
    return line_count() * pieces_each();
}

fn piece_at(first: u32, thread: u32) -> Piece {
    let number = first + team_of(thread);
    let each = pieces_each();
    let row = min(number / each, line_count() - 1u);
    let line = line_at(row);
    let nth = number - row * each;
    let length = piece_length(line, params.level, nth);
    return Piece(row, line, params.level, nth, length, row * params.candidates_slab, row * params.chosen_slab);
}

#if RAGGED
// A team that has the workgroup to itself skips the pieces past its row's end.
fn has_work(piece: Piece) -> bool {
    if member == 0u && team == 0u {
        set_broadcast(0u, piece.length);
    }
    return TEAMS > 1u || uniform_broadcast().x > 0u;
}
#else
fn has_work(piece: Piece) -> bool {
    return true;
}
#endif
