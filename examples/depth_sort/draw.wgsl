// Draws each sprite as a translucent disc, in the sorted order.

@group(0) @binding(1) var<storage> sprites: array<vec4f>;
@group(0) @binding(2) var<storage> order: array<u32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) nth: u32) -> Corner {
    let sprite = sprites[order[nth]];
    let seen = project(sprite);
    let offset = 2.0 * vec2f(vec2u(corner % 2u, corner / 2u)) - 1.0;
    let colour = 0.55 + 0.45 * cos(6.2831853 * (sprite.w + vec3f(0.0, 0.33, 0.67)));
    return Corner(vec4f(seen.xy + 0.15 * offset / seen.z, 0.0, 1.0), offset, colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let radius = length(corner.offset);
    let opacity = 0.8 * (1.0 - smoothstep(0.8, 1.0, radius));
    return vec4f(corner.colour * (1.0 - 0.7 * radius * radius), opacity);
}
