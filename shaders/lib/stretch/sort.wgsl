// Sorts a stretch: neighbouring whole lines that share one workgroup.
//
// Each item gets its line's start in front of its key, so one local sort orders them all. That takes no further word, since
// the start and the slot fit one together. A line's items are spread over its own bins from the first.

#import lines
#import stretch/spans
#import workgroup/local_sort
#if SEGMENTS
#import stretch/of_segments
#else
#import stretch/of_rows
#endif

// The items have their keys, and get their slots as `sort_locally` leaves them. Returns each one's first position in its
// line, with IS_GAP if it has none.
fn sort_stretch(items: ptr<function, Items>, number: u32, length: u32, by_subgroup: bool) -> Words {
    mark_spans(number);
    set_column(items, SLOT, numbered(0u, length));
    var spots = first_spots(items, length, 1u << (SLOT_BITS - 1u));
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let span = span_at(tile_position(k));
            spots[k] = (span & SPAN_START) + (spots[k] >> (SLOT_BITS - 1u)) * (span & low_mask(SLOT_BITS));
            (*items)[k] = with_span((*items)[k], span);
        }
    }
    next_phase();
    sort_from_spots(items, &spots, length, by_subgroup);
    return_to_slots(items, length);
    var positions: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        positions[k] = ((*items)[k][SLOT] & low_mask(FRACTION)) - ((*items)[k][0] >> FRACTION);
        (*items)[k] = without_span((*items)[k]);
    }
    return positions;
}

// The key moves down by the bits of the span's start, into those that the slot leaves free.
fn with_span(item: Item, span: u32) -> Item {
    var joined = item;
    joined[SLOT] = (item[SLOT - 1u] << FRACTION) | (span & IS_GAP) | item[SLOT];
    if SLOT > 1u {
        joined[1] = (item[0] << FRACTION) | (item[1] >> SLOT_BITS);
    }
    joined[0] = (span & SPAN_START) | (item[0] >> SLOT_BITS);
    return joined;
}

fn without_span(joined: Item) -> Item {
    var item = joined;
    #unroll
    for (var nth = 0u; nth < SLOT; nth++) {
        item[nth] = (item[nth] << SLOT_BITS) | (item[nth + 1u] >> FRACTION);
    }
    item[SLOT] &= low_mask(SLOT_BITS);
    return item;
}
