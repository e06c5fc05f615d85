// Finds the last item that `kernels/disorder_mark.wgsl` has marked, of those that follow another in their line.

#import each_item
#import positions

#array marks, found
#atomic found

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    var last = 0u;
    for (var nth = id.x; nth < item_count() && sorts_anything(); nth += grid.x * THREADS) {
        let item = address_of_item(nth);
        if read_marks(nth) != 0u && item < end_of_items() && takes_part(item) && index_in_line(item) > 0u {
            last = item;
        }
    }
    if last > 0u {
        raise_found(0u, last);
    }
}
