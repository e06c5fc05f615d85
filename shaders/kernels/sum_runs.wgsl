// The first pass of a reduction by key, and its only read of the keys and the numbers. A thread takes ITEMS neighbours.

#import sums/runs

#array keys

const TILE = THREADS * ITEMS;
const RUN_WORDS = RUN_KEY_WORDS + WORDS;

// One word of each run that ends in the tile.
#shared staged: TILE

// The words of a key, and then those of a number.
alias Runs = array<array<u32, RUN_WORDS>, ITEMS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    let start = min(workgroup.x * block_length(grid.x), count);
    let end = min(start + block_length(grid.x), count);
    var tail = Sum();
    for (var first = start; first < end; first += TILE) {
        tail = sum_tile(first + thread * ITEMS, end, tail, list_start(workgroup.x, grid.x), by_subgroup);
    }
    if thread == 0u {
        #unroll
        for (var word = 0u; word < RUN_TAIL_WORDS; word++) {
            write_tails(tail_cell(workgroup.x, word, grid.x), tail[word]);
        }
    }
}

fn key_at(item: u32) -> vec2u {
    let at = min(item, count - 1u) * RUN_KEY_WORDS;
    return vec2(read_keys(at), read_keys(at + RUN_KEY_WORDS - 1u));
}

// Returns the tail after it.
fn sum_tile(first: u32, end: u32, tail: Sum, list: u32, by_subgroup: bool) -> Sum {
    var keys: array<vec2u, ITEMS + 1u>;
    var numbers: array<Number, ITEMS>;
    keys[0] = key_at(first);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k + 1u] = key_at(first + k + 1u);
        numbers[k] = select(Number(), number_at(min(first + k, count - 1u)), first + k < end);
    }
    // A bit for each item that ends a run.
    var lasts = 0u;
    var own = Number();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let is_last = (first + k < end) & (any(keys[k] != keys[k + 1u]) | (first + k == count - 1u));
        lasts |= u32(is_last) << k;
        own = select(add(own, numbers[k]), Number(), is_last);
    }
    let scan = workgroup_scan(Sum(own, countOneBits(lasts)), by_subgroup);

    var runs: Runs;
    var running = combine(tail, scan.before).xy;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        running = add(running, numbers[k]);
        runs[k][RUN_KEY_WORDS - 1u] = keys[k].y;
        runs[k][0] = keys[k].x;
        runs[k][RUN_WORDS - 1u] = running.y;
        runs[k][RUN_KEY_WORDS] = running.x;
        running = select(running, Number(), (lasts & (1u << k)) != 0u);
    }
    let listed = min(tail.z, params.room);
    list_runs(&runs, lasts, scan.before.z, list + listed, min(scan.total.z, params.room - listed));
    return combine(tail, scan.total);
}

// By way of workgroup memory, so that neighbouring threads write neighbouring runs.
fn list_runs(runs: ptr<function, Runs>, lasts: u32, own_slot: u32, first_place: u32, length: u32) {
    #unroll
    for (var word = 0u; word < RUN_WORDS; word++) {
        workgroupBarrier();
        var slot = own_slot;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if (lasts & (1u << k)) != 0u {
                set_staged(slot, (*runs)[k][word]);
                slot++;
            }
        }
        workgroupBarrier();
        for (var nth = thread; nth < length; nth += THREADS) {
            if word < RUN_KEY_WORDS {
                write_listed_keys((first_place + nth) * RUN_KEY_WORDS + word, get_staged(nth));
            } else {
                write_listed_sums((first_place + nth) * WORDS + word - RUN_KEY_WORDS, get_staged(nth));
            }
        }
    }
}
