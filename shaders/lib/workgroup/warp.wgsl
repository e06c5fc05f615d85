// A workgroup works as logical warps: WARPS of them, each of LANES consecutive threads, at most 32.
//
// Warps are our own division, so where data lies never depends on the hardware. Subgroups only
// speed up the talk within a warp, and only where they are seen to line up with the warps.

#const LANES
#const MAX_WIDTH // of a subgroup, as the driver claims
#flag SUBGROUPS, EMULATED
#flag RARELY_PORTABLE // subgroups are expected to line up, so the other code is built to be short

const WARPS = THREADS / LANES;
const LANE_BITS = firstLeadingBit(LANES);

#if EMULATED
#import workgroup/emulation
#endif

var<private> thread: u32;
var<private> warp: u32;
var<private> lane: u32;

#if SUBGROUPS
const WHOLE_WARP = 0xffffffffu >> (32u - LANES);

// Where this warp starts in its subgroup, which may be as wide as MAX_WIDTH.
var<private> warp_origin: u32;

struct Misfits {
    found: atomic<u32>,
#if !UNIFORM_ATOMICS
    copy: u32,
#endif
}

var<workgroup> misfits: Misfits;

fn warp_ballot(vote: bool) -> u32 {
    return (subgroupBallot(vote)[warp_origin / 32u] >> (warp_origin % 32u)) & WHOLE_WARP;
}

fn warp_shuffle(value: u32, source_lane: u32) -> u32 {
    return subgroupShuffle(value, warp_origin + source_lane);
}
#endif

// NVIDIA's driver puts a branch around an atomic to which every lane is known to add the same.
fn one_a_lane() -> u32 {
    return 1u + (lane & params.zero);
}

// Where each warp takes a range of a tile, lane by lane.
fn tile_position(item: u32) -> u32 {
    return (warp * (LANES * ITEMS) + lane) + item * LANES;
}

// Every kernel's first call, with its local_invocation_index.
fn join_warp(index: u32) {
    // The remainder tells the compiler the range, which spares most clamps on workgroup arrays.
    thread = index % THREADS;
    warp = thread / LANES;
    lane = thread % LANES;
#if SUBGROUPS
    // A guess, which `subgroups_line_up` checks. It spares every caller a second builtin.
    warp_origin = (thread - subgroupShuffle(thread, 0u)) & (MAX_WIDTH - LANES);
#endif
}

// Whether each warp is an aligned, full slice of one subgroup. Ask while loads are under way, and
// it costs no time.
//
// A subgroup's width and members may differ between pipelines, and drivers have misreported both,
// so nothing but the running kernel can tell. The answer is passed on as an argument, because
// browsers treat private variables as non-uniform.
fn subgroups_line_up() -> bool {
#if SUBGROUPS
    if thread == 0u {
        atomicStore(&misfits.found, 0u);
    }
    workgroupBarrier();
    let present = warp_ballot(true);
    let in_own_lane = warp_shuffle(thread, lane);
    let first_thread = warp_shuffle(thread, 0u);
    if present != WHOLE_WARP || in_own_lane != thread || first_thread != thread - lane {
        atomicStore(&misfits.found, 1u);
    }
#if EMULATED
    expect_no_misfits();
#endif
#if UNIFORM_ATOMICS
    return workgroupUniformLoad(&misfits.found) == 0u;
#else
    workgroupBarrier();
    // See `workgroup/broadcast.wgsl` for why all threads may have to.
    if ALL_ATOMIC || thread == 0u {
        misfits.copy = atomicLoad(&misfits.found);
    }
    return workgroupUniformLoad(&misfits.copy) == 0u;
#endif
#else
    return false;
#endif
}
