// Cuts the array between buckets into chunks that fit a tile, or finds that the guess has failed.
//
// A thread takes the buckets that hold items from one multiple of params.spacing on, but not the next.
// Only the first of those can be longer than the spacing.

#import decisions/layout
#import key
#import lines
#import main
#import math

#param spacing
#param chunk // the most items that one workgroup sorts in its own memory
#array keys_in
#array chunks // the start and the length of each
#array decisions
#atomic decisions
#writes chunks

#shared starts: THREADS

var<private> bucket_bits: u32;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    bucket_bits = read_decisions(LOCAL_SORT + 1u);
    // The last thread only tells its neighbour where to end.
    for (var first = workgroup * (THREADS - 1u); first * params.spacing < count; first += grid * (THREADS - 1u)) {
        let mark = (first + thread) * params.spacing;
        let has_buckets = mark < count && bucket_bits != 0u;
        var start = count;
        if has_buckets {
            start = mark - reach_of_bucket(mark, 0xffffffffu, mark);
        }
        set_starts(thread, start);
        workgroupBarrier();
        if has_buckets && thread < THREADS - 1u {
            let end = get_starts(thread + 1u);
            if end - start > params.chunk {
                let first_end = mark + 1u + reach_of_bucket(mark, 1u, end - mark - 1u);
                list(start, first_end);
                start = first_end;
            }
            list(start, end);
        }
        workgroupBarrier();
    }
}

fn list(start: u32, end: u32) {
    if end - start > params.chunk {
        _ = add_decisions(LOCAL_SORT + 3u, 1u);
    } else if end > start {
        let nth = add_decisions(LOCAL_SORT + 2u, 1u);
        write_chunks(2u * nth, start);
        write_chunks(2u * nth + 1u, end - start);
    }
}

// How many items next to `member` are of its bucket, among `room` in the direction of `step`, 1 or -1.
fn reach_of_bucket(member: u32, step: u32, room: u32) -> u32 {
    var low = 0u;
    var high = room;
    // Most buckets end within a tile, so the first look goes no further.
    var reach = min(room, params.chunk);
    while low < high {
        // The first probe is of the bucket, and tells which that is.
        let stride = div_ceil(reach, ITEMS - 1u);
        var probes: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            probes[k] = read_keys_in(member + step * min(low + k * stride, high));
        }
        var alike = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            alike += u32(((ordinal(probes[k]) ^ ordinal(probes[0])) & bucket_bits) == 0u);
        }
        low = min(low + (alike - 1u) * stride, high);
        high = select(min(high, low + stride - 1u), high, alike == ITEMS);
        reach = high - low;
    }
    return low;
}
