// Tiles of lines whose places the CPU knows: whole short ones, or pieces of long ones.

#import tiles

#expects Packing, params.sequence_bits

// The network on a line needs a power of two of pieces.
fn piece_bits() -> u32 {
    return max(log2_ceil(count), params.sequence_bits) - params.sequence_bits;
}

fn packing_count() -> u32 {
    return div_ceil(line_count(), TILE >> params.sequence_bits) << piece_bits();
}

fn packing_at(number: u32, thread: u32) -> Packing {
    let first_line = (number >> piece_bits()) * (TILE >> params.sequence_bits);
    let nth = number & low_mask(piece_bits());
    return Packing(params.sequence_bits, first_line, line_count() - first_line, nth, count, 0u);
}

fn line_of_sequence(packing: Packing, sequence: u32) -> Line {
    return line_at(packing.first_line + sequence);
}
