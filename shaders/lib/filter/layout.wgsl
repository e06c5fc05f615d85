// `marks` has a heading for each row, then how many items each tile has marked, then the sum of that over its row's earlier
// tiles, and then a bit for each item. A thread has one word of those in each tile. Where the marked items are listed,
// it has only the headings.

#import lines

#param tiles // the most that there can be
#array marks

// A heading is the row's threshold, and then how many items that are not marked fill its list up, or how many are listed.
#export const HEADING_WORDS = 4u;
const FILLERS = 3u;
const LISTED = 3u;

fn heading_cell(row: u32, word: u32) -> u32 {
    return row * HEADING_WORDS + word;
}

fn marked_cell(tile: u32) -> u32 {
    return params.lines * HEADING_WORDS + tile;
}

fn marked_before_cell(tile: u32) -> u32 {
    return marked_cell(params.tiles + tile);
}

fn bits_cell(tile: u32, thread: u32) -> u32 {
    return marked_cell(2u * params.tiles + tile * THREADS + thread);
}
