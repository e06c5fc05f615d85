// What the first pass of a reduction by key tells the second. A workgroup takes one block of the items. It lists the key
// and the sum of each run that ends there, and leaves as its tail the sum of the run that goes on, with the list's length.

#import lines
#import sums/scan

#const RUN_KEY_WORDS
#param room // for this many runs
#array listed_keys, listed_sums, tails

#export const RUN_TAIL_WORDS = 3u;

fn block_length(blocks: u32) -> u32 {
    return div_ceil(count, blocks * THREADS * ITEMS) * THREADS * ITEMS;
}

fn list_start(block: u32, blocks: u32) -> u32 {
    return block * min(block_length(blocks), params.room);
}
