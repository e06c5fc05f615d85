// The buckets of a very long line, whose splitters lie around the wanted item. Bucket 0 has all items before the first
// splitter, and only counts them. The others list their items whole.

#import nth/queue
#import select/buckets

#param longest_whole // a longer line has buckets
#param line_length // at most
#array listed?

struct LongLine {
    cells: Line,
    // Its number among the lines that may have buckets.
    table: u32,
    // Where its lists start, and the room in each. Together they have room for half of the line.
    lists: u32,
    room: u32,
}

fn long_line(number: u32) -> LongLine {
    let line = line_at(number);
    let items_before = select(number * params.line_length, line.start, SEGMENTS);
    return LongLine(line, items_before / params.longest_whole, items_before / 2u, line.length / (2u * params.buckets));
}
