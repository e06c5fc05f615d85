// The first move. Puts each tile in order of bucket, and writes it where it lay. So it needs no histogram, and no
// workgroup waits for another.

#import sample/search
#import sample/sink
#import sample/table

#flag MANY_TILES // there may be more tiles than workgroups
#flag MAKES_INDICES
#flag STABLE // a bucket's items keep their order

// Each thread keeps the books for whole rows of the table.
const BUCKETS_EACH = (BUCKETS / 2u + THREADS - 1u) / THREADS * 2u;
const PARTITION_WORDS = max(SLOTS, COUNTS + BUCKETS + 1u + SCAN_CELLS);

#if STABLE
#import workgroup/local_sort

const EXCHANGE_WORDS = max(PARTITION_WORDS, LOCAL_SORT_WORDS);
#else
const EXCHANGE_WORDS = PARTITION_WORDS;
#endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_slots(index);
#if MANY_TILES
    for (var tile = workgroup.x; tile < tile_count(); tile += grid.x) {
        partition_tile(tile);
        next_phase();
    }
#else
    if workgroup.x < tile_count() {
        partition_tile(workgroup.x);
    }
#endif
}

fn partition_tile(tile: u32) {
    let number = range_of_tile(tile);
    let range = uniform_range_at(number, thread);
    if tile - range.first_tile >= tiles_in(range) {
        return;
    }
    let first = (tile - range.first_tile) * TILE;
    let length = min(range.length - first, TILE);
    let start = range.start + first;
    let loaded = load_leads(numbered(start, length), SLOTS);
    for (var bucket = thread; bucket <= BUCKETS; bucket += THREADS) {
        set_exchange(COUNTS + bucket, 0u);
    }
    let by_subgroup = subgroups_line_up();

    let used = bucket_count(range.length);
    let tree = plant_tree(number, used, first);
    var leads = to_ordinals(loaded);
    let turns = count_buckets(find_buckets(tree, leads), length);
    scan_buckets(tile, length, used, by_subgroup);
    let ways = find_ways(turns, length, by_subgroup);

    if !REVERSIBLE {
        leads = load_leads(numbered(start, length), length);
    }
    var values = leads.seconds;
    if MAKES_INDICES {
        values = numbered(first, SLOTS);
    } else if WIDE && HAS_VALUES {
        values = load_thirds(numbered(start, length), length);
    }
    leads.firsts = moved(leads.firsts, ways, length);
    if WIDE {
        store_leads(Leads(leads.firsts, moved(leads.seconds, ways, length)), length, start);
    }
    if HAS_VALUES {
        values = moved(values, ways, length);
    }
    if !WIDE {
        store_leads(Leads(leads.firsts, values), length, start);
    } else if HAS_VALUES {
        store_thirds(values, length, start);
    }
}

// Returns each bucket with the item's turn in it above, from bit 16. Empty slots join a bucket after the last.
fn count_buckets(buckets: Words, length: u32) -> Words {
    var turns = buckets;
    if length < TILE {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            turns[k] = select(BUCKETS, turns[k], is_filled(k, length));
        }
    }
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            turns[k] |= atomicAdd(&exchange[COUNTS + turns[k]], one_a_lane() << 16u) & 0xffff0000u;
        }
    }
    return turns;
}

// Turns the counts into starts, here and in the table. Begins and ends with a barrier.
fn scan_buckets(tile: u32, length: u32, used: u32, by_subgroup: bool) {
    next_phase();
    let own = thread * BUCKETS_EACH;
    var starts: array<u32, BUCKETS_EACH>;
    var sum = 0u;
    #unroll
    for (var nth = 0u; nth < BUCKETS_EACH; nth++) {
        starts[nth] = sum;
        if own + nth < BUCKETS {
            sum += get_exchange(COUNTS + own + nth) >> 16u;
        }
    }
    let before = workgroup_scan(sum, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < BUCKETS_EACH; nth++) {
        if own + nth < BUCKETS {
            set_exchange(COUNTS + own + nth, before + starts[nth]);
            if nth % 2u == 1u && own + nth <= used + 1u {
                write_table(table_cell(tile, own + nth), before * 0x10001u + starts[nth / 2u * 2u] + (starts[nth] << 16u));
            }
        }
    }
    if thread == 0u {
        set_exchange(COUNTS + BUCKETS, length);
        if used == BUCKETS {
            write_table(table_cell(tile, BUCKETS), length);
        }
    }
    next_phase();
}

#if STABLE
// Sorts by the bucket and then the slot, and returns each slot's origin. A bucket's items are spread over its run by their slots.
fn find_ways(turns: Words, length: u32, by_subgroup: bool) -> Words {
    var items: Items;
    var spots: Words;
    let step = (1u << FRACTION) / length;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let bucket = turns[k] & 0xffffu;
        let start = get_exchange(COUNTS + bucket);
        items[k][0] = (bucket << 16u) | slot_of(k);
        spots[k] = (start << FRACTION) + slot_of(k) * step * (get_exchange(COUNTS + bucket + 1u) - start);
    }
    next_phase();
    sort_from_spots(&items, &spots, length, by_subgroup);
    var origins: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        origins[k] = items[k][0] & 0x3fffu;
    }
    return origins;
}

fn moved(words: Words, origins: Words, length: u32) -> Words {
    return pulled(words, origins, length);
}
#else
// Returns each item's place.
fn find_ways(turns: Words, length: u32, by_subgroup: bool) -> Words {
    var places: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        places[k] = get_exchange(COUNTS + (turns[k] & 0xffffu)) + (turns[k] >> 16u);
    }
    return places;
}

fn moved(words: Words, places: Words, length: u32) -> Words {
    return pushed(words, places, length);
}
#endif
