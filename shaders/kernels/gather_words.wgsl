// Fills the long lines of `sink`, a word an item.

#import tiles

#array sink
#array source? // without it, each item's position in its line
#array order? // the position that each item comes from
#writes sink

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let tile = tile_at(number);
        for (var i = thread; i < range_of(tile).length; i += THREADS) {
            let position = tile.nth * TILE + i;
            var word = position;
#if order
            word = read_order(address_in(tile.line, position));
#endif
#if source
            word = read_source(address_in(tile.line, word));
#endif
            write_sink(address_in(tile.line, position), word);
        }
    }
}
