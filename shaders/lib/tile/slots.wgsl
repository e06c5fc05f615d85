// Which items fill a tile's slots. The tile is cut into sequences of 2^bits slots, each for one line:
// the whole of it, or the nth piece of a longer one.

#import tiles

#param sequence_bits // unless the lines are segments, whose bins say
#flag LONG_SEGMENTS
#expects PADDING, index_of

// Each defines `packing_count`, `packing_at` and `line_of_sequence`.
#if LONG_SEGMENTS
#import tile/of_long_segments
#elif SEGMENTS
#import tile/of_short_segments
#else
#import tile/of_lines
#endif

const TILE_BITS = firstLeadingBit(TILE);

struct Packing {
    bits: u32,
    // The line of the first sequence, and how many sequences have one.
    first_line: u32,
    lines: u32,
    nth: u32,
    // The longest that a line can be. No slot from there on holds an item.
    length: u32,
    // Of a long segment.
    start: u32,
}

fn address_of(packing: Packing, slot: u32) -> u32 {
    let sequence = slot >> packing.bits;
    let line = line_of_sequence(packing, min(sequence, packing.lines - 1u));
    let index = index_of(packing, slot);
    return select(PADDING, address_in(line, index), (sequence < packing.lines) & (index < line.length));
}

// The slots in the order of memory, so that neighbouring threads touch neighbouring words.
fn visited_slot(packing: Packing, visit: u32) -> u32 {
    if is_interleaved() {
        let line_bits = TILE_BITS - packing.bits;
        return (((visit & low_mask(line_bits)) << packing.bits) | (visit >> line_bits)) % TILE;
    }
    return visit;
}
