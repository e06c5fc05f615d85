// The entry point of a kernel that gives each bucket SLICES workgroups. The kernel defines that, and `take_bucket`.
//
// A bucket has a run of items in each partitioned tile. One that is to be sorted is nearly always a single chunk.

#import sample/runs
#import sample/table

#flag MANY_BUCKETS // there may be more than workgroups

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_slots(index);
#if MANY_BUCKETS
    for (var number = workgroup.x; number < range_count() * SLICES * buckets_a_range(); number += grid.x) {
        take_numbered(number);
        next_phase();
    }
#else
    if workgroup.x < range_count() * SLICES * buckets_a_range() {
        take_numbered(workgroup.x);
    }
#endif
}

// Neighbouring buckets share sectors of memory, so they have neighbouring numbers.
fn take_numbered(number: u32) {
    let slice = select(0u, number / buckets_a_range(), is_batch() || LISTED || SLICES > 1u);
    take_bucket(slice / SLICES, uniform_range_at(slice / SLICES, thread), number - slice * buckets_a_range(), slice % SLICES);
}

// The bucket's runs in this thread's share of these tiles, of which a chunk may take the first.
fn runs_in(range: TiledRange, bucket: u32, first_tile: u32, end_tile: u32) -> Runs {
    var runs: Runs;
    if first_tile + thread * RUNS_EACH < end_tile {
        #unroll
        for (var nth = 0u; nth < RUNS_EACH; nth++) {
            let tile = first_tile + thread * RUNS_EACH + nth;
            let bounds = run_in_tile(range.first_tile + min(tile, end_tile - 1u), bucket) * u32(tile < end_tile);
            runs[nth] = Range(range.start + tile * TILE + bounds.x, bounds.y - bounds.x);
        }
    }
    return runs;
}
