// Looks up the token that each row's search has found.

@group(0) @binding(0) var<storage> tokens: array<array<u32, VOCABULARY>>;
@group(0) @binding(1) var<storage> allowed: array<u32>;
@group(0) @binding(2) var<storage> ranks: array<u32>;
@group(0) @binding(3) var<storage, read_write> drawn: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let row = id.x;
    // A running sum of floats may rise by a rounding error at a weight of zero, where the search may then end.
    drawn[row] = tokens[row][min(ranks[row], allowed[row] - 1u)];
}
