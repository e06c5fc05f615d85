// Sets the count that every later kernel reads, from the GPU's word or the CPU's four bytes.
//
// No line reaches past the greatest of the lines' lengths or ends, so the count is cut to that. Where those
// are many, a first dispatch leaves the greatest of each workgroup's share.

#import main

// For the status, the count is followed by what it was given as, and by that greatest end.
#export const GIVEN_COUNT = 1u;
#export const GREATEST_END = 2u;

#param capacity
#array count_in?, count_out
#uniform count_byte0?, count_byte1?, count_byte2?, count_byte3?: u32
#array ends?
#uniform end_count?: u32
#param further_ends // offsets are one more than their segments
#writes count_out

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let reach = greatest_end(workgroup, grid, thread);
    if thread == 0u {
        write_count_out(workgroup, min(wanted(), min(reach, params.capacity)));
        if grid == 1u {
            write_count_out(GIVEN_COUNT, wanted());
            write_count_out(GREATEST_END, reach);
        }
    }
}

fn wanted() -> u32 {
#if count_in
    return read_count_in(0u);
#elif count_byte0
    // Each uniform is a window on a table of 0..255, moved by its dynamic offset. The count so
    // travels in the command stream, with no queue write for a later sort to overwrite.
    return count_byte0 | (count_byte1 << 8u) | (count_byte2 << 16u) | (count_byte3 << 24u);
#else
    return params.capacity;
#endif
}

#if ends
#shared greatest: 1u
#atomic greatest

fn greatest_end(workgroup: u32, workgroups: u32, thread: u32) -> u32 {
    if thread == 0u {
        set_greatest(0u, 0u);
    }
    workgroupBarrier();
    let total = end_count + params.further_ends;
    var own = 0u;
    for (var first = workgroup * THREADS * ITEMS + thread; first < total; first += workgroups * THREADS * ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            own = max(own, read_ends(min(first + k * THREADS, total - 1u)));
        }
    }
    atomicMax(&greatest[0], own);
    workgroupBarrier();
    return get_greatest(0u);
}
#else
fn greatest_end(workgroup: u32, workgroups: u32, thread: u32) -> u32 {
    return params.capacity;
}
#endif
