// The entry point of a kernel whose workgroups take a tile each, or a row or a bucket. The kernel defines `work_count`,
// and `take_work` for each number below that.

#import workgroup/warp

#flag LOOPS // there may be more work than workgroups
#expects take_work, work_count

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
#if LOOPS
    for (var number = workgroup.x; number < work_count(); number += grid.x) {
        take_work(number);
        workgroupBarrier();
    }
#else
    // A loop would cost registers even if it ran once.
    if workgroup.x < work_count() {
        take_work(workgroup.x);
    }
#endif
}
