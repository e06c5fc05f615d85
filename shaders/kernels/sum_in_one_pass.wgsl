// Scans one array of integers into another, and reads it only once. A workgroup holds a span of ROUNDS tiles in its
// registers, while it finds the sum before it.

#import lines
#import sums/cells
#import sums/look_back
#import sums/outputs

#const ROUNDS
#switch is_inclusive

const HELD = ROUNDS * ITEMS;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
    join_warp(index);
    // With no items there is still a total.
    let last_span = (max(count, 1u) - 1u) / SPAN;
    if workgroup.x <= last_span {
        let through = scan_span(workgroup.x);
        if workgroup.x == last_span && thread == 0u {
            store_total(0u, through);
        }
    } else if thread == 0u {
        begin_run(workgroup.x);
        publish(workgroup.x, NOTHING, Number());
    }
}

// Returns the sum through it.
fn scan_span(span: u32) -> Number {
    var first = span * SPAN + thread;
    var numbers = array<Number, HELD>();
    #unroll
    for (var k = 0u; k < HELD; k++) {
        if first + k * THREADS < count {
            numbers[k] = number_at(first + k * THREADS);
        }
    }
    if thread == 0u {
        begin_run(span);
    }
    let by_subgroup = subgroups_line_up();
    var held = Number();
    #unroll
    for (var k = 0u; k < HELD; k++) {
        held = add(held, numbers[k]);
    }
    // Later spans wait for this, so it comes first.
    let own = workgroup_scan(Sum(held, 0u), by_subgroup).total.xy;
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
    publish_own(span, THROUGH, add(before, own));
    first = opaque(first);
    #unroll
    for (var k = 0u; k < HELD; k++) {
        if first + k * THREADS < count {
            store_sum(first + k * THREADS, add(before, numbers[k]));
        }
    }
    return add(before, own);
}
