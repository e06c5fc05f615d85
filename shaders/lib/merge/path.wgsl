// Cuts the merge of two sorted runs into shares that can be merged apart: the merge path. Of equal items, the first
// run's come first.
//
// The runs lie in a line, or in the tile in workgroup memory.

#import math

// A key is held as two words, in whatever form the kernel compares.
#expects held_at, held_precedes

// A search in a line waits on memory, so it takes up to this many at once.
const PROBES = 7u;

// x is the first run, and y the second.
struct Runs {
    starts: vec2u,
    lengths: vec2u,
}

// Two runs of this length from `start` on, of which only what lies before `end` exists.
fn neighbouring_runs(start: u32, run: u32, end: u32) -> Runs {
    let bounds = min(start + run * vec3(0u, 1u, 2u), vec3(end));
    return Runs(bounds.xy, bounds.yz - bounds.xy);
}

fn total(runs: Runs) -> u32 {
    return runs.lengths.x + runs.lengths.y;
}

// The least and the most of the merge's first `diagonal` items that can come from the first run.
fn possible_splits(runs: Runs, diagonal: u32) -> vec2u {
    return vec2(diagonal - min(diagonal, runs.lengths.y), min(diagonal, runs.lengths.x));
}

fn is_too_far(runs: Runs, diagonal: u32, split: u32, in_tile: bool) -> bool {
    let at = runs.starts + vec2(split, diagonal - 1u - split);
    return held_precedes(held_at(at.y, true, in_tile), held_at(at.x, false, in_tile));
}

// How many of the merge's first `wanted` items come from the first run.
fn split_in_tile(runs: Runs, wanted: u32) -> u32 {
    let diagonal = min(wanted, total(runs));
    var range = possible_splits(runs, diagonal);
    while range.x < range.y {
        let split = (range.x + range.y) / 2u;
        range = select(vec2(split + 1u, range.y), vec2(range.x, split), is_too_far(runs, diagonal, split, true));
    }
    return range.x;
}

// What is left of a range of splits, after probes that lie `stride` apart from `start` on.
fn probed(runs: Runs, diagonal: u32, whole: vec2u, start: u32, stride: u32, probes: u32) -> vec2u {
    var range = whole;
    #unroll
    for (var k = 0u; k < PROBES; k++) {
        if k < probes {
            let split = min(start + (k + 1u) * stride, whole.y) - 1u;
            let narrowed = vec2(max(range.x, split + 1u), min(range.y, split));
            range = select(vec2(narrowed.x, range.y), vec2(range.x, narrowed.y), is_too_far(runs, diagonal, split, false));
        }
    }
    return range;
}

// As `split_in_tile`, in a line.
fn split_in_line(runs: Runs, wanted: u32) -> u32 {
    let diagonal = min(wanted, total(runs));
    var range = possible_splits(runs, diagonal);
    while range.x < range.y {
        range = probed(runs, diagonal, range, range.x, div_ceil(range.y - range.x, PROBES + 1u), PROBES);
    }
    return range.x;
}
