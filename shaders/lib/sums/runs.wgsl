// What the first pass of a reduction by key tells the second. A workgroup takes one block of the items. It lists the key
// and the sum of each run that ends there, and leaves as its tail the sum of the run that goes on, with the list's length.

#import lines
#import math

#const RUN_TILE // of the first pass
#param longest_list
#array tails

#export const RUN_TAIL_WORDS = 3u;
// In the second pass a thread adds up so many neighbouring tails.
#export const TAILS_EACH = 8u;

// Those lie apart, so that neighbouring threads read neighbouring words.
fn tail_cell(block: u32, word: u32, blocks: u32) -> u32 {
    return (word * TAILS_EACH + block % TAILS_EACH) * div_ceil(blocks, TAILS_EACH) + block / TAILS_EACH;
}

fn block_length(blocks: u32) -> u32 {
    return div_ceil(count, blocks * RUN_TILE) * RUN_TILE;
}

fn list_start(block: u32, blocks: u32) -> u32 {
    return block * min(block_length(blocks), params.longest_list);
}
