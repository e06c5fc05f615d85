// The entry point of a kernel whose workgroups take a tile each, or a row or a bucket. The kernel defines `work_count`,
// and `take_work` for each number below that.

#import main
#import workgroup/warp

#flag LOOPS // there may be more work than workgroups
#expects take_work, work_count

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
#if LOOPS
    for (var number = workgroup; number < work_count(); number += grid) {
        take_work(number);
        workgroupBarrier();
    }
#else
    // A loop would cost registers even if it ran once.
    if workgroup < work_count() {
        take_work(workgroup);
    }
#endif
}
