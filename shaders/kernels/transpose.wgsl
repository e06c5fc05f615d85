// Copies each slab of `source` to `sink` with its lines one after another, or, going back,
// interleaved again. A patch passes through workgroup memory, so that both sides coalesce.

#import lines
#import main
#import math

#switch goes_back
#param patch_line_bits // a patch covers fewer than 32 lines only if the slab has fewer
#array source, sink
#writes sink

const PATCH = THREADS * ITEMS;

#shared cells: PATCH + PATCH / 32u

// A word of padding in every 32 spreads a column over the banks.
fn padded(cell: vec2u, width: u32) -> u32 {
    let index = cell.y * width + cell.x;
    return index + index / 32u;
}

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    // As (columns, rows) of the source.
    let interleaved = vec2(params.inner, count);
    let size = select(interleaved, interleaved.yx, goes_back());
    let interleaved_bits = vec2(params.patch_line_bits, log2_ceil(PATCH) - params.patch_line_bits);
    let bits = select(interleaved_bits, interleaved_bits.yx, goes_back());
    let extent = vec2(1u) << bits;
    let patches = (size + extent - 1u) >> bits;

    let slabs = line_count() / params.inner;
    for (var number = workgroup; number < slabs * patches.x * patches.y; number += grid) {
        let slab = number / (patches.x * patches.y) * params.slab;
        let corner = vec2(number % patches.x, number / patches.x % patches.y) << bits;
        var words: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let visit = k * THREADS + thread;
            let at = min(corner + vec2(visit & (extent.x - 1u), visit >> bits.x), size - 1u);
            words[k] = read_source(address(slab + at.y * size.x + at.x));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_cells(padded(vec2(thread, k), THREADS), words[k]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let visit = k * THREADS + thread;
            let cell = vec2(visit >> bits.y, visit & (extent.y - 1u));
            let at = corner + cell;
            if all(at < size) {
                write_sink(address(slab + at.x * size.y + at.y), get_cells(padded(cell, extent.x)));
            }
        }
        workgroupBarrier();
    }
}
