// What the cull and the draw share.

struct Frame {
    // `vec4f(point, 1) * view` is the point as the camera sees it: x right, y up, z ahead.
    view: mat3x4f,
    // In pixels.
    size: vec2f,
    focal: f32,
    sorted: u32,
}

// A splat on the screen: an ellipse in clip space, whose axes are one standard deviation long.
struct Sprite {
    centre: vec2f,
    major: vec2f,
    minor: vec2f,
    colour: u32,
    // How many standard deviations from the centre it fades out of sight.
    reach: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
