// An application's own cull, which packs the survivors itself. Each workgroup claims its slots at once.

@group(0) @binding(0) var<storage> splats: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> depths: array<f32>;
@group(0) @binding(2) var<storage, read_write> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> visible: atomic<u32>;

var<workgroup> kept: atomic<u32>;
var<workgroup> first_slot: u32;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = workgroup.x * 1024u + thread;
    var keys: array<f32, 4>;
    var ranks: array<u32, 4>;
    for (var k = 0u; k < 4u; k++) {
        let splat = splats[min(first + k * 256u, arrayLength(&splats) - 1u)];
        keys[k] = key(splat);
        if first + k * 256u < arrayLength(&splats) && keep(splat) {
            ranks[k] = atomicAdd(&kept, 1u) + 1u;
        }
    }
    workgroupBarrier();
    if thread == 0u {
        first_slot = atomicAdd(&visible, atomicLoad(&kept));
    }
    let start = workgroupUniformLoad(&first_slot);
    for (var k = 0u; k < 4u; k++) {
        if ranks[k] > 0u {
            depths[start + ranks[k] - 1u] = keys[k];
            order[start + ranks[k] - 1u] = first + k * 256u;
        }
    }
}
