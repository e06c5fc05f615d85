// Draws a token for each row, among the fewest best that have TOP_P of its weight.

@group(0) @binding(0) var<storage> weights: array<array<f32, K>>;
@group(0) @binding(1) var<storage> sums: array<array<f32, K>>;
@group(0) @binding(2) var<storage> tokens: array<array<u32, K>>;
@group(0) @binding(3) var<storage> luck: array<f32>;
@group(0) @binding(4) var<storage, read_write> drawn: array<u32>;

// The first rank that has a weight and whose sum reaches the goal, or else the last that has a weight.
// The sums alone would not do: a running sum of floats may rise by a rounding error at a weight of zero.
fn first_to_reach(row: u32, goal: f32) -> u32 {
    var found = 0u;
    for (var rank = 0u; rank < K; rank++) {
        if weights[row][rank] > 0.0 {
            found = rank;
            if sums[row][rank] >= goal {
                break;
            }
        }
    }
    return found;
}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let last = first_to_reach(id.x, TOP_P * sums[id.x][K - 1]);
    drawn[id.x] = tokens[id.x][first_to_reach(id.x, luck[id.x] * sums[id.x][last])];
}
