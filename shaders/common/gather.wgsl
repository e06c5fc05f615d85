// Fills the long lines of `sink` from `source`, or with each item's position in its line.
// With PERMUTE, an item comes from the position that `order` names.

#include common/tiles

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let tile = tile_at(number);
        for (var i = thread; i < stretch_of(tile).length; i += THREADS) {
            let position = tile.nth * TILE + i;
            var word = position;
#if PERMUTE
            word = read_order(address_in(tile.line, position));
#endif
#if !POSITIONS
            word = read_source(address_in(tile.line, word));
#endif
            write_sink(address_in(tile.line, position), word);
        }
    }
}
