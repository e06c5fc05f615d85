// Where each bucket starts in each partitioned tile. A row holds two buckets, in 16 bits each, so that a bucket's workgroup
// reads neighbouring words. The bucket after the last starts at the tile's end.

#import sample/buckets

#param table_pitch
#array table

fn table_cell(tile: u32, bucket: u32) -> u32 {
    return bucket / 2u * params.table_pitch + tile;
}

// Where a bucket's run starts and ends.
fn run_in_tile(tile: u32, bucket: u32) -> vec2u {
    let words = vec2(read_table(table_cell(tile, bucket)), read_table(table_cell(tile, bucket + 1u)));
    return (words >> (vec2(bucket, bucket + 1u) % 2u * 16u)) & vec2(0xffffu);
}
