// The second move. A workgroup gathers a bucket's runs from all the tiles, sorts them, and writes them in one piece.

#import sample/each_bucket
#import sample/overflow
#import sample/top
#import workgroup/by_keys

// The density of keys hardly changes within a bucket, but for that of low words.
const MAY_BE_SMOOTH = WIDE;
const EXCHANGE_WORDS = max(LOCAL_SORT_WORDS, RUNS_WORDS);
// The values are the items' first positions, and break their ties. Otherwise the slots do.
const SORTS_VALUES = SLOT_WORDS == 0u;

const SLICES = 1u;

// The items of earlier buckets.
var<workgroup> bucket_start: atomic<u32>;

fn take_bucket(range: TiledRange, bucket: u32, slice: u32) {
    if thread == 0u {
        atomicStore(&bucket_start, 0u);
    }
    next_phase();
    let by_subgroup = subgroups_line_up();
    var sorted = 0u;
    for (var tile = 0u; tile < tiles_in(range);) {
        let runs = runs_in(range, bucket, tile, tiles_in(range));
        if tile == 0u {
            atomicAdd(&bucket_start, own_starts(range, bucket, runs));
        }
        var room = 0u;
        if keeps_top() {
            workgroupBarrier();
            room = room_from(atomicLoad(&bucket_start));
            if room == 0u {
                break;
            }
        }
        var addresses: Words;
        let chunk = gather_runs(runs, &addresses, by_subgroup);
        let start = place_of(range, atomicLoad(&bucket_start));
        let lengths = sort_chunk(addresses, chunk.length, start, sorted, room, by_subgroup);
        merge_chunk(start, lengths.x, lengths.y);
        sorted = lengths.x + lengths.y;
        tile += chunk.runs;
    }
}

// The runs' starts in their tiles add up to the bucket's. The first chunk has nearly always read them all.
fn own_starts(range: TiledRange, bucket: u32, runs: Runs) -> u32 {
    var sum = 0u;
    #unroll
    for (var nth = 0u; nth < RUNS_EACH; nth++) {
        let tile = thread * RUNS_EACH + nth;
        sum += select(0u, runs[nth].start - range.start - tile * TILE, tile < tiles_in(range));
    }
    for (var tile = THREADS * RUNS_EACH + thread; tile < tiles_in(range); tile += THREADS) {
        sum += run_in_tile(range, tile, bucket).x;
    }
    return sum;
}

// Stores it after the `sorted` items from `start`. Returns how many of those stay, and how many join them: all, but for a top-k.
fn sort_chunk(addresses: Words, length: u32, start: u32, sorted: u32, room: u32, by_subgroup: bool) -> vec2u {
    var leads = load_leads(addresses, length);
    var values = leads.seconds;
    if WIDE && SORTS_VALUES {
        values = load_thirds(addresses, length);
    }
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let key = select(bits_that_count(leads.firsts[k], leads.seconds[k]), vec2(leads.firsts[k], leads.seconds[k]), REVERSIBLE);
        items[k][WORDS - 1u] = values[k];
        items[k][KEY_WORDS - 1u] = key.y;
        items[k][0] = key.x;
    }
    sort_by_keys(&items, length, by_subgroup, false);
    var lengths = vec2(sorted, length);
    if keeps_top() {
        lengths.y = winners(&items, length, start, sorted, room);
        lengths.x = min(sorted, room - lengths.y);
    }

    // What only follows the sort is read after it, and has taken no registers until here.
    let lasts = column(&items, WORDS - 1u);
    if WIDE && HAS_VALUES && !SORTS_VALUES {
        values = load_thirds(addresses, length);
    }
#if REVERSIBLE
    leads = from_scratch(Leads(column(&items, 0u), column(&items, KEY_WORDS - 1u)));
#else
    if WIDE {
        leads = load_leads(addresses, length);
        leads.seconds = pulled(leads.seconds, lasts, length);
    }
    leads.firsts = pulled(leads.firsts, lasts, length);
#endif
    if WIDE {
        store_leads(leads, lengths.y, start + lengths.x);
    }
    if SORTS_VALUES {
        values = lasts;
    } else if HAS_VALUES {
        values = pulled(values, lasts, length);
    }
    if !WIDE {
        store_leads(Leads(leads.firsts, values), lengths.y, start + lengths.x);
    } else if HAS_VALUES {
        store_thirds(values, lengths.y, start + lengths.x);
    }
    return lengths;
}
