// Short segments of like size, each of which is one piece.

#import pieces/levels
#import segments/listed

fn piece_count() -> u32 {
    return listed_before(END_BIN) - listed_before(FIRST_BIN);
}

fn piece_at(first: u32, thread: u32) -> Piece {
    let nth = listed_before(FIRST_BIN) + first + team_of(thread);
    let end = listed_before(END_BIN);
    let segment = read_short_lines(min(nth, end - 1u));
    let line = line_at(segment);
    return Piece(segment, line, 0u, 0u, select(0u, line.length, nth < end), line.start, line.start);
}

fn has_work(piece: Piece) -> bool {
    return true;
}
