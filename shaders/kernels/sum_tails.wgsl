// The first pass of a scan or a reduction. Each workgroup finds where its block ends, and sums what it
// has of the line that goes on from there. Of short lines it so reads next to nothing.

#import main
#import sums/tails

#param first_stride // the greatest power of THREADS that is at most params.lines
#param end_steps // the work of a line's end, where an item's is one

#shared lines_ended: 1u
#atomic lines_ended

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    let lines = line_count();
    let steps = lines * params.end_steps + max(line_start(lines), line_start(0u)) - line_start(0u);
    let block_steps = div_ceil(steps, grid * THREADS) * THREADS;
    let cut = cut_after(min((workgroup + 1u) * block_steps, steps), lines);

    let length = min(cut.item - min(line_start(cut.line), cut.item), block_steps);
    var sum = Sum(sum_before(cut.item, length), 0u);
#if offsets
    for (var line = workgroup * THREADS + thread; line < lines; line += grid * THREADS) {
        sum = select(sum, LINE_END, line_end(line) < line_start(line));
    }
#endif
    let total = workgroup_scan(sum, subgroups_line_up()).total;
    if thread == 0u {
        write_tail(workgroup, Tail(cut, total));
    }
}

// A search with a probe for each thread. Whatever the offsets hold, the cut lies within the arrays.
fn cut_after(steps: u32, lines: u32) -> Cut {
    let origin = line_start(0u);
    var line = 0u;
    if thread == 0u {
        set_lines_ended(0u, 0u);
    }
    for (var stride = params.first_stride; stride > 0u; stride /= THREADS) {
        workgroupBarrier();
        let probe = line + (thread + 1u) * stride - 1u;
        if probe < lines && (probe + 1u) * params.end_steps + line_end(probe) - origin <= steps {
            atomicMax(&lines_ended[0], probe + 1u);
        }
        workgroupBarrier();
        line = get_lines_ended(0u);
    }
    // The cut may fall among the steps of the line's end.
    let item = min(origin + steps - line * params.end_steps, line_start(min(line + 1u, lines)));
    // A line's end stays in the block of its last item.
    let ends_here = line < lines && line_start(line) < item && line_end(line) == item;
    return Cut(line + u32(ends_here), item);
}

// This thread's share. It reads backwards, to leave in the cache what the second pass reads first.
fn sum_before(end: u32, length: u32) -> Number {
    var sum = Number();
    for (var first = thread; first < length; first += THREADS * ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let back = first + k * THREADS;
            let number = number_at(address_of(end - 1u - min(back, length - 1u)));
            sum = add(sum, select(Number(), number, back < length));
        }
    }
    return sum;
}
