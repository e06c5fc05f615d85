// Counts each digit in each block of `keys_in`, into `table`.

#include radix/blocks
#include radix/digit

var<workgroup> bins: array<atomic<u32>, RADIX>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup.x;
    if block >= blocks_in_use() {
        return;
    }
    for (var digit = thread; digit < RADIX; digit += THREADS) {
        atomicStore(&bins[digit], 0u);
    }
    workgroupBarrier();

    let end = block_start(block + 1u);
    for (var first = block_start(block) + thread; first < end; first += THREADS * ITEMS) {
        // All loads are under way before the first is needed.
        var keys: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k] = read_keys_in(min(first + k * THREADS, end - 1u));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if first + k * THREADS < end {
                atomicAdd(&bins[digit_of(keys[k])], 1u);
            }
        }
    }
    workgroupBarrier();

    for (var digit = thread; digit < RADIX; digit += THREADS) {
        write_table(block_cell(digit, block), atomicLoad(&bins[digit]));
    }
}
