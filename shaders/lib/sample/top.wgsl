// A top-k's outputs end within some bucket. That one has room for only its first items, and later buckets have none.

#import kept
#import sample/overflow
#import sample/ranges
#import workgroup/item

// How many places there are from this rank on, in a form that may guard a barrier.
fn room_from(rank: u32) -> u32 {
    return from_first_thread(vec3(params.top - min(rank, params.top)), thread).x;
}

// Where the item of this rank in the range goes.
fn place_of(range: TiledRange, rank: u32) -> u32 {
    if !keeps_top() {
        return range.start + rank;
    }
#if LISTED
    return kept_address(read_range_list(range.number * LIST_ROW + RANGE_LINE), rank);
#else
    return kept_address(range.number, rank);
#endif
}

// How many items of a sorted chunk win a place. The earlier chunks have left `sorted` items from `start`. The chunk's first
// item competes with the room's last, its second with the last but one, and so on.
fn winners(items: ptr<function, Items>, length: u32, start: u32, sorted: u32, room: u32) -> u32 {
    var won = min(length, room - sorted);
#if !LONG_KEY
    if sorted > 0u && won < length {
        storageBarrier();
        var own = won;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let key = vec2((*items)[k][0], select(0u, (*items)[k][KEY_WORDS - 1u], WIDE));
            let competes = won <= slot_of(k) && slot_of(k) < min(length, room);
            if competes && !precedes_in_output(start + room - 1u - slot_of(k), key, true) {
                own = slot_of(k) + 1u;
            }
        }
        storageBarrier();
        won = greatest_of(own);
    }
#endif
    return won;
}
