// Checks the offsets, for steps that do not on their own way.

#import segments/checks

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var segment = id.x; segment < line_count(); segment += grid.x * THREADS) {
        check_segment(segment);
    }
}
