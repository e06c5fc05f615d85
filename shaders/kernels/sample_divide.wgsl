// Lists each part's buckets as the next level's parts, with their tiles: see `lib/sample/parts.wgsl`.

#import sample/buckets

#array next_parts, next_tile_parts

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    for (var number = workgroup.x; number < part_count(); number += grid.x) {
        let part = part_at(number);
        find_starts(part, by_subgroup);
        list_parts(part, number * BUCKETS);
        workgroupBarrier();
        list_tiles(number * BUCKETS);
        workgroupBarrier();
    }
}

fn list_parts(part: Part, first_number: u32) {
    let parts_a_line = BUCKETS << params.part_bits;
    for (var bucket = thread; bucket <= BUCKETS; bucket += THREADS) {
        let number = first_number + bucket;
        var items_before = part.items_before + get_starts(bucket) - part.range.start;
        // So the last bucket of a short row owns all the numbers up to the next row's.
        if number % parts_a_line == 0u {
            items_before = number / parts_a_line * count;
        }
        set_firsts(bucket, first_tile_of(number, items_before));
        if bucket < BUCKETS {
            write_next_parts(3u * number, get_starts(bucket));
            write_next_parts(3u * number + 1u, get_starts(bucket + 1u) - get_starts(bucket));
            write_next_parts(3u * number + 2u, items_before);
        }
    }
}

fn list_tiles(first_number: u32) {
    for (var tile = get_firsts(0u) + thread; tile < get_firsts(BUCKETS); tile += THREADS) {
        let bucket = bucket_of_piece(tile);
        write_next_tile_parts(4u * tile, get_starts(bucket));
        write_next_tile_parts(4u * tile + 1u, get_starts(bucket + 1u) - get_starts(bucket));
        write_next_tile_parts(4u * tile + 2u, tile - get_firsts(bucket));
        write_next_tile_parts(4u * tile + 3u, first_number + bucket);
    }
}
