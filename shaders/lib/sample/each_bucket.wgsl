// For a kernel that gives each bucket SLICES workgroups. The kernel defines that, and `take_bucket`.
//
// A bucket has a run of items in each partitioned tile. One that is to be sorted is nearly always a single chunk.

#import sample/runs
#import sample/table
#import workgroup/entry

#expects SLICES, take_bucket

fn work_count() -> u32 {
    return part_count(BUCKET_PARTS) * SLICES;
}

// Neighbouring buckets share sectors of memory, so they have neighbouring numbers.
fn take_work(number: u32) {
    join_slots(number);
    let slice = select(0u, number / part_count(BUCKET_PARTS), SLICES > 1u);
    let part = part_at(BUCKET_PARTS, number - slice * part_count(BUCKET_PARTS), thread);
    if part.nth < part.range.buckets {
        take_bucket(part.range, part.nth, slice);
    }
}

// The bucket's runs in this thread's share of these tiles, of which a chunk may take the first.
fn runs_in(range: TiledRange, bucket: u32, first_tile: u32, end_tile: u32) -> Runs {
    var runs: Runs;
    if first_tile + thread * RUNS_EACH < end_tile {
        #unroll
        for (var nth = 0u; nth < RUNS_EACH; nth++) {
            let tile = first_tile + thread * RUNS_EACH + nth;
            let bounds = run_in_tile(range, min(tile, end_tile - 1u), bucket) * u32(tile < end_tile);
            runs[nth] = Range(range.start + tile * TILE + bounds.x, bounds.y - bounds.x);
        }
    }
    return runs;
}
