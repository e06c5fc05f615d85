// A workgroup of THREADS invocations works as TEAMS teams of LANES consecutive ones, at most 32.
//
// Teams are our own division, so where data lies never depends on the hardware. Subgroups only
// speed up the talk within a team, and only where they are seen to line up with the teams.

#if EMULATED
#include workgroup/emulation
#endif

struct Invocation {
    @builtin(local_invocation_index) thread: u32,
}

var<private> thread: u32;
var<private> team: u32;
var<private> lane: u32;

#if SUBGROUPS
const WHOLE_TEAM = 0xffffffffu >> (32u - LANES);

// Where this team starts in its subgroup, which may be as wide as MAX_WIDTH.
var<private> team_origin: u32;
var<workgroup> misfits: atomic<u32>;

fn team_ballot(vote: bool) -> u32 {
    return (subgroupBallot(vote)[team_origin / 32u] >> (team_origin % 32u)) & WHOLE_TEAM;
}

fn team_shuffle(value: u32, source_lane: u32) -> u32 {
    return subgroupShuffle(value, team_origin + source_lane);
}
#endif

// Every kernel's first call.
fn join_team(invocation: Invocation) {
    // The remainder tells the compiler the range, which spares most clamps on workgroup arrays.
    thread = invocation.thread % THREADS;
    team = thread / LANES;
    lane = thread % LANES;
#if SUBGROUPS
    // A guess, which `subgroups_line_up` checks. naga's HLSL for `subgroup_invocation_id` in a struct
    // does not compile.
    team_origin = (thread - subgroupShuffle(thread, 0u)) & (MAX_WIDTH - LANES);
#endif
}

// Whether each team is an aligned, full slice of one subgroup. Ask while loads are under way, and
// it costs no time.
//
// A subgroup's width and members may differ between pipelines, and drivers have misreported both,
// so nothing but the running kernel can tell. The answer is passed on as an argument, because
// browsers treat private variables as non-uniform.
fn subgroups_line_up() -> bool {
#if SUBGROUPS
    if thread == 0u {
        atomicStore(&misfits, 0u);
    }
    workgroupBarrier();
    let present = team_ballot(true);
    let in_own_lane = team_shuffle(thread, lane);
    let first_thread = team_shuffle(thread, 0u);
    if present != WHOLE_TEAM || in_own_lane != thread || first_thread != thread - lane {
        atomicStore(&misfits, 1u);
    }
#if EMULATED
    expect_no_misfits();
#endif
    return workgroupUniformLoad(&misfits) == 0u;
#else
    return false;
#endif
}
