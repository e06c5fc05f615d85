// Scans one array of integers into another, and reads it only once. A workgroup holds a span of ROUNDS tiles in its
// registers, while it finds the sum before it.

#import sums/cells
#import sums/look_back
#import sums/outputs

#const ROUNDS
#switch is_inclusive

const HELD = ROUNDS * ITEMS;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
    join_warp(index);
    if workgroup.x <= last_span() {
        let through = scan_span(workgroup.x);
        if workgroup.x == last_span() && thread == 0u {
            store_total(0u, through);
        }
    } else {
        sit_out(workgroup.x);
    }
}

// Returns the sum through it.
fn scan_span(span: u32) -> Number {
    var first = span * SPAN + thread;
    var numbers = array<Number, HELD>();
    #unroll
    for (var k = 0u; k < HELD; k++) {
        let item = first + k * THREADS;
        numbers[k] = select(Number(), number_at(min(item, max(count, 1u) - 1u)), item < count);
    }
    begin_run(span);
    let by_subgroup = subgroups_line_up();
    var held = Number();
    #unroll
    for (var k = 0u; k < HELD; k++) {
        held = add(held, numbers[k]);
    }
    // Later spans wait for this, so it comes first.
    let own = workgroup_scan(Sum(held, 0u), by_subgroup).total;
    publish_own(span, OWN, own);

    var carry = Sum();
    #unroll
    for (var round = 0u; round < ROUNDS; round++) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_cell(1u + k * THREADS + thread, numbers[round * ITEMS + k]);
        }
        workgroupBarrier();
        carry = scan_cells(carry, 0u, by_subgroup);
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            numbers[round * ITEMS + k] = get_cell(k * THREADS + thread + u32(is_inclusive()));
        }
        workgroupBarrier();
    }

    let before = look_back(span, by_subgroup);
    publish_own(span, THROUGH, combine(before, own));
    first = opaque(first);
    #unroll
    for (var k = 0u; k < HELD; k++) {
        if first + k * THREADS < count {
            store_sum(first + k * THREADS, add(before.xy, numbers[k]));
        }
    }
    return add(before.xy, own.xy);
}
