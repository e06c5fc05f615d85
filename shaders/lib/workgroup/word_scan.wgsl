// A prefix sum of one word a thread. The importer defines `get_row_sum` and `set_row_sum`: see `any_scan.wgsl`.

#import workgroup/any_scan

alias Sum = u32;

fn combine(earlier: Sum, later: Sum) -> Sum {
    return earlier + later;
}

#if SUBGROUPS
fn shuffle_sum(sum: Sum, source_lane: u32) -> Sum {
    return warp_shuffle(sum, source_lane);
}

fn sum_before_own(through: Sum, own: Sum) -> Sum {
    return through - own;
}
#endif
