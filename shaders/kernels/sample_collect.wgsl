// Ends the first of two levels. A workgroup copies a bucket's runs into one piece, and lists that as a range for the second.

#import sample/each_bucket
#import sample/sink

#array next_ranges, next_tile_ranges

const EXCHANGE_WORDS = max(SLOTS, RUNS_WORDS);

fn take_bucket(line: u32, range: TiledRange, bucket: u32) {
    let by_subgroup = subgroups_line_up();
    let tiles = select(0u, tiles_in(range), bucket < bucket_count(range.length));
    var copied = 0u;
    for (var tile = 0u; tile < tiles;) {
        let chunk = copy_chunk(range, bucket, tile, copied, by_subgroup);
        copied += chunk.length;
        tile += chunk.runs;
    }
    workgroupBarrier();
    list_range(line, range, bucket, copied);
}

fn copy_chunk(range: TiledRange, bucket: u32, first_tile: u32, copied: u32, by_subgroup: bool) -> Chunk {
    var addresses: Words;
    let chunk = gather_bucket(range, bucket, first_tile, &addresses, by_subgroup);
    let leads = load_leads(addresses, chunk.length);
    let values = load_thirds(addresses, select(0u, chunk.length, WIDE && HAS_VALUES));
    let sink = range.start + start_of_bucket() + copied;
    store_leads(from_scratch(leads), chunk.length, sink);
    if WIDE && HAS_VALUES {
        store_thirds(values, chunk.length, sink);
    }
    return chunk;
}

// A range's tiles are numbered from its start, and one more for each earlier range. So no two share a number.
fn list_range(line: u32, range: TiledRange, bucket: u32, length: u32) {
    let number = line * listed_ranges_a_line() + bucket;
    let first_tile = line * listed_tiles_a_line() + start_of_bucket() / TILE + bucket;
    if thread == 0u {
        write_next_ranges(3u * number, range.start + start_of_bucket());
        write_next_ranges(3u * number + 1u, length);
        write_next_ranges(3u * number + 2u, first_tile);
    }
    for (var nth = thread; nth < div_ceil(length, TILE); nth += THREADS) {
        write_next_tile_ranges(first_tile + nth, number);
    }
}
