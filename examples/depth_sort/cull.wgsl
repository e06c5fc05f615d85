// The sort's own WGSL: which sprites are in view, and how far away.

fn keep(sprite: vec4f) -> bool {
    return all(abs(project(sprite).xy) < vec2f(1.04));
}

fn key(sprite: vec4f) -> f32 {
    return project(sprite).z;
}
