// The filter's buckets. Each of a line's has the items that follow the splitter before it, up to and with its own. The last
// splitter is the threshold, and later items are dropped.

#import workgroup/item

#param buckets // of a line
#param room // in each
#array sizes // they count the items that have found no room too
#array members? // the indices of each bucket's items, in any order
#array splitters?

// Atomics on one line of the cache take turns.
#export const SIZE_PITCH = 32u;

fn size_cell(line_number: u32, bucket: u32) -> u32 {
    return (line_number * params.buckets + bucket) * SIZE_PITCH;
}

fn member_cell(line_number: u32, bucket: u32, nth: u32) -> u32 {
    return (line_number * params.buckets + bucket) * params.room + nth;
}

fn splitter_cell(line_number: u32, bucket: u32, word: u32) -> u32 {
    return (line_number * params.buckets + bucket) * WORDS + word;
}
