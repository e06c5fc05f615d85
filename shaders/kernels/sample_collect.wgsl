// Ends the first of two levels. It copies each bucket's runs into one piece, and lists that as a range for the second.
// Buckets are few and uneven, so a workgroup takes only the runs in one slice of the tiles.

#import sample/each_bucket
#import sample/listing
#import sample/sink

#const SLICES

const EXCHANGE_WORDS = max(SLOTS, RUNS_WORDS);

// Where in its range the bucket starts, where it ends, and where the slice starts.
var<workgroup> places: array<atomic<u32>, 3u>;

fn take_bucket(range: TiledRange, bucket: u32, slice: u32) {
    let tiles = tiles_in(range);
    let each = div_ceil(tiles, SLICES);
    let end = min((slice + 1u) * each, tiles);
    find_places(range, bucket, tiles, slice * each);
    let bounds = range.start + vec2(atomicLoad(&places[0]), atomicLoad(&places[1]));
    if slice == 0u && thread == 0u && bounds.x < bounds.y {
        list_range(Range(bounds.x, bounds.y - bounds.x), 0u);
    }
    let by_subgroup = subgroups_line_up();
    var sink = range.start + atomicLoad(&places[2]);
    for (var tile = slice * each; tile < end;) {
        var addresses: Words;
        let chunk = gather_runs(runs_in(range, bucket, tile, end), &addresses, by_subgroup);
        copy(addresses, chunk.length, sink);
        sink += chunk.length;
        tile += chunk.runs;
    }
}

// The bounds of the bucket's runs add up to its own.
fn find_places(range: TiledRange, bucket: u32, tiles: u32, first_tile: u32) {
    if thread < 3u {
        atomicStore(&places[thread], 0u);
    }
    var sums = vec3(0u);
    for (var first = thread; first < tiles; first += THREADS * ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let tile = first + k * THREADS;
            let bounds = run_in_tile(range, min(tile, tiles - 1u), bucket) * u32(tile < tiles);
            sums += vec3(bounds, select(bounds.x, bounds.y, tile < first_tile));
        }
    }
    next_phase();
    atomicAdd(&places[0], sums.x);
    atomicAdd(&places[1], sums.y);
    atomicAdd(&places[2], sums.z);
    next_phase();
}

fn copy(addresses: Words, length: u32, sink: u32) {
    let leads = load_leads(addresses, length);
    let values = load_thirds(addresses, select(0u, length, WIDE && HAS_VALUES));
    store_leads(from_scratch(leads), length, sink);
    if WIDE && HAS_VALUES {
        store_thirds(values, length, sink);
    }
}
