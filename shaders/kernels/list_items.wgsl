// Lists the address of every item in `order`, which has the shape of the lines with no gaps.

#import each_item

#param length // of a line in `order`
#array order
#writes order

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    let slab_items = count * params.inner;
    for (var nth = id.x; nth < item_count(); nth += grid.x * THREADS) {
        write_order(nth / slab_items * params.length * params.inner + nth % slab_items, address_of_item(nth));
    }
}
