// The first pass of a reduction by key, and its only read of the keys and the numbers.

#import sums/cells
#import sums/runs

#array keys

// Beside each number its key, and after them the next tile's first.
#shared key_cells: RUN_KEY_WORDS * CELLS

alias RunKey = vec2u;

// A thread's share of a tile, and the key after the tile.
struct Loaded {
    numbers: Numbers,
    keys: array<RunKey, ITEMS>,
    next_key: RunKey,
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let start = min(workgroup.x * block_length(grid.x), count);
    let end = min(start + block_length(grid.x), count);
    var coming = load(start, end);
    let by_subgroup = subgroups_line_up();
    var tail = Sum();
    for (var first = start; first < end; first += TILE) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_cell(k * THREADS + thread, coming.numbers[k]);
            set_key(k * THREADS + thread, coming.keys[k]);
        }
        if thread == 0u {
            set_key(TILE, coming.next_key);
        }
        coming = load(first + TILE, end);
        workgroupBarrier();
        let through = sum_runs(tail, by_subgroup);
        workgroupBarrier();
        let listed = min(tail.z, params.room);
        list(list_start(workgroup.x, grid.x) + listed, min(through.z, params.room) - listed);
        workgroupBarrier();
        tail = through;
    }
    if thread < RUN_TAIL_WORDS {
        write_tails(workgroup.x * RUN_TAIL_WORDS + thread, tail[thread]);
    }
}

// Past the block's end the numbers are nothing, and the keys repeat the one at the end.
fn load(first: u32, end: u32) -> Loaded {
    var loaded = Loaded();
    if first < end {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let item = first + k * THREADS + thread;
            loaded.numbers[k] = select(Number(), number_at(min(item, end - 1u)), item < end);
            loaded.keys[k] = key_at(min(item, end));
        }
        loaded.next_key = key_at(min(first + TILE, end));
    }
    return loaded;
}

// One that differs from the last follows it.
fn key_at(item: u32) -> RunKey {
    let at = min(item, count - 1u) * RUN_KEY_WORDS;
    var key = RunKey(read_keys(at) ^ u32(item == count), 0u);
    if RUN_KEY_WORDS == 2u {
        key.y = read_keys(at + 1u);
    }
    return key;
}

fn get_key(cell: u32) -> RunKey {
    return RunKey(get_key_cells(cell), select(0u, get_key_cells((RUN_KEY_WORDS - 1u) * CELLS + cell), RUN_KEY_WORDS == 2u));
}

fn set_key(cell: u32, key: RunKey) {
    #unroll
    for (var word = 0u; word < RUN_KEY_WORDS; word++) {
        set_key_cells(word * CELLS + cell, key[word]);
    }
}

// Leaves in the first cells the runs that end in the tile. Returns the tail after it.
fn sum_runs(tail: Sum, by_subgroup: bool) -> Sum {
    var numbers: Numbers;
    var keys: array<RunKey, ITEMS + 1u>;
    keys[0] = get_key(thread * ITEMS);
    var own = Sum();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        numbers[k] = get_cell(thread * ITEMS + k);
        keys[k + 1u] = get_key(thread * ITEMS + k + 1u);
        own = select(Sum(add(own.xy, numbers[k]), own.z), Sum(0u, 0u, own.z + 1u), any(keys[k] != keys[k + 1u]));
    }
    let scan = workgroup_scan(own, by_subgroup);
    var running = combine(tail, scan.before).xy;
    var cell = scan.before.z;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        running = add(running, numbers[k]);
        if any(keys[k] != keys[k + 1u]) {
            set_cell(cell, running);
            set_key(cell, keys[k]);
            running = Number();
            cell++;
        }
    }
    return combine(tail, scan.total);
}

fn list(first_place: u32, runs: u32) {
    for (var cell = thread; cell < runs; cell += THREADS) {
        #unroll
        for (var word = 0u; word < RUN_KEY_WORDS; word++) {
            write_listed_keys((first_place + cell) * RUN_KEY_WORDS + word, get_key_cells(word * CELLS + cell));
        }
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            write_listed_sums((first_place + cell) * WORDS + word, get_cells(word * CELLS + cell));
        }
    }
}
