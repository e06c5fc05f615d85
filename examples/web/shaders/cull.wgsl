// The sort's own WGSL: which splats are in view, and how far away.

// The page scales every scene to a radius of about 1.
const NEAR = 0.05;

fn keep(splat: Splat) -> bool {
    return seen_by_camera(splat).z > NEAR && is_on_screen(project(splat));
}

// The sort is stable, so equal keys leave the splats in the order of their file.
fn key(splat: Splat) -> f32 {
    return select(0.0, seen_by_camera(splat).z, frame.sorted != 0u);
}

fn is_on_screen(sprite: Sprite) -> bool {
    let extent = (abs(sprite.major) + abs(sprite.minor)) * sprite.reach;
    return sprite.reach > 0.0 && all(abs(sprite.centre) < 1.0 + extent);
}
