// Draws one key in every params.stride, and vetoes the equalized word if any bucket looks longer than a chunk.

#import equalize/trial

#const NEIGHBOURS // are drawn together, which saves reads
#param stride
#param most_hits // in one bucket: what a chunk's worth of keys gives

const BUCKET_HASHES = THREADS * ITEMS;

// A workgroup first tallies for itself, or the atomics for a very common key would queue.
#shared own_tallies: BUCKET_HASHES
#atomic own_tallies

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let window = Window(read_verdict(1u), read_verdict(2u));
    let draws = count / params.stride;
    var most = 0u;
    for (var first = workgroup.x * THREADS * ITEMS; first < draws; first += grid.x * THREADS * ITEMS) {
        var buckets: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            buckets[k] = on_curve(window, draw(first + k * THREADS + thread)) >> 16u;
            set_own_tallies(k * THREADS + thread, 0u);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if first + k * THREADS + thread < draws {
                most = max(most, tally(buckets[k]));
            }
        }
        workgroupBarrier();
    }
    if most >= params.most_hits {
        write_verdict(0u, 0u);
    }
}

// From a random place of a stretch, lest a pattern in the keys fall in step.
fn draw(nth: u32) -> u32 {
    let stretch = nth / NEIGHBOURS;
    return ordinal_near((stretch * params.stride + scrambled(stretch) % params.stride) * NEIGHBOURS + nth % NEIGHBOURS);
}

// Returns how often the bucket was hit before. A byte that overflows has shown enough by then.
fn tally(bucket: u32) -> u32 {
    var hits = atomicAdd(&own_tallies[bucket % BUCKET_HASHES], 1u);
    if hits < params.most_hits {
        let shift = bucket % 4u * 8u;
        hits = (add_tallies(bucket / 4u, 1u << shift) >> shift) & 0xffu;
    }
    return hits;
}
