// A sum of one number a thread, once in a kernel. It ends sooner than a scan.

#import workgroup/warp

#shared tally: 1u
#atomic tally

// A barrier must follow.
fn clear_tally() {
    if thread == 0u {
        set_tally(0u, 0u);
    }
}

fn tally_of_all(own: u32) -> u32 {
    atomicAdd(&tally[0], own);
    workgroupBarrier();
    return get_tally(0u);
}
