// The entry point of a kernel that gives each bucket a workgroup. The kernel defines `take_bucket`.
//
// A bucket has a run of items in each partitioned tile. One that is to be sorted is nearly always a single chunk.

#import sample/runs
#import sample/table

#flag MANY_BUCKETS // there may be more than workgroups

// The items of earlier buckets.
var<workgroup> bucket_start: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_slots(index);
#if MANY_BUCKETS
    for (var number = workgroup.x; number < range_count() * buckets_a_range(); number += grid.x) {
        take_numbered(number);
        workgroupBarrier();
    }
#else
    if workgroup.x < range_count() * buckets_a_range() {
        take_numbered(workgroup.x);
    }
#endif
}

fn take_numbered(number: u32) {
    if thread == 0u {
        atomicStore(&bucket_start, 0u);
    }
    let range = select(0u, number / buckets_a_range(), is_batch() || LISTED);
    workgroupBarrier();
    take_bucket(range, uniform_range_at(range, thread), number - range * buckets_a_range());
}

// The bucket's place in its range, once a chunk has been gathered.
fn start_of_bucket() -> u32 {
    return atomicLoad(&bucket_start);
}

// The chunk that starts with the run in `first_tile`.
fn gather_bucket(range: TiledRange, bucket: u32, first_tile: u32, addresses: ptr<function, Words>, by_subgroup: bool) -> Chunk {
    var runs: Runs;
    var earlier = 0u;
    if first_tile + thread * RUNS_EACH < tiles_in(range) {
        #unroll
        for (var nth = 0u; nth < RUNS_EACH; nth++) {
            let tile = first_tile + thread * RUNS_EACH + nth;
            let bounds = run_in_tile(range.first_tile + min(tile, tiles_in(range) - 1u), bucket) * u32(tile < tiles_in(range));
            runs[nth] = Range(range.start + tile * TILE + bounds.x, bounds.y - bounds.x);
            earlier += bounds.x;
        }
    }
    // The runs' starts add up to the bucket's.
    if first_tile == 0u {
        for (var tile = THREADS * RUNS_EACH + thread; tile < tiles_in(range); tile += THREADS) {
            earlier += run_in_tile(range.first_tile + tile, bucket).x;
        }
        atomicAdd(&bucket_start, earlier);
    }
    return gather_runs(runs, addresses, by_subgroup);
}
