// Finds the runs of equal keys that end in a tile, and writes the key and the sum of each. A thread takes ITEMS neighbours.

#import lines
#import sums/scan

#const RUN_KEY_WORDS
#param room // for this many runs
#array keys, keys_out, sums_out
#writes keys_out, sums_out

const TILE = THREADS * ITEMS;
const RUN_WORDS = RUN_KEY_WORDS + WORDS;

// One word of each item and of the key after them, or of each run. ITEMS is odd, which spreads the threads over the banks.
#shared staged: TILE + 1u

// For each item: its key, the thread's sum of its run so far, and a bit if it is that run's last.
var<private> run_keys: array<vec2u, ITEMS + 1u>;
var<private> run_sums: array<Number, ITEMS>;
var<private> lasts: u32;

// No run ends past the count, so what is loaded there does not matter.
fn clamped(item: u32) -> u32 {
    return min(item, max(count, 1u) - 1u);
}

fn key_at(item: u32) -> vec2u {
    var key = vec2(read_keys(item * RUN_KEY_WORDS), 0u);
    if RUN_KEY_WORDS == 2u {
        key.y = read_keys(item * RUN_KEY_WORDS + 1u);
    }
    return key;
}

// Neighbouring threads load neighbouring items, so `deal_tile` must follow.
fn load_tile(start: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        run_keys[k] = key_at(clamped(start + k * THREADS + thread));
        run_sums[k] = number_at(clamped(start + k * THREADS + thread));
    }
    run_keys[ITEMS] = key_at(clamped(start + TILE));
}

// FXC cannot assign to a component that a variable picks.
fn with_staged(words: vec2u, word: u32, cell: u32) -> vec2u {
    return select(words, vec2(get_staged(cell)), vec2(word) == vec2(0u, 1u));
}

fn deal_tile() {
    #unroll
    for (var word = 0u; word < RUN_KEY_WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_staged(k * THREADS + thread, run_keys[k][word]);
        }
        if thread == 0u {
            set_staged(TILE, run_keys[ITEMS][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            run_keys[k] = with_staged(run_keys[k], word, thread * ITEMS + k);
        }
        run_keys[ITEMS] = with_staged(run_keys[ITEMS], word, (thread + 1u) * ITEMS);
    }
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_staged(k * THREADS + thread, run_sums[k][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            run_sums[k] = with_staged(run_sums[k], word, thread * ITEMS + k);
        }
    }
}

// Returns this thread's part of the scan.
fn find_runs(start: u32) -> Sum {
    var running = Number();
    lasts = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let is_last = any(run_keys[k] != run_keys[k + 1u]) | (start + thread * ITEMS + k + 1u == count);
        lasts |= u32(is_last) << k;
        run_sums[k] = add(running, run_sums[k]);
        running = select(run_sums[k], Number(), is_last);
    }
    return Sum(running, countOneBits(lasts));
}

// `earlier` is the sum of the list's earlier tiles. The runs go by way of workgroup memory, so that neighbouring threads
// write neighbouring ones.
fn write_runs(list: u32, earlier: Sum, scan: Scan) {
    var carry = combine(earlier, scan.before).xy;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        run_sums[k] = add(carry, run_sums[k]);
        carry = select(carry, Number(), (lasts & (1u << k)) != 0u);
    }
    let listed = min(earlier.z, params.room);
    let length = min(scan.total.z, params.room - listed);
    #unroll
    for (var word = 0u; word < RUN_WORDS; word++) {
        workgroupBarrier();
        stage(word, scan.before.z);
        workgroupBarrier();
        copy_out(word, list + listed, thread, length);
        // If threads left this loop at different times, FXC would refuse the next barriers.
        if length > THREADS {
            for (var k = 1u; k < ITEMS; k++) {
                copy_out(word, list + listed, k * THREADS + thread, length);
            }
        }
    }
}

// A run's words are its key's and then its sum's, each with the low one first.
fn stage(word: u32, first_slot: u32) {
    var slot = first_slot;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let of_key = select(run_keys[k].y, run_keys[k].x, word == 0u);
        let of_sum = select(run_sums[k].y, run_sums[k].x, word == RUN_WORDS - 1u);
        if (lasts & (1u << k)) != 0u {
            set_staged(slot, select(of_sum, of_key, word < RUN_KEY_WORDS));
            slot++;
        }
    }
}

fn copy_out(word: u32, first_place: u32, nth: u32, length: u32) {
    if nth < length {
        if word < RUN_KEY_WORDS {
            write_keys_out((first_place + nth) * RUN_KEY_WORDS + word, get_staged(nth));
        } else {
            write_sums_out((first_place + nth) * WORDS + word - RUN_KEY_WORDS, get_staged(nth));
        }
    }
}
