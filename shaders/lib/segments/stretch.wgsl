// Sorts a stretch: neighbouring whole segments that share one workgroup.
//
// Each item gets its segment's start in front of its key, so one local sort orders them all. That takes no further word, since
// the start and the slot fit one together. A segment's items are spread over its own bins from the first.

#import segments/faults
#import segments/offsets
#import workgroup/local_sort

// Of each: its start and length, its first cell among the offsets, and its number of spans. A span lies between two
// neighbouring offsets. It is a segment, or the gap after one.
#array stretches
#uniform listed_stretches: u32

// A span's word has its first slot from bit FRACTION on, as a spot has. Below are this flag and its length.
const IS_GAP = 1u << (FRACTION - 1u);
const SPAN_START = ~((1u << FRACTION) - 1u);

// `exchange` has a word for each slot, and then a bit for each at which a span starts.
const HEADS = SLOTS;
const HEAD_WORDS = (SLOTS + 31u) / 32u;
const STRETCH_WORDS = HEADS + HEAD_WORDS;

fn stretch_count() -> u32 {
    return select(listed_stretches, 0u, offsets_fell());
}

fn stretch_at(number: u32) -> Range {
    return Range(read_stretches(4u * number), read_stretches(4u * number + 1u));
}

// The items have their keys, and get their slots as `sort_locally` leaves them. Returns each one's first position in its
// segment, with IS_GAP if it has none.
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

// A team of threads takes each span. Barriers must follow.
fn mark_spans(number: u32) {
    let stretch = stretch_at(number);
    let spans = Range(read_stretches(4u * number + 2u), read_stretches(4u * number + 3u));
    for (var word = thread; word < HEAD_WORDS; word += THREADS) {
        set_exchange(HEADS + word, 0u);
    }
    workgroupBarrier();
    // Among so many empty ones, it is quicker to search for the span of each slot.
    let searches = spans.length > 16u * SLOTS;
    let tasks = select(spans.length, stretch.length, searches);
    let team_bits = firstLeadingBit(max(THREADS / tasks, 1u));
    for (var task = thread >> team_bits; task < tasks; task += THREADS) {
        var cell = spans.start + task;
        if searches {
            cell = begin_cell(last_segment_from(stretch.start + task));
            cell += u32(read_offsets(cell + 1u) <= stretch.start + task);
        }
        let slots = min(vec2(read_offsets(cell), read_offsets(cell + 1u)), vec2(count)) - stretch.start;
        if slots.x < slots.y && (!searches || slots.x == task) {
            mark_span(slots, is_paired() && cell % 2u == 1u, team_bits);
        }
    }
}

// Its word goes to its first slot, and to each further one that starts a word of bits.
fn mark_span(slots: vec2u, is_gap: bool, team_bits: u32) {
    let span = (slots.x << FRACTION) | select(0u, IS_GAP, is_gap) | (slots.y - slots.x);
    let member = thread & low_mask(team_bits);
    if member == 0u {
        atomicOr(&exchange[HEADS + slots.x / 32u], 1u << (slots.x % 32u));
        set_exchange(slots.x, span);
    }
    for (var slot = (slots.x | 31u) + 1u + 32u * member; slot < slots.y; slot += 32u << team_bits) {
        set_exchange(slot, span);
    }
}

fn span_at(slot: u32) -> u32 {
    let heads = get_exchange(HEADS + slot / 32u) & (0xffffffffu >> (31u - slot % 32u));
    return get_exchange(slot / 32u * 32u + firstLeadingBit(heads | 1u));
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
