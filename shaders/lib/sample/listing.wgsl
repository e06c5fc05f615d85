// Adds ranges to the list of a later level, in any order. That changes where their tables lie, and no result.

#import lines
#import math
#import sample/list

#param next_tile, next_mean_bucket, next_most_buckets, next_oversampling, next_piece
#param next_sole_bucket // a range of up to this length needs no splitter
#param next_rows
#array next_list
#array next_totals // the parts of each kind so far, and then the words of the table
#atomic next_totals
#writes next_list

fn list_range(range: Range, line_number: u32) {
    let tiles = div_ceil(range.length, params.next_tile);
    let is_cut = range.length > params.next_sole_bucket;
    let buckets = select(1u, min(div_ceil(range.length, params.next_mean_bucket), params.next_most_buckets), is_cut);
    let pieces = select(0u, div_ceil(buckets * params.next_oversampling, params.next_piece), buckets > 1u);
    let sizes = vec3(tiles, buckets, pieces);
    let firsts = vec3(add_next_totals(TILE_PARTS, tiles), add_next_totals(BUCKET_PARTS, buckets), add_next_totals(PIECE_PARTS, pieces));
    let table = add_next_totals(3u, tiles * (buckets / 2u + 1u));
    // Only segments that overlap can exceed the list, and then nothing reads it.
    if any(firsts + sizes > vec3(params.next_rows)) {
        return;
    }
    let row = firsts.y * LIST_ROW;
    write_next_list(row + RANGE_START, range.start);
    write_next_list(row + RANGE_LENGTH, range.length);
    write_next_list(row + RANGE_BUCKETS, buckets);
    write_next_list(row + RANGE_TABLE, table);
    write_next_list(row + RANGE_LINE, line_number);
    name_owner(TILE_PARTS, Range(firsts.x, tiles), firsts.y);
    name_owner(BUCKET_PARTS, Range(firsts.y, buckets), firsts.y);
    name_owner(PIECE_PARTS, Range(firsts.z, pieces), firsts.y);
}

fn name_owner(kind: u32, parts: Range, owner: u32) {
    write_next_list(owner * LIST_ROW + FIRST_PARTS + kind, parts.start);
    let end = parts.start + parts.length;
    for (var part = parts.start; part < end;) {
        let owns_block = (part % OWNED_BLOCK == 0u) & (part + OWNED_BLOCK <= end);
        write_next_list(part * LIST_ROW + OWNERS + kind, owner | select(0u, OWNS_BLOCK, owns_block));
        part += select(1u, OWNED_BLOCK, owns_block);
    }
}
