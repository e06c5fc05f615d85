// Cuts the array between buckets into chunks that fit a tile, and lists the buckets that do not.
//
// A thread takes the buckets that hold items from one multiple of params.spacing on, but not the next.
// Only the first of those can be longer than the spacing.

#import decisions/lists
#import key
#import lines
#import math

#param spacing
#array keys_in, keys_out // the alternate buffer and the output: the decisions say which has the keys

#shared starts: THREADS

var<private> source: u32;
var<private> sorted_bits: u32;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    source = read_decisions(LOCAL_SORT);
    sorted_bits = read_decisions(LOCAL_SORT + 1u);
    // The last thread only tells its neighbour where to end.
    for (var first = workgroup.x * (THREADS - 1u); first * params.spacing < count; first += grid.x * (THREADS - 1u)) {
        let mark = (first + thread) * params.spacing;
        let has_buckets = mark < count && sorted_bits != 0u;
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

alias Probes = array<u32, ITEMS>;

// Replaces positions with their buckets. The branch is outside, so that all loads are under way at once.
fn find_buckets(probes: ptr<function, Probes>) {
    if source == IN_OUTPUT {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*probes)[k] = read_keys_out((*probes)[k]);
        }
    } else {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*probes)[k] = read_keys_in((*probes)[k]);
        }
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*probes)[k] = ordinal((*probes)[k]) & sorted_bits;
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
        var probes: Probes;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            probes[k] = member + step * min(low + k * stride, high);
        }
        find_buckets(&probes);
        var alike = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            alike += u32(probes[k] == probes[0]);
        }
        low = min(low + (alike - 1u) * stride, high);
        high = select(min(high, low + stride - 1u), high, alike == ITEMS);
        reach = high - low;
    }
    return low;
}
