// The softmax of each row's sorted logits, but for the division by its sum.

@group(0) @binding(0) var<storage> sorted: array<array<f32, VOCABULARY>>;
@group(0) @binding(1) var<storage, read_write> weights: array<array<f32, VOCABULARY>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = id.x;
    let row = id.y;
    if rank < VOCABULARY {
        let exponent = (sorted[row][rank] - sorted[row][0]) / TEMPERATURE;
        // Cut off well before `exp` underflows, so that the zeros are exactly the end of the row.
        weights[row][rank] = select(0.0, exp(exponent), exponent > -80.0);
    }
}
