// Moves lines between a tensor in row-major order and the rows that are sorted.

struct Layout {
    lines: u32,
    length: u32,
    // Between neighbours of a line in the tensor.
    stride: u32,
    item_size: u32,
    key_pitch: u32,
    // How many indices each line has, and how far apart the lines' lie.
    kept: u32,
    index_pitch: u32,
}

@group(0) @binding(0) var<uniform> job: Layout;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

const THREADS = 256u;

@compute @workgroup_size(THREADS)
fn keys_to_rows(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    let item = id.y * grid.x * THREADS + id.x;
    let line = item / job.length;
    let place = item % job.length;
    if line >= job.lines { return; }

    let in_tensor = (line / job.stride * job.length + place) * job.stride + line % job.stride;
    let in_rows = line * job.key_pitch + place;
    if job.item_size == 8u {
        destination[2u * in_rows] = source[2u * in_tensor];
        destination[2u * in_rows + 1u] = source[2u * in_tensor + 1u];
    } else {
        let bits = 8u * job.item_size;
        let per_word = 4u / job.item_size;
        destination[in_rows] = (source[in_tensor / per_word] >> (in_tensor % per_word * bits)) << (32u - bits);
    }
}

@compute @workgroup_size(THREADS)
fn indices_from_rows(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    let item = id.y * grid.x * THREADS + id.x;
    if item >= job.lines * job.kept { return; }

    let line = item / (job.stride * job.kept) * job.stride + item % job.stride;
    destination[item] = source[line * job.index_pitch + item / job.stride % job.kept];
}
