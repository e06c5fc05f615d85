// A block's items go after those of all earlier blocks. They are few, so each workgroup adds them up for itself.

#import marks/layout

// Of the marked items in earlier blocks.
fn own_share_before(end: u32) -> u32 {
    var earlier = 0u;
    // If threads left this loop at different times, FXC would refuse later barriers.
    for (var first = 0u; first < end; first += 4u * THREADS) {
        #unroll
        for (var k = 0u; k < 4u; k++) {
            let block = first + k * THREADS + thread;
            earlier += select(0u, read_marks(min(block, end)), block < end);
        }
    }
    return earlier;
}
