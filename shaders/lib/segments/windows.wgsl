// A window is a tile of neighbouring items. It takes the tiny segments that start in it, short of its last LONGEST_TINY
// slots, and the next window starts at those.
//
// For each, `windows` has a bit for every slot that those segments cover, and then one for every slot at which one starts.

#import lines
#import math

#const WINDOW, LONGEST_TINY
#array windows

const WINDOW_SPACING = WINDOW - LONGEST_TINY;
const COVERED = 0u;
const STARTS = WINDOW / 32u;
const WINDOW_WORDS = 2u * STARTS;

fn window_count() -> u32 {
    return div_ceil(count, WINDOW_SPACING);
}
