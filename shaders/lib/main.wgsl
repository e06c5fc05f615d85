// The entry point. `grid` is the number of workgroups, which may be fewer than the step asked for.

#expects run_workgroup

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    run_workgroup(workgroup.x, grid.x, thread);
}
