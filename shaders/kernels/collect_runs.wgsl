// The second pass of a reduction by key. It moves each block's list to its place, and adds to its first run what earlier
// blocks have of that.

#import sums/outputs
#import sums/runs

#array run_keys, count_out

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let listed = tail_of(workgroup.x).z;
    let earlier = tails_before(workgroup.x);
    let runs = min(listed, params.room - min(earlier.z, params.room));
    for (var first = thread; first < runs; first += THREADS * ITEMS) {
        move_runs(list_start(workgroup.x, grid.x), earlier, first, runs);
    }
    if workgroup.x == grid.x - 1u && thread == 0u {
        write_count_out(0u, min(earlier.z + listed, params.room));
    }
}

fn tail_of(block: u32) -> Sum {
    let at = block * RUN_TAIL_WORDS;
    return Sum(read_tails(at), select(0u, read_tails(at + 1u), WORDS == 2u), read_tails(at + 2u));
}

// A thread takes two neighbours at a time.
fn tails_before(block: u32) -> Sum {
    var sum = Sum();
    for (var first = 0u; first < block; first += 2u * THREADS) {
        var own = Sum();
        #unroll
        for (var k = 0u; k < 2u; k++) {
            let other = first + 2u * thread + k;
            own = combine(own, select(Sum(), tail_of(min(other, block)), other < block));
        }
        sum = combine(sum, workgroup_scan(own, subgroups_line_up()).total);
        workgroupBarrier();
    }
    return sum;
}

// All loads come before any store, so that they are under way together.
fn move_runs(start: u32, earlier: Sum, first: u32, runs: u32) {
    var keys: array<vec2u, ITEMS>;
    var sums: array<Number, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let at = start + min(first + k * THREADS, runs - 1u);
        keys[k] = vec2(read_listed_keys(at * RUN_KEY_WORDS), read_listed_keys((at + 1u) * RUN_KEY_WORDS - 1u));
        sums[k] = Number(read_listed_sums(at * WORDS), select(0u, read_listed_sums((at + 1u) * WORDS - 1u), WORDS == 2u));
    }
    if first == 0u {
        sums[0] = add(earlier.xy, sums[0]);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let run = earlier.z + first + k * THREADS;
        if first + k * THREADS < runs {
            store_total(run, bits_of(sums[k]));
            #unroll
            for (var word = 0u; word < RUN_KEY_WORDS; word++) {
                write_run_keys(run * RUN_KEY_WORDS + word, keys[k][word]);
            }
        }
    }
}
