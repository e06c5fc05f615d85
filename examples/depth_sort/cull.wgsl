// Projects points on a knotted tube, packs those in view, and counts them into the draw's arguments.

struct DrawArgs {
    vertex_count: u32,
    instance_count: atomic<u32>,
}

@group(0) @binding(0) var<uniform> angle: f32;
// The place on the screen, the depth and the hue.
@group(0) @binding(1) var<storage, read_write> sprites: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> depths: array<f32>;
@group(0) @binding(3) var<storage, read_write> draw_args: DrawArgs;

const TAU = 6.2831853;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sprites) {
        return;
    }
    let along = f32(id.x) / f32(arrayLength(&sprites));
    let t = TAU * along;
    let knot = vec3f(sin(t) + 2.0 * sin(2.0 * t), cos(t) - 2.0 * cos(2.0 * t), sin(3.0 * t));
    let point = knot + 0.45 * normalize(fract(f32(id.x) * vec3f(0.8191725, 0.6710436, 0.5497005)) - 0.5);

    let turned = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * point.xz;
    let depth = 8.0 + turned.y;
    // The camera zooms out as the knot turns to face it.
    let place = (2.0 + 3.0 * angle) * vec2f(turned.x, point.y + 0.4) / depth;
    if any(abs(place) > vec2f(1.04)) {
        return;
    }
    let slot = atomicAdd(&draw_args.instance_count, 1u);
    sprites[slot] = vec4f(place, depth, along);
    depths[slot] = depth;
}
