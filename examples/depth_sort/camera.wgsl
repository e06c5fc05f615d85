// What the sort and the draw share. A sprite is a point and a hue.

@group(0) @binding(0) var<uniform> angle: f32;

// The place on the screen, and the depth.
fn project(sprite: vec4f) -> vec3f {
    let turned = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * sprite.xz;
    let depth = 8.0 + turned.y;
    // The camera zooms out as the knot turns to face it.
    return vec3f((2.0 + 3.0 * angle) * vec2f(turned.x, sprite.y + 0.4) / depth, depth);
}
