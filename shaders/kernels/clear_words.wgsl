// Fills an array with zeros.

#param length
#array words

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var at = id.x; at < params.length; at += grid.x * THREADS) {
        write_words(at, 0u);
    }
}
