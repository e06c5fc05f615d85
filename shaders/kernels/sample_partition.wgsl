// The first move. Puts each tile in order of bucket, and writes it where it lay. So it needs no histogram, and no
// workgroup waits for another.

#import sample/sink
#import sample/table
#import workgroup/entry
#import workgroup/local_sort

// Each defines COUNTS, `plant_tree` and `find_buckets`.
#if LONG_KEY
#import sample/long_search
#else
#import sample/search
#endif

#flag MAKES_INDICES
#param lead // how many items ahead the next wave of workgroups starts
#flag STABLE // a bucket's items keep their order
#writes table

// Each thread keeps the books for whole rows of the table.
const ROWS_EACH = (BUCKETS / 2u + THREADS - 1u) / THREADS;
const BUCKETS_EACH = 2u * ROWS_EACH;
// A team of neighbouring warps shares a row of counts, which ends with a bucket for empty slots.
const COUNTS_ROW = BUCKETS + 1u;
#if STABLE
const TEAMS = min(max((max(SLOTS, COUNTS + SCAN_CELLS) - COUNTS - SCAN_CELLS) / COUNTS_ROW, 1u), min(WARPS, 8u));
#else
const TEAMS = 1u;
#endif
const TEAM_WARPS = (WARPS + TEAMS - 1u) / TEAMS;
const MAY_BE_SMOOTH = false;
const EXCHANGE_WORDS = max(LOCAL_SORT_WORDS, COUNTS + TEAMS * COUNTS_ROW + SCAN_CELLS);

fn work_count() -> u32 {
    return part_count(TILE_PARTS);
}

fn take_work(number: u32) {
    join_slots(number);
    let part = part_at(TILE_PARTS, number, thread);
    let range = part.range;
    if part.nth >= tiles_in(range) {
        return;
    }
    let first = part.nth * TILE;
    let length = min(range.length - first, TILE);
    let start = range.start + first;
    // The items are on their way while the tree is planted.
    let loaded = load_leads(numbered(start, length), SLOTS);
    clear_counts();
    let by_subgroup = subgroups_line_up();
    let tree = plant_tree(range.number, range.buckets, first);

    var leads = to_ordinals(loaded);
    let touched = touch_tile(start + params.lead, range.start + range.length - 1u);
    let turns = count_buckets(find_buckets(tree, leads, start, length), length);
    scan_buckets(range, part.nth | (touched & params.zero), length, by_subgroup);
    var ways = find_places(turns);
#if STABLE
    ways = tag_origins(turns, ways, length);
    if are_out_of_order(ways, length) {
        ways = sorted(ways, length, by_subgroup);
        // So that they take no registers meanwhile.
        leads = to_ordinals(load_leads(numbered(start, length), length));
    }
    ways = without_buckets(ways);
#endif
    if !REVERSIBLE {
        leads = load_leads(numbered(start, length), length);
    }
    move_tile(leads, ways, Range(start, length), first);
}

// Tiles take equally long, so all workgroups would wait for memory at the same time, and then all leave it idle. This starts
// a later tile on its way into the cache. WGSL has no prefetch, so the caller must seem to use the word.
fn touch_tile(start: u32, last: u32) -> u32 {
    var touched = 0u;
    #unroll
    for (var nth = 0u; nth < KEY_WORDS; nth++) {
        let at = start + (nth * THREADS + thread) * ITEMS / KEY_WORDS;
        if at <= last {
            touched |= leads_at(at).x;
        }
    }
    return touched;
}

const COUNTS_EACH = (TEAMS * COUNTS_ROW + THREADS - 1u) / THREADS;

fn clear_counts() {
    #unroll
    for (var nth = 0u; nth < COUNTS_EACH; nth++) {
        set_exchange(COUNTS + nth * THREADS + thread, 0u);
    }
}

fn count_cell(team: u32, bucket: u32) -> u32 {
    return COUNTS + team * COUNTS_ROW + bucket;
}

fn own_team() -> u32 {
    return select(0u, warp / TEAM_WARPS, STABLE);
}

// Returns each bucket with the item's turn among its team's above, from bit 16.
//
// If a team's warps go one by one, a GPU that serves its lanes in order ranks the items stably. Nothing promises that it
// does, so the order is checked afterwards.
fn count_buckets(buckets: Words, length: u32) -> Words {
    var turns = buckets;
    if length < TILE {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            turns[k] = select(BUCKETS, turns[k], is_filled(k, length));
        }
    }
#if STABLE
    #unroll
    for (var nth = 0u; nth < TEAM_WARPS; nth++) {
        if warp % TEAM_WARPS == nth && is_busy(length) {
            take_turns(&turns);
        }
        workgroupBarrier();
    }
#else
    if is_busy(length) {
        take_turns(&turns);
    }
#endif
    return turns;
}

fn take_turns(buckets: ptr<function, Words>) {
    var turns: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        turns[k] = atomicAdd(&exchange[count_cell(own_team(), (*buckets)[k])], one_a_lane() << 16u);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*buckets)[k] |= turns[k] & 0xffff0000u;
    }
}

// Turns the counts into starts, here and in the table. Begins and ends with a barrier.
fn scan_buckets(range: TiledRange, tile: u32, length: u32, by_subgroup: bool) {
    next_phase();
    let used = range.buckets;
    let own = thread * BUCKETS_EACH;
    var sum = 0u;
    if own < used {
        #unroll
        for (var nth = 0u; nth < BUCKETS_EACH; nth++) {
            #unroll
            for (var team = 0u; team < TEAMS; team++) {
                sum += select(0u, get_exchange(count_cell(team, own + nth)) >> 16u, own + nth < BUCKETS);
            }
        }
    }
    var start = workgroup_scan(sum, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < ROWS_EACH; nth++) {
        let bucket = own + 2u * nth;
        if bucket < used {
            let second_start = place_runs(bucket, start);
            write_table(table_cell(range, tile, bucket), start | (second_start << 16u));
            start = place_runs(bucket + 1u, second_start);
        }
    }
    if thread < TEAMS {
        set_exchange(count_cell(thread, BUCKETS), length);
    }
    if thread == 0u && used % 2u == 0u {
        write_table(table_cell(range, tile, used), length);
    }
    next_phase();
}

// Returns where the next bucket starts.
fn place_runs(bucket: u32, start: u32) -> u32 {
    var end = start;
    var counts: array<u32, TEAMS>;
    #unroll
    for (var team = 0u; team < TEAMS; team++) {
        counts[team] = get_exchange(count_cell(team, bucket)) >> 16u;
    }
    #unroll
    for (var team = 0u; team < TEAMS; team++) {
        set_exchange(count_cell(team, bucket), end);
        end += counts[team];
    }
    return end;
}

fn find_places(turns: Words) -> Words {
    var places: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        places[k] = get_exchange(count_cell(own_team(), turns[k] & 0xffffu)) + (turns[k] >> 16u);
    }
    return places;
}

#if STABLE
// Gives each slot the slot that its item comes from, below that item's bucket. These rise if the order is stable.
fn tag_origins(turns: Words, places: Words, length: u32) -> Words {
    var tagged: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        tagged[k] = ((turns[k] & 0xffffu) << SLOT_BITS) + slot_of(k);
    }
    return pushed(tagged, places, length);
}

// They are still in `exchange`.
fn are_out_of_order(origins: Words, length: u32) -> bool {
    var falls = false;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        falls |= (origins[k] > get_exchange(slot_of(k) + 1u)) & is_filled(k, length - 1u);
    }
    return greatest_of(u32(falls)) != 0u;
}

fn sorted(origins: Words, length: u32, by_subgroup: bool) -> Words {
    var items: Items;
    set_column(&items, 0u, origins);
    sort_locally(&items, length, by_subgroup);
    return column(&items, 0u);
}

fn without_buckets(tagged: Words) -> Words {
    var origins: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        origins[k] = min(tagged[k] & low_mask(SLOT_BITS), EXCHANGE_WORDS - 1u);
    }
    return origins;
}

fn moved(words: Words, origins: Words, length: u32) -> Words {
    return pulled(words, origins, length);
}
#else
fn moved(words: Words, places: Words, length: u32) -> Words {
    return pushed(words, places, length);
}
#endif

fn move_tile(leads: Leads, ways: Words, tile: Range, first_index: u32) {
    var values = leads.seconds;
    if MAKES_INDICES {
        values = numbered(first_index, SLOTS);
    } else if WIDE && HAS_VALUES {
        values = load_thirds(numbered(tile.start, tile.length), tile.length);
    }
    let firsts = moved(leads.firsts, ways, tile.length);
    if WIDE {
        store_leads(Leads(firsts, moved(leads.seconds, ways, tile.length)), tile.length, tile.start);
    }
    if HAS_VALUES {
        values = moved(values, ways, tile.length);
    }
    if !WIDE {
        store_leads(Leads(firsts, values), tile.length, tile.start);
    } else if HAS_VALUES {
        store_thirds(values, tile.length, tile.start);
    }
}
