// The fewest lanes that really take part in a subgroup operation, whatever the driver says.

@group(0) @binding(0) var<storage, read_write> narrowest: atomic<u32>;

@compute @workgroup_size(128)
fn main() {
    atomicMin(&narrowest, dot(countOneBits(subgroupBallot(true)), vec4(1u)));
}
