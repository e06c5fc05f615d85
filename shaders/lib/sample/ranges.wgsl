// The ranges of items that a level of the sample sort takes, each by itself. They are the lines, or else a list: of the long
// segments, or of the buckets that the level before has left.
//
// A range has three kinds of part: its tiles, its buckets, and the pieces of its sample. A kernel gives each part of one
// kind a workgroup.

#import lines
#import math
#import sample/list

#const TILE
#const MEAN_BUCKET
#const LEAST_BUCKET // a short line has smaller buckets, down to this, until they are enough to fill the device
#param enough_buckets, most_buckets
#param pieces // the most that a line has
#flag LISTED
#flag RANGES_ARE_READ // from the list, or from the rows' lengths
#array range_list?
#uniform totals?: vec4u // how many parts of each kind the list has

struct TiledRange {
    start: u32,
    length: u32,
    buckets: u32,
    // These say where its splitters and its part of the table lie.
    number: u32,
    table: u32,
}

struct Part {
    range: TiledRange,
    // A line may have fewer parts than it has numbers for.
    nth: u32,
}

fn tiles_in(range: TiledRange) -> u32 {
    return div_ceil(range.length, TILE);
}

#if LISTED
#if SEGMENTS
#import segments/faults
#endif

fn part_count(kind: u32) -> u32 {
#if SEGMENTS
    return select(totals[kind], 0u, offsets_fell());
#else
    return totals[kind];
#endif
}

fn read_part(kind: u32, number: u32) -> Part {
    let of_block = read_range_list((number - number % OWNED_BLOCK) * LIST_ROW + OWNERS + kind);
    let owner = select(read_range_list(number * LIST_ROW + OWNERS + kind), of_block - OWNS_BLOCK, of_block >= OWNS_BLOCK);
    let row = owner * LIST_ROW;
    let range = TiledRange(
        read_range_list(row + RANGE_START),
        read_range_list(row + RANGE_LENGTH),
        read_range_list(row + RANGE_BUCKETS),
        owner,
        read_range_list(row + RANGE_TABLE),
    );
    return Part(range, number - read_range_list(row + FIRST_PARTS + kind));
}
#else
fn bucket_count(length: u32) -> u32 {
    let wanted = max(div_ceil(length, MEAN_BUCKET), min(length / LEAST_BUCKET, params.enough_buckets));
    return clamp(wanted, 1u, params.most_buckets);
}

fn parts_a_line(kind: u32) -> u32 {
    return vec3(div_ceil(count, TILE), bucket_count(count), params.pieces)[kind];
}

fn part_count(kind: u32) -> u32 {
    return line_count() * parts_a_line(kind);
}

fn read_part(kind: u32, number: u32) -> Part {
    let owner = select(0u, number / parts_a_line(kind), is_batch());
    let line = line_at(owner);
    let range = TiledRange(line.start, line.length, bucket_count(line.length), owner, owner * parts_a_line(TILE_PARTS));
    return Part(range, number - owner * parts_a_line(kind));
}
#endif

#if RANGES_ARE_READ
#import workgroup/broadcast

// In a form that browsers accept as a condition around barriers.
fn part_at(kind: u32, number: u32, thread: u32) -> Part {
    let part = read_part(kind, number);
    let items = from_first_thread(vec3(part.range.start, part.range.length, part.range.buckets), thread);
    let places = from_first_thread(vec3(part.range.number, part.range.table, part.nth), thread);
    return Part(TiledRange(items.x, items.y, items.z, places.x, places.y), places.z);
}
#else
fn part_at(kind: u32, number: u32, thread: u32) -> Part {
    return read_part(kind, number);
}
#endif
