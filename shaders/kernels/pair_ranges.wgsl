// Puts each segment's begin and end side by side. An empty one moves to the end of the items, where it overlaps no
// other. An end past the count stays as it is, for the status.

#import lines

#array begins, ends, pairs
#writes pairs

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var line = id.x; line < line_count(); line += grid.x * THREADS) {
        let range = min(vec2(read_begins(line), read_ends(line)), vec2(count));
        let pair = select(vec2(count), range, range.x < range.y);
        write_pairs(2u * line, pair.x);
        write_pairs(2u * line + 1u, max(pair.y, read_ends(line)));
    }
}
