// Each bucket but the first starts at a splitter: a sampled key, with its position in the range. With their positions all
// items differ, so a common key is shared out among buckets like any others.
//
// A range's splitters are a search tree. A node's number holds the turns that lead to it, the first in the lowest bit.

#import key
#import sample/ranges

#const BUCKET_BITS // the depth of a tree
#array splitters

// The high word of a key's bits that count, any low word, and the position.
const SAMPLE_WORDS = KEY_WORDS + 1u;

// The node that starts a bucket, and the bucket that a node starts.
fn mirrored(number: u32) -> u32 {
    return reverseBits(number) >> (32u - BUCKET_BITS);
}

// A listed range has room only for the nodes of its own buckets.
fn splitter_cell(range: u32, word: u32, node: u32) -> u32 {
    if LISTED {
        return (range + mirrored(node)) * SAMPLE_WORDS + word;
    }
    return ((range * SAMPLE_WORDS + word) << BUCKET_BITS) + node;
}
