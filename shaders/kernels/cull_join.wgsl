// The second pass of a cull. It closes the gaps between the blocks' survivors, and counts them.

#import main
#import marks/earlier
#import marks/layout
#import marks/tally

#param top, skipped // the most that the sort's outputs take, and how many it passes over first
#array addresses_in?, addresses_out?, keys_in?, keys_out?
#array next_count? // for the sort
#array survivors? // for the caller
#writes addresses_out, keys_out, next_count, survivors

fn run_workgroup(block: u32, blocks: u32, index: u32) {
    join_warp(index);
    clear_tally();
    let length = read_marks(block);
    let earlier = own_share_before(block);
    workgroupBarrier();
    let sink = tally_of_all(earlier);
    let source = chunks_of(block, blocks).x * CHUNK;
    for (var first = thread; first < length; first += CHUNK) {
        copy(source + first, sink + first, length - first);
    }
    if block == blocks - 1u && thread == 0u {
#if next_count
        write_next_count(0u, sink + length);
#endif
#if survivors
        write_survivors(0u, min(max(sink + length, params.skipped) - params.skipped, params.top));
#endif
    }
}

// All loads come before any store, so that they are under way together.
fn copy(source: u32, sink: u32, left: u32) {
    var addresses: array<u32, ITEMS>;
    var keys: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
#if addresses_in
        addresses[k] = read_addresses_in(source + min(k * THREADS, left - 1u));
#endif
#if keys_in
        keys[k] = read_keys_in(source + min(k * THREADS, left - 1u));
#endif
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k * THREADS < left {
#if addresses_in
            write_addresses_out(sink + k * THREADS, addresses[k]);
#endif
#if keys_in
            write_keys_out(sink + k * THREADS, keys[k]);
#endif
        }
    }
}
