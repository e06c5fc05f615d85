// Tells the status of any string whose offsets fall, or lie past the bytes. An end is an index of those, or of the place after them.

#import each_item
#import indexed
#import main

#array string_offsets

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    // All threads take as many rounds, or FXC would distrust the barriers.
    for (var first = workgroup * THREADS * ITEMS; first < item_count(); first += grid * THREADS * ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let item = address_of_item(min(first + k * THREADS + thread, item_count() - 1u));
            let end = read_string_offsets(item + 1u);
            _ = indexed(0u, select(end, NOWHERE, read_string_offsets(item) > end));
        }
    }
    report_strays(workgroup, thread);
}
