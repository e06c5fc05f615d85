// Chooses a line's splitters, and empties its buckets. A workgroup sorts a random sample, and takes every so many of the
// draws around the place at which the wanted item is expected, as Floyd and Rivest do.

#import nth/buckets
#import random
#import select/item
#import workgroup/entry
#import workgroup/local_sort

#param spacing // the draws from one splitter to the next
#writes sizes, splitters

const MAY_BE_SMOOTH = true;
const EXCHANGE_WORDS = LOCAL_SORT_WORDS;

fn work_count() -> u32 {
    return queued_count();
}

// Each slot draws from a stretch of its own, so no item is drawn twice.
fn stretch_start(slot: u32, length: u32) -> u32 {
    return length / SLOTS * slot + length % SLOTS * slot / SLOTS;
}

fn take_work(work: u32) {
    join_slots(work);
    let line = line_at(queued_line(work));
    let table = long_line(queued_line(work)).table;
    let length = max(line.length, SLOTS);
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let start = stretch_start(slot_of(k), length);
        items[k] = item_at(line, start + high_word(scrambled(line.start + start), stretch_start(slot_of(k) + 1u, length) - start, 0u));
    }
    sort_locally(&items, SLOTS, subgroups_line_up());

    let span = (params.buckets - 1u) * params.spacing;
    let expected = u32(f32(place_in(line.length)) / f32(length) * f32(SLOTS));
    let first = min(max(expected, span / 2u) - span / 2u, SLOTS - 1u - span);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let bucket = (slot_of(k) - first) / params.spacing;
        if bucket < params.buckets && slot_of(k) == first + bucket * params.spacing {
            // At either end of the sample, the buckets reach to that of the line.
            var item = either(either(items[k], Item(), slot_of(k) == 0u), no_item(), slot_of(k) == SLOTS - 1u);
            write_sizes(size_cell(table, bucket), 0u);
            #unroll
            for (var word = 0u; word < WORDS; word++) {
                write_splitters(splitter_cell(table, bucket, word), item[word]);
            }
        }
    }
}
