// Adds to `totals` how often each digit occurs in each of the ROWS, and clears the statuses.
// With WIDE, `values_in` are the keys' low words.

#include common/key
#include sweep/tables

var<workgroup> counts: array<atomic<u32>, ROWS * RADIX>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var cell = thread; cell < ROWS * RADIX; cell += THREADS) {
        atomicStore(&counts[cell], 0u);
    }
    workgroupBarrier();
    // From the end, which leaves in the cache the keys that the first scatter starts with.
    let stretches = div_ceil(count, THREADS * ITEMS);
    for (var nth = workgroup.x; nth < stretches; nth += grid.x) {
        count_keys((stretches - 1u - nth) * THREADS * ITEMS + thread);
    }
    let statuses = div_ceil(tile_count(), GROUP) * GROUP_CELLS;
    for (var cell = workgroup.x * THREADS + thread; cell < statuses; cell += grid.x * THREADS) {
        write_tables(FIRST_STATUS + cell, 0u);
    }
    workgroupBarrier();
    for (var cell = thread; cell < ROWS * RADIX; cell += THREADS) {
        let counted = atomicLoad(&counts[cell]);
        if counted > 0u {
            _ = add_totals(cell, counted);
        }
    }
}

fn count_keys(first: u32) {
    var keys: array<vec2u, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let at = min(first + k * THREADS, count - 1u);
        keys[k].x = read_keys_in(at);
#if WIDE
        keys[k].y = read_values_in(at);
#endif
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if first + k * THREADS < count {
            let both = wide_ordinal(keys[k].x, keys[k].y);
            #unroll
            for (var row = 0u; row < ROWS; row++) {
                let word = select(both.x & params.key_mask, both.y, row < LOW_ROWS);
                atomicAdd(&counts[row * RADIX + (word >> shift_of_row(row)) % RADIX], 1u);
            }
#if COPIES
            // Either word's turns may all be left out, so both must find the keys in the same place.
            write_keys_out(first + k * THREADS, keys[k].x);
            write_values_out(first + k * THREADS, keys[k].y);
#endif
        }
    }
}
