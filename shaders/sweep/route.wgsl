// What `sweep/choose.wgsl` decides for the kernels after it.
//
// A sweep has a row for each digit of the key, the least significant first, and a fixed series of
// scatter dispatches, its turns. `route` holds a vector for each turn, and then the outcome.

struct Turn {
    // IDLE unless it is taken. Else the bits that earlier turns have sorted by, or MANY_BITS.
    earlier_bits: u32,
    row: u32,
    shift: u32,
    mask: u32,
}

struct Outcome {
    finish: u32,
    // The bits that the passes have sorted by. Items that agree in these make a run. None, if there
    // are no runs to look for.
    sorted_bits: u32,
    // How many stretches `sweep/split.wgsl` has listed of each kind.
    chunks: u32,
    long_runs: u32,
}

// Neither is the mask of one digit, nor zero.
const IDLE = 0xffffffffu;
const MANY_BITS = 0x7fffffffu;

const NO_FINISH = 0u;
const FINISH_FROM_SPARE = 1u;
const FINISH_FROM_OUTPUT = 2u;

const MAX_TURNS = 8u;
const OUTCOME = 4u * MAX_TURNS;

#if !ROUTING
fn turn(nth: u32) -> Turn {
    return Turn(route[nth].x, route[nth].y, route[nth].z, route[nth].w);
}

fn outcome() -> Outcome {
    let words = route[MAX_TURNS];
    return Outcome(words.x, words.y, words.z, words.w);
}
#endif
