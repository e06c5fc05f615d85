// Where each bucket starts in each partitioned tile. A row holds two buckets, in 16 bits each, so that a bucket's workgroup
// reads neighbouring words. The bucket after the last starts at the tile's end.

#import sample/ranges

#param table_pitch // lines share the rows, and a listed range has its own
#array table

fn table_cell(range: TiledRange, tile: u32, bucket: u32) -> u32 {
    return range.table + bucket / 2u * select(params.table_pitch, tiles_in(range), LISTED) + tile;
}

// Where a bucket's run starts and ends.
fn run_in_tile(range: TiledRange, tile: u32, bucket: u32) -> vec2u {
    let words = vec2(read_table(table_cell(range, tile, bucket)), read_table(table_cell(range, tile, bucket + 1u)));
    return (words >> (vec2(bucket, bucket + 1u) % 2u * 16u)) & vec2(0xffffu);
}
