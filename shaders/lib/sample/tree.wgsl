// What a search needs of its range's splitters.

#import sample/splitters

const BUCKETS = 1u << BUCKET_BITS;
const NODES_EACH = (BUCKETS + THREADS - 1u) / THREADS;

fn is_used(node: u32, buckets: u32) -> bool {
    return mirrored(node) - 1u < buckets - 1u;
}

fn splitter_key(range: u32, node: u32) -> vec2u {
    let low = select(0u, read_splitters(splitter_cell(range, 1u, node)), WIDE);
    return vec2(read_splitters(splitter_cell(range, 0u, node)), low);
}

// Or the address of a long key.
fn splitter_position(range: u32, node: u32) -> u32 {
    return read_splitters(splitter_cell(range, KEY_WORDS, node));
}

// A binary search for the last bucket whose splitter passes a test keeps the least and the greatest that it can be.
fn middle_of(bounds: vec2u) -> u32 {
    return (bounds.x + bounds.y + 1u) / 2u;
}

fn narrowed(bounds: vec2u, probe: u32, passes: bool) -> vec2u {
    return select(vec2(bounds.x, min(bounds.y, probe - 1u)), vec2(max(bounds.x, probe), bounds.y), passes);
}
