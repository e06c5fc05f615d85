// The stretches that `kernels/segments_survey.wgsl` has listed.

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
    let span = span_word(slots.x, slots.y - slots.x) | select(0u, IS_GAP, is_gap);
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
