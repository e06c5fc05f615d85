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
fn main(@builtin(local_invocation_index) index: u32) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    // With no items there is still a total.
    let spans = max(div_ceil(count, SPAN), 1u);
    loop {
        let span = take_span();
        if span >= spans {
            break;
        }
        let through = scan_span(span, by_subgroup);
        if span == spans - 1u && thread == 0u {
            store_total(0u, through);
        }
    }
}

// Returns the sum through it.
fn scan_span(span: u32, by_subgroup: bool) -> Number {
    let first = span * SPAN + thread;
    var numbers: array<Number, HELD>;
    var held = Number();
    #unroll
    for (var k = 0u; k < HELD; k++) {
        let item = first + k * THREADS;
        numbers[k] = select(Number(), number_at(min(item, max(count, 1u) - 1u)), item < count);
        held = add(held, numbers[k]);
    }
    // Later spans wait for this, so it comes first.
    let own = workgroup_scan(Sum(held, 0u), by_subgroup).total.xy;
    publish(span, OWN, own);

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
    publish(span, THROUGH, add(before, own));
    #unroll
    for (var k = 0u; k < HELD; k++) {
        if first + k * THREADS < count {
            store_sum(first + k * THREADS, add(before, numbers[k]));
        }
    }
    return add(before, own);
}
