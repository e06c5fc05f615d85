// The filter's sample of a line. Its draws fall into groups, and only the least item of each group counts. Those are few
// enough for one workgroup to sort, and the first of them are nearly the first of the whole sample.

#import math
#import random
#import select/item

#param span_bits // a draw is any index of so many bits. Those past the line's end come to nothing
#param drawers // of a line
#array minima? // the least item that each has drawn, unless they draw only one

// Each step is reversible, so no item is drawn twice.
fn drawn_item(line: Line, draw: u32) -> Item {
    var index = draw;
    #unroll
    for (var round = 0u; round < 3u; round++) {
        index = (index * 0x9e3779b9u + scrambled(round)) & low_mask(params.span_bits);
        index ^= index >> ((params.span_bits + 1u) / 2u);
    }
    return item_at(line, index);
}

fn minimum_cell(line_number: u32, drawer: u32, word: u32) -> u32 {
    return (line_number * WORDS + word) * params.drawers + drawer;
}
