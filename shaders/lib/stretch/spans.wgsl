// A span is a part of a stretch that is sorted by itself: a row, a segment, or the gap after a segment.

#import workgroup/bins

// A span's word has its first slot from bit FRACTION on, as a spot has. Below are this flag and its length.
const IS_GAP = 1u << (FRACTION - 1u);
const SPAN_START = ~((1u << FRACTION) - 1u);

fn span_word(start: u32, length: u32) -> u32 {
    return (start << FRACTION) | length;
}
