// Draws one quad a splat. Each is blended over those before it, so the order decides the picture.

@group(0) @binding(1) var<storage> splats: array<Splat>;
@group(0) @binding(2) var<storage> order: array<u32>;

struct Corner {
    @builtin(position) position: vec4f,
    // From the centre, in standard deviations.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) nth: u32) -> Corner {
    let sprite = project(splats[order[nth]]);
    let offset = (vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 2.0 - 1.0) * sprite.reach;
    let position = sprite.centre + offset.x * sprite.major + offset.y * sprite.minor;
    return Corner(vec4f(position, 0, 1), offset, unpack4x8unorm(sprite.colour));
}

@fragment
fn shade(in: Corner) -> @location(0) vec4f {
    let alpha = in.colour.a * exp(-0.5 * dot(in.offset, in.offset));
    return vec4f(in.colour.rgb * alpha, alpha);
}
