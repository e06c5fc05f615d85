// Holds the CPU's stand-ins for Metal to what WGSL says. A thread's word of `wrong` has a bit for each check that failed.

@group(0) @binding(0) var<storage, read_write> wrong: array<atomic<u32>>;

var<workgroup> total: atomic<u32>;
var<workgroup> winner: atomic<u32>;
var<workgroup> winners: atomic<u32>;
var<workgroup> told: vec3u;

@compute @workgroup_size(1024)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
    @builtin(subgroup_id) subgroup: u32,
) {
    if thread == 1023u {
        told = vec3(1u, 2u, id.x / 1024u);
    }
    atomicAdd(&total, thread);
    if atomicCompareExchangeWeak(&winner, 0u, thread + 1u).exchanged {
        atomicAdd(&winners, 1u);
    }
    let heard = workgroupUniformLoad(&told);
    var among_odd = 0xaaaaaaaau;
    if lane % 2u == 1u {
        among_odd = subgroupBallot(true).x;
    }
    workgroupBarrier();
    let first = thread - lane;
    var checks = array(
        thread == subgroup * width + lane,
        arrayLength(&wrong) == 2048u,
        all(heard.zyx == vec3(id.x / 1024u, 2u, 1u)),
        atomicLoad(&total) == 1023u * 512u,
        atomicLoad(&winners) == 1u,
        among_odd == 0xaaaaaaaau,
        all(subgroupBallot(lane < 5u) == vec4(31u, 0u, 0u, 0u)),
        subgroupAny(lane == 7u) & !subgroupAll(lane != 7u),
        subgroupShuffle(thread, 31u - lane) == first + 31u - lane,
        all(subgroupShuffleXor(vec2(thread, lane), 5u) == (vec2(thread, lane) ^ vec2(5u))),
        (subgroupShuffleUp(thread, 2u) == thread - 2u) | (lane < 2u),
        (subgroupShuffleDown(thread, 2u) == thread + 2u) | (lane > 29u),
        (subgroupBroadcast(thread, 3u) == first + 3u) & (subgroupBroadcastFirst(thread) == first),
        (subgroupAdd(lane) == 496u) & (subgroupMin(thread) == first) & (subgroupMax(lane) == 31u),
        (subgroupOr(lane) == 31u) & (subgroupAnd(thread) == first) & (subgroupXor(1u << lane) == ~0u),
        (subgroupExclusiveAdd(1u) == lane) & (subgroupInclusiveAdd(1.0) == f32(lane + 1u)),
        (reverseBits(1u << lane) == 0x80000000u >> lane) & (countLeadingZeros(lane / 32u) == 32u),
        (extractBits(-i32(width), 4u, 4u) == -2) & (insertBits(thread, 5u, 12u, 2u) == thread + 4096u),
    );
    for (var nth = 0u; nth < 18u; nth++) {
        atomicAnd(&wrong[id.x], ~(u32(checks[nth]) << nth));
    }
}
