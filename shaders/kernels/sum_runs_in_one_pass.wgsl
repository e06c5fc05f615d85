// A reduction by key in which each workgroup takes one tile, and looks back for its runs' places and its first one's sum.

#import sums/look_back
#import sums/tile_of_runs

#array count_out
#array found // how many runs there are, with room or not
#writes count_out, found

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
    join_warp(index);
    if workgroup.x <= last_span() {
        let through = sum_span(workgroup.x);
        if workgroup.x == last_span() && thread == 0u {
            write_count_out(0u, min(through.z, params.room));
            write_found(0u, through.z);
        }
    } else {
        sit_out(workgroup.x);
    }
}

// Returns the sum through it.
fn sum_span(span: u32) -> Sum {
    load_tile(span * SPAN);
    begin_run(span);
    let by_subgroup = subgroups_line_up();
    deal_tile();
    let scan = workgroup_scan(find_runs(span * SPAN), by_subgroup);
    publish_own(span, OWN, scan.total);
    let before = look_back(span, by_subgroup);
    let through = combine(before, scan.total);
    publish_own(span, THROUGH, through);
    write_runs(0u, before, scan);
    return through;
}

fn sum_alone(start: u32, end: u32) -> Sum {
    var sum = Sum();
    for (var item = start; item < end; item++) {
        sum = combine(sum, select(Sum(number_at(item), 0u), LINE_END, any(key_at(item) != key_at(item + 1u))));
    }
    return sum;
}
