// A bit for each item that is to be kept, after a count of those bits for each block. A workgroup takes one
// block, chunk by chunk. A thread has one word of each chunk, with the marks of ITEMS neighbours.

#import lines
#import workgroup/scan

#array marks

const CHUNK = THREADS * ITEMS;

// The block's first chunk, and the one after its last.
fn chunks_of(block: u32, blocks: u32) -> vec2u {
    let chunks = div_ceil(count, CHUNK);
    return min(vec2(block, block + 1u) * div_ceil(chunks, blocks), vec2(chunks));
}

fn own_word(chunk: u32, blocks: u32) -> u32 {
    return blocks + chunk * THREADS + thread;
}
