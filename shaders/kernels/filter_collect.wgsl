// Lists in `order` the addresses of each row's marked items, in their first order. Its first other items fill the list up,
// so that the sort of the survivors knows their number ahead.

#import filter/layout
#import tiles
#import workgroup/scan

#param room
#array order
#writes order

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let row = number / div_ceil(count, TILE);
        let tile = tile_at(number);
        let first = tile.nth * TILE + thread * 32u;
        var listed = read_marks(bits_cell(number, thread));
        let fillers = read_marks(heading_cell(row, FILLERS));
        let marked = read_marks(marked_before_cell(number)) + workgroup_scan(countOneBits(listed), by_subgroup).before;
        let filled = min(first - marked, fillers);
        for (var left = fillers - filled; left > 0u && listed != 0xffffffffu; left--) {
            listed |= listed + 1u;
        }
        for (var place = row * params.room + marked + filled; listed != 0u; place++) {
            write_order(place, tile.line.start + first + firstTrailingBit(listed));
            listed &= listed - 1u;
        }
        workgroupBarrier();
    }
}
