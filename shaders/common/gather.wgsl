// Fills the first `count` words of `sink` from `source`, or with their own positions.
// With PERMUTE, word i comes from position order[i].

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var i = id.x; i < count; i += grid.x * THREADS) {
        var word = i;
#if PERMUTE
        word = read_order(i);
#endif
#if !POSITIONS
        word = read_source(word);
#endif
        write_sink(i, word);
    }
}
