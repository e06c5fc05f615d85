// The parts that one level of a sample sort cuts into buckets, and their tiles. The first level's parts are the
// lines. A later one's are the buckets of the level before, which `kernels/sample_divide.wgsl` has listed.

#import lines

#param part_bits // a line has 2^part_bits parts. All levels share their pipelines
#array parts? // each one's start, its length, and the items in the parts before it
#array tile_parts? // for each tile: its part's start and length, its own place in that, and the part's number

struct Part {
    range: Range,
    // Each earlier line stands for `count` of them, even if it is shorter.
    items_before: u32,
    first_tile: u32,
}

fn part_count() -> u32 {
    return select(0u, line_count() << params.part_bits, count > 0u);
}

// This leaves each listed part enough tile numbers, with no prefix sum to agree on. A few may be idle.
fn first_tile_of(part: u32, items_before: u32) -> u32 {
    return items_before / TILE + part;
}

fn tile_count() -> u32 {
    let listed = first_tile_of(part_count(), line_count() * count);
    return select(line_count() * div_ceil(count, TILE), listed, params.part_bits > 0u);
}

fn part_at(number: u32) -> Part {
#if parts
    if params.part_bits > 0u {
        let before = read_parts(3u * number + 2u);
        return Part(Range(read_parts(3u * number), read_parts(3u * number + 1u)), before, first_tile_of(number, before));
    }
#endif
    return Part(line_at(number), number * count, number * div_ceil(count, TILE));
}

fn part_of_tile(number: u32) -> u32 {
#if parts
    if params.part_bits > 0u {
        return read_tile_parts(4u * number + 3u);
    }
#endif
    return number / div_ceil(count, TILE);
}

fn tile_at(number: u32) -> Tile {
#if parts
    if params.part_bits > 0u {
        let at = 4u * number;
        return Tile(Line(read_tile_parts(at), read_tile_parts(at + 1u)), read_tile_parts(at + 2u));
    }
#endif
    let each = div_ceil(count, TILE);
    return Tile(line_at(number / each), number % each);
}
