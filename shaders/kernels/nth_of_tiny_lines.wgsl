// A thread finds the wanted item of a line of up to ITEMS items. Longer lines go to queues, by their length.

#import nth/each_line
#import select/item
#import select/outputs

#array queues?
#param queue_room
#param longest_short, longest_whole
#writes queues

// A very long line is among the long ones too.
#export const SHORT_LINES = 0u;
#export const LONG_LINES = 1u;
#export const VERY_LONG_LINES = 2u;

fn take_line(number: u32, line: Line, place: u32) {
    if line.length <= ITEMS {
        store_kept(number, line, 0u, quickselect(line, place));
#if queues
    } else {
        join(select(LONG_LINES, SHORT_LINES, line.length <= params.longest_short), number);
        if line.length > params.longest_whole {
            join(VERY_LONG_LINES, number);
        }
#endif
    }
}

#if queues
fn join(queue: u32, number: u32) {
    write_queues(queue * params.queue_room + add_survey(queue, 1u), number);
}
#endif

// Returns the index. No item moves: each has a bit that says whether it is still a candidate.
fn quickselect(line: Line, place: u32) -> u32 {
    var items: Items;
    var candidates = vec2u();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        items[k] = item_at(line, k);
        candidates |= select(vec2u(), bit_of(k), k < line.length);
    }
    // The first pivot is the wanted item if the line is in order.
    var pivot = place;
    for (var round = 1u; round < line.length; round++) {
        let item = item_at(line, pivot);
        var before = vec2u();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            before |= select(vec2u(), bit_of(k), precedes(items[k], item));
        }
        let rank = countOneBits(before.x) + countOneBits(before.y);
        if rank == place {
            break;
        }
        candidates &= select(before, ~before, rank < place) & ~bit_of(pivot);
        pivot = any_of(candidates, round);
    }
    return pivot;
}

fn bit_of(index: u32) -> vec2u {
    return vec2(u32(index < 32u), u32(index >= 32u)) << vec2(index % 32u);
}

// Each round looks from another bit on, since the first candidate would be the worst pivot in a line that falls.
fn any_of(candidates: vec2u, round: u32) -> u32 {
    let is_high = candidates.x == 0u || (candidates.y != 0u && round % 2u == 0u);
    let bits = select(candidates.x, candidates.y, is_high);
    let later = bits & (0xffffffffu << (round * 13u % 32u));
    return 32u * u32(is_high) + firstTrailingBit(select(bits, later, later != 0u));
}
