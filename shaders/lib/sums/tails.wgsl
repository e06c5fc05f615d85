// What the first pass over the lines tells the second about each block.

#import sums/lines
#import sums/scan

#array tails
#writes tails

#export const TAIL_WORDS = 5u;
// The tails follow two words of the status.
#export const OFFSETS_FELL = 0u;
#export const LAST_OFFSET = 1u;
#export const FIRST_TAIL = 2u;

struct Tail {
    // Where the block ends.
    cut: Cut,
    // Of the block's items in the line that is cut. It is a LINE_END if the block has seen offsets fall.
    sum: Sum,
}

fn tail_of(block: u32) -> Tail {
    let at = FIRST_TAIL + block * TAIL_WORDS;
    let sum = Sum(read_tails(at + 2u), select(0u, read_tails(at + 3u), WORDS == 2u), read_tails(at + 4u));
    return Tail(Cut(read_tails(at), read_tails(at + 1u)), sum);
}

fn write_tail(block: u32, tail: Tail) {
    let at = FIRST_TAIL + block * TAIL_WORDS;
    write_tails(at, tail.cut.line);
    write_tails(at + 1u, tail.cut.item);
    write_tails(at + 2u, tail.sum.x);
    write_tails(at + 3u, tail.sum.y);
    write_tails(at + 4u, tail.sum.z);
}
