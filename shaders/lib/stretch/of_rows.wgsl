// Stretches of as many rows as fit. The rows lie end to end, and are equally long.

#import lines
#import math
#import stretch/spans
#import workgroup/slots

const STRETCH_WORDS = 0u;

fn stretch_count() -> u32 {
    return div_ceil(line_count(), SLOTS / count);
}

fn stretch_at(number: u32) -> Range {
    let first = number * (SLOTS / count);
    return Range(first * count, min(line_count() - first, SLOTS / count) * count);
}

fn mark_spans(number: u32) {}

fn span_at(slot: u32) -> u32 {
    return span_word(slot - slot % count, count);
}
