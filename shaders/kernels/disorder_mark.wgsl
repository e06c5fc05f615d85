// Marks each item that should precede the one before it. A dispatch takes one field, the least significant first, and
// leaves the mark as it was where that field ties.

#import each_item
#import lines
#import sides

#switch is_first
#array marks
#writes marks

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth < item_count(); nth += grid.x * THREADS) {
        let own = field_of(address_of_item(nth), false);
        let before = field_of(address_of_item(nth - min(nth, params.inner)), false);
        write_marks(nth, u32(field_precedes(own, before, !is_first() && read_marks(nth) != 0u)));
    }
}
