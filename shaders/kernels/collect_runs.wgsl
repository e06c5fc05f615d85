// The second pass of a reduction by key. It moves each block's list to its place, and adds to its first run what earlier
// blocks have of that.

#import main
#import sums/outputs
#import sums/runs
#import sums/scan

#const RUN_KEY_WORDS
#param room // for this many runs
#param last_listed // the last place of the lists
#array listed_keys, listed_sums, run_keys, count_out
#array found // how many runs there are, with room or not
#writes count_out, found, run_keys

var<private> keys: array<vec2u, ITEMS>;
var<private> run_sums: array<Number, ITEMS>;

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    // These loads are under way before it is known how many of them are runs.
    let start = list_start(workgroup, grid);
    load_runs(start + thread);
    let listed = tail_of(workgroup, grid).z;
    let earlier = tails_before(workgroup, grid);
    if thread == 0u {
        run_sums[0] = add(earlier.xy, run_sums[0]);
    }
    let runs = min(listed, params.room - min(earlier.z, params.room));
    for (var first = thread; first < runs; first += THREADS * ITEMS) {
        store_runs(earlier.z + first, earlier.z + runs);
        if first + THREADS * ITEMS < runs {
            load_runs(start + first + THREADS * ITEMS);
        }
    }
    if workgroup == grid - 1u && thread == 0u {
        write_count_out(0u, min(earlier.z + listed, params.room));
        write_found(0u, earlier.z + listed);
    }
}

fn tail_of(block: u32, blocks: u32) -> Sum {
    let low = select(0u, read_tails(tail_cell(block, 1u, blocks)), WORDS == 2u);
    return Sum(read_tails(tail_cell(block, 0u, blocks)), low, read_tails(tail_cell(block, 2u, blocks)));
}

fn tails_before(block: u32, blocks: u32) -> Sum {
    var sum = Sum();
    for (var first = 0u; first < block; first += TAILS_EACH * THREADS) {
        let own_first = (first / TAILS_EACH + thread) * TAILS_EACH;
        var own = Sum();
        if own_first < block {
            #unroll
            for (var k = 0u; k < TAILS_EACH; k++) {
                own = combine(own, select(Sum(), tail_of(own_first + k, blocks), own_first + k < block));
            }
        }
        sum = combine(sum, workgroup_scan(own, subgroups_line_up()).total);
        workgroupBarrier();
    }
    return sum;
}

fn load_runs(first: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let at = min(first + k * THREADS, params.last_listed);
        keys[k] = vec2(read_listed_keys(at * RUN_KEY_WORDS), read_listed_keys((at + 1u) * RUN_KEY_WORDS - 1u));
        run_sums[k] = Number(read_listed_sums((at + 1u) * WORDS - 1u), select(0u, read_listed_sums(at * WORDS), WORDS == 2u));
    }
}

fn store_runs(first: u32, end: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let run = first + k * THREADS;
        if run < end {
            store_total(run, bits_of(run_sums[k]));
            #unroll
            for (var word = 0u; word < RUN_KEY_WORDS; word++) {
                write_run_keys(run * RUN_KEY_WORDS + word, keys[k][word]);
            }
        }
    }
}
