// Fits the curve of an equalized word to a sample of the keys. The first workgroup does that, and all clear the tallies.

#import equalize/trial
#import workgroup/scan

#const CELLS_EACH
#param least_share // the buckets of a cell that the sample has missed

const SAMPLES = THREADS * ITEMS;

// The complement of the least ordinal, and the greatest.
var<workgroup> extremes: array<atomic<u32>, 2>;
// With an empty cell before the first, and others after the last.
#shared hits: THREADS * CELLS_EACH + 2u
#atomic hits

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    if workgroup.x == 0u {
        fit_curve();
    }
    for (var word = workgroup.x * THREADS + thread; word < TALLY_WORDS; word += grid.x * THREADS) {
        write_tallies(word, 0u);
    }
}

fn fit_curve() {
    // One key from a random place of each stretch, lest a pattern fall in step.
    var sample: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let nth = k * THREADS + thread;
        let stretch = count / SAMPLES;
        sample[k] = ordinal_near(nth * stretch + nth * (count % SAMPLES) / SAMPLES + scrambled(nth) % (stretch + 1u));
    }
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        set_hits(2u + nth * THREADS + thread, 0u);
    }
    if thread < 2u {
        set_hits(thread, 0u);
        atomicStore(&extremes[thread], 0u);
    }
    let by_subgroup = subgroups_line_up();
    let window = window_around(&sample);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&hits[1u + (place_in(window, sample[k]) >> (32u - CURVE_BITS))], 1u);
    }
    workgroupBarrier();
    share_out_buckets(by_subgroup);
    if thread == 0u {
        write_verdict(0u, 1u);
        write_verdict(1u, window.least);
        write_verdict(2u, window.headroom);
    }
}

// At least half as wide again as the sample, for the keys that lie beyond its extremes.
fn window_around(sample: ptr<function, array<u32, ITEMS>>) -> Window {
    var own = vec2(0u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        own = max(own, vec2(~(*sample)[k], (*sample)[k]));
    }
    workgroupBarrier();
    atomicMax(&extremes[0], own.x);
    atomicMax(&extremes[1], own.y);
    workgroupBarrier();
    let least = ~atomicLoad(&extremes[0]);
    let width = atomicLoad(&extremes[1]) - least;
    let headroom = countLeadingZeros((width + min(width / 2u, ~width)) | (CURVE_CELLS - 1u));
    let last = 0xffffffffu >> headroom;
    return Window(min(least - min((last - width) / 2u, least), ~last), headroom);
}

// A cell's keys may all lie at one end, as dense as those of the cell beyond. So the fullest of three cells decides.
fn share_out_buckets(by_subgroup: bool) {
    var weights: array<u32, CELLS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        let cell = thread * CELLS_EACH + nth;
        weights[nth] = max(get_hits(cell), max(get_hits(cell + 1u), get_hits(cell + 2u)));
        owned += weights[nth];
    }
    let scan = workgroup_scan(owned, by_subgroup);
    let spare = CURVE_BUCKETS - 1u - CURVE_CELLS * params.least_share;
    var before = scan.before;
    #unroll
    for (var nth = 0u; nth < CELLS_EACH; nth++) {
        let cell = thread * CELLS_EACH + nth;
        let ends = vec2(cell, cell + 1u) * params.least_share + vec2(before, before + weights[nth]) * spare / scan.total;
        if cell < CURVE_CELLS {
            write_curve(cell, (ends.x << 16u) | (ends.y - ends.x));
        }
        before += weights[nth];
    }
}
