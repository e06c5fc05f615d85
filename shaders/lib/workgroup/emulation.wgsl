// For tests: subgroups of MAX_WIDTH lanes on any device, made of workgroup memory. These functions
// shadow WGSL's own, so the code above them is the code that ships.

#expects MAX_WIDTH, misfits, thread, warp

#shared offered: THREADS

fn subgroup_lane() -> u32 {
    return thread % MAX_WIDTH;
}

fn offer(value: u32) {
    workgroupBarrier();
    set_offered(thread, value);
    workgroupBarrier();
}

fn subgroupShuffle(value: u32, source_lane: u32) -> u32 {
    offer(value);
    let source = thread - subgroup_lane() + source_lane;
    return select(0xdeadbeefu, get_offered(source % THREADS), source_lane < MAX_WIDTH && source < THREADS);
}

fn subgroupShuffleXor(value: u32, mask: u32) -> u32 {
    return subgroupShuffle(value, subgroup_lane() ^ mask);
}

// Doubling, since a loop over all lanes would pass Mesa 22's limit of iterations.
fn subgroupBallot(vote: bool) -> vec4u {
    var bits = u32(vote) << (subgroup_lane() % 32u);
    for (var mask = 1u; mask < 32u; mask *= 2u) {
        bits |= subgroupShuffleXor(bits, mask);
    }
    offer(bits);
    let firsts = vec4(0u, 32u, 64u, 96u);
    let sources = thread - subgroup_lane() + firsts;
    let at = sources % THREADS;
    let words = vec4(get_offered(at.x), get_offered(at.y), get_offered(at.z), get_offered(at.w));
    return select(vec4(0u), words, (firsts < vec4(MAX_WIDTH)) & (sources < vec4(THREADS)));
}

// These subgroups do line up. If a kernel thinks not, it would quietly test the portable code
// instead, so spoil its result.
fn expect_no_misfits() {
    workgroupBarrier();
    if atomicLoad(&misfits.found) != 0u {
        warp = 0u;
        thread = 0u;
    }
}
