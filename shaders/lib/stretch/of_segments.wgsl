// The stretches that `kernels/segments_survey.wgsl` has listed.

#import kept
#import segments/faults
#import segments/offsets
#import stretch/spans
#import workgroup/slots

// Of each: its start and length, its first cell among the offsets, and its number of spans. Each span lies between two
// neighbouring offsets.
#array stretches
#uniform listed_stretches: u32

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

// Barriers must follow.
fn mark_spans(number: u32) {
    mark_each_span(number, false);
}

// Where a top-k's outputs have the item of each slot, if they have it.
fn kept_places(number: u32, length: u32) -> Words {
    next_phase();
    mark_each_span(number, true);
    next_phase();
    var places: Words;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            places[k] = span_at(slot_of(k)) + slot_of(k);
        }
    }
    return places;
}

// A team of threads takes each span. It marks it with its word, or else with how far its kept items move.
fn mark_each_span(number: u32, for_top: bool) {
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
            let word = span_word(slots.x, slots.y - slots.x) | select(0u, IS_GAP, is_paired() && cell % 2u == 1u);
            mark_span(slots, select(word, kept_address(cell, 0u) - slots.x, for_top), team_bits);
        }
    }
}

// Its word goes to its first slot, and to each further one that starts a word of bits.
fn mark_span(slots: vec2u, span: u32, team_bits: u32) {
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
