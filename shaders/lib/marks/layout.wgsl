// A bit for each item that is to be kept, after a count of those bits for each block. A workgroup takes one
// block, chunk by chunk. A thread has one word of each chunk, with a byte for every THREADS-th octet of neighbours.

#import lines
#import math
#import workgroup/warp

#array marks

// With more neighbours to a thread, a warp's load would touch too many lines of the cache.
#export const OCTET = 8u;
const OCTETS = ITEMS / OCTET;
const CHUNK = THREADS * ITEMS;

// The block's first chunk, and the one after its last.
fn chunks_of(block: u32, blocks: u32) -> vec2u {
    let chunks = div_ceil(count, CHUNK);
    return min(vec2(block, block + 1u) * div_ceil(chunks, blocks), vec2(chunks));
}

fn own_word(chunk: u32, blocks: u32) -> u32 {
    return blocks + chunk * THREADS + thread;
}

// The first item of the nth byte of that word.
fn own_octet(chunk: u32, nth: u32) -> u32 {
    return chunk * CHUNK + (nth * THREADS + thread) * OCTET;
}

// A cell of workgroup memory for the nth item. The padding spreads the threads' octets over the banks.
fn padded(nth: u32) -> u32 {
    return nth + nth / 32u;
}
