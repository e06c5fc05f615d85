// Puts a splat on the screen, for the cull and the draw alike.

// One record of a .splat file. A vec3f would be padded.
struct Splat {
    position: array<f32, 3>,
    scale: array<f32, 3>,
    colour: u32,
    rotation: u32,
}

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

// The variance of a pixel's footprint. Without it, small splats shimmer.
const BLUR = 0.3;

fn vector(parts: array<f32, 3>) -> vec3f {
    return vec3f(parts[0], parts[1], parts[2]);
}

// The splat's three axes, as columns. Their product with their transpose is its covariance.
fn axes(splat: Splat) -> mat3x3f {
    let bytes = unpack4x8unorm(splat.rotation) * 255.0 - 128.0;
    let q = bytes / max(length(bytes), 1.0);
    let scale = vector(splat.scale);
    return mat3x3f(rotate(q, vec3f(scale.x, 0, 0)), rotate(q, vec3f(0, scale.y, 0)), rotate(q, vec3f(0, 0, scale.z)));
}

// The quaternion's real part comes first.
fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.yzw, cross(q.yzw, v) + q.x * v);
}

// The covariance in pixels, from the projection's Jacobian at the centre (EWA splatting).
fn footprint(splat: Splat, centre: vec3f) -> mat2x2f {
    // Far off the screen the linear model would smear a splat right across it.
    let most = 0.65 * frame.size / frame.focal;
    let slope = clamp(centre.xy / centre.z, -most, most);
    let jacobian = mat3x2f(vec2f(1, 0), vec2f(0, 1), -slope) * (frame.focal / centre.z);
    let turn = transpose(mat3x3f(frame.view[0].xyz, frame.view[1].xyz, frame.view[2].xyz));
    let projected = jacobian * turn * axes(splat);
    return projected * transpose(projected) + mat2x2f(BLUR, 0, 0, BLUR);
}

fn seen_by_camera(splat: Splat) -> vec3f {
    return vec4f(vector(splat.position), 1) * frame.view;
}

fn project(splat: Splat) -> Sprite {
    let centre = seen_by_camera(splat);
    let covariance = footprint(splat, centre);
    // The ellipse's axes are the covariance's eigenvectors.
    let mean = (covariance[0].x + covariance[1].y) / 2.0;
    let skew = vec2f(covariance[0].x - mean, covariance[0].y);
    let spread = length(skew);
    let angle = select(0.0, atan2(skew.y, skew.x) / 2.0, spread > 1e-6);
    let along = vec2f(cos(angle), sin(angle));

    let to_clip = 2.0 / frame.size;
    let opacity = f32(splat.colour >> 24u);
    return Sprite(
        centre.xy / centre.z * frame.focal * to_clip,
        along * sqrt(mean + spread) * to_clip,
        vec2f(-along.y, along.x) * sqrt(max(mean - spread, BLUR)) * to_clip,
        splat.colour,
        sqrt(2.0 * log(max(opacity, 1.0))),
    );
}
