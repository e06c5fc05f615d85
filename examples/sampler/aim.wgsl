// Sets each row's goal for a search: a share of its running weight at some rank.

@group(0) @binding(0) var<storage> sums: array<array<f32, VOCABULARY>>;
@group(0) @binding(1) var<storage> allowed: array<u32>;
@group(0) @binding(2) var<storage> ranks: array<u32>;
@group(0) @binding(3) var<storage> shares: array<f32>;
@group(0) @binding(4) var<storage, read_write> goals: array<f32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let row = id.x;
    goals[row] = shares[row] * sums[row][min(ranks[row], allowed[row] - 1u)];
}
