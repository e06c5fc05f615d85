// Cuts the merge of two sorted runs into shares that can be merged apart: the merge path. Of equal items, the first
// run's come first.
//
// The runs lie in a line, or in the tile in workgroup memory.

#import comparison
#import math
#import workgroup/warp

#expects word_at

// A search in a line waits on memory, so it takes this many at once.
const PROBES = 7u;

// What the searches found: how many items of the first run precede a cut.
#shared splits: max(THREADS, 32u)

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

// How many of the merge's first `wanted` items come from the first run.
fn search_split(runs: Runs, wanted: u32, in_tile: bool) -> u32 {
    let probes = select(PROBES, 1u, in_tile);
    let diagonal = min(wanted, total(runs));
    var low = diagonal - min(diagonal, runs.lengths.y);
    var high = min(diagonal, runs.lengths.x);
    while low < high {
        let first = low;
        let last = high - 1u;
        let stride = div_ceil(high - low, probes + 1u);
        #unroll
        for (var k = 0u; k < PROBES; k++) {
            if k < probes {
                let split = min(first + (k + 1u) * stride - 1u, last);
                let at = runs.starts + vec2(split, diagonal - 1u - split);
                let is_too_far = word_precedes(word_at(at.y, in_tile), word_at(at.x, in_tile));
                low = select(max(low, split + 1u), low, is_too_far);
                high = select(high, min(high, split), is_too_far);
            }
        }
    }
    return low;
}

// Halving the shares again and again, down to the nth, takes one cut at each level. Level 0 is the last.
fn cut_towards(nth: u32, level: u32) -> u32 {
    return ((nth >> level) | 1u) << level;
}

// The parts of the runs that make the nth share of `size` items. In a tile, `splits` holds each thread's, and
// in a line that of each level's cut.
//
// An inconsistent comparison can give splits that cross. So each is held between those of the levels above, on
// which all shares agree, and then every item is in exactly one share.
fn share_of(runs: Runs, nth: u32, size: u32, levels: u32, in_tile: bool) -> Runs {
    var begin = vec2(0u);
    var end = runs.lengths;
    for (var above = levels; above > 0u; above--) {
        let cut = cut_towards(nth, above - 1u);
        let diagonal = min(cut * size, total(runs));
        let least = max(begin.x + end.y, diagonal) - end.y;
        let split = clamp(get_splits(select(above - 1u, thread - nth + cut, in_tile)), least, min(end.x, diagonal - begin.y));
        begin = select(begin, vec2(split, diagonal - split), cut <= nth);
        end = select(vec2(split, diagonal - split), end, cut <= nth);
    }
    return Runs(runs.starts + begin, end - begin);
}
