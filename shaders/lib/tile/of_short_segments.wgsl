// Tiles that each hold short segments of one bin.

#import segments/binned
#import segments/offsets
#import tiles

#expects Packing

#array short_lines // the segments' numbers, bin after bin

fn tiles_in_bin(bin: u32) -> u32 {
    return div_ceil(bin_size(bin), TILE >> bin);
}

fn packing_count() -> u32 {
    var tiles = 0u;
    for (var bin = 0u; bin < LONG_BIN; bin++) {
        tiles += tiles_in_bin(bin);
    }
    return tiles;
}

// A tile takes its segments from one bin. The longest come first, as they take the most time.
fn packing_at(number: u32, thread: u32) -> Packing {
    var nth = packing_count() - 1u - number;
    var bin = 0u;
    var listed = 0u;
    for (; nth >= tiles_in_bin(bin); bin++) {
        nth -= tiles_in_bin(bin);
        listed += bin_size(bin);
    }
    let skipped = nth * (TILE >> bin);
    return Packing(bin, listed + skipped, bin_size(bin) - skipped, 0u, 1u << bin, 0u);
}

fn line_of_sequence(packing: Packing, sequence: u32) -> Line {
    return line_at(read_short_lines(packing.first_line + sequence));
}
