// The range of neighbouring items that each workgroup of a counting sort takes: a row, a stretch of lines, or a chunk that
// Onesweep has left.

#import lines
#import workgroup/local_sort

#flag STRETCHES
#array chunks? // they may lie in the output, and not where the inputs say

const MAY_BE_SMOOTH = true;
#if STRETCHES
const EXCHANGE_WORDS = max(LOCAL_SORT_WORDS, STRETCH_WORDS);
#else
const EXCHANGE_WORDS = LOCAL_SORT_WORDS;
#endif

#if chunks
#import decisions/reader

fn work_count() -> u32 {
    return local_sort().chunks;
}

fn range_at(number: u32) -> Range {
    return Range(read_chunks(2u * number), read_chunks(2u * number + 1u));
}
#elif STRETCHES
#import stretch/sort

fn work_count() -> u32 {
    return stretch_count();
}

fn range_at(number: u32) -> Range {
    return stretch_at(number);
}
#else
fn work_count() -> u32 {
    return line_count();
}

fn range_at(number: u32) -> Range {
    return line_at(number);
}
#endif
