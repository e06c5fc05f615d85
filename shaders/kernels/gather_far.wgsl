// Gathers words from one array that is larger than the cache.
//
// The threads together hold millions of indices in their registers, and go through the source one window at a time.
// A line of the cache then serves several loads before it is evicted.

#import indexed
#import lines
#import main

#array order, source, sink
#writes sink

const WINDOWS = 8u;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let window = params.row_items / WINDOWS + 1u;
    for (var tile = workgroup * THREADS * ITEMS; tile < count; tile += grid * THREADS * ITEMS) {
        // Each is an index, until its word replaces it. The masks have a bit for each.
        var held: array<u32, ITEMS>;
        var wanted = 0u;
        var least = NOWHERE;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let item = tile + k * THREADS + thread;
            held[k] = indexed(item, read_order(min(item, count - 1u)));
            wanted |= u32(held[k] != NOWHERE && item < count) << k;
            least = min(least, held[k]);
        }
        var waiting = wanted;
        for (var end = window; waiting != 0u; end += window) {
            // Indices that are in order need only one of the windows.
            if least < end {
                #unroll
                for (var k = 0u; k < ITEMS; k++) {
                    if (waiting & (1u << k)) != 0u && held[k] < end {
                        held[k] = read_source(held[k]);
                        waiting ^= 1u << k;
                    }
                }
            }
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if (wanted & (1u << k)) != 0u {
                write_sink(tile + k * THREADS + thread, held[k]);
            }
        }
    }
    report_strays(workgroup, thread);
}
