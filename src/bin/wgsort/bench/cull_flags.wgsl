// An application's own cull, for a compaction.

@group(0) @binding(0) var<storage> splats: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> depths: array<f32>;
@group(0) @binding(2) var<storage, read_write> flags: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var k = 0u; k < 4u; k++) {
        let item = workgroup.x * 1024u + k * 256u + thread;
        if item < arrayLength(&splats) {
            let splat = splats[item];
            depths[item] = key(splat);
            flags[item] = u32(keep(splat));
        }
    }
}
