// Fills `sink` with items of any size. Sizes and offsets are in units, which are bytes, or bits for a bitmap.
//
// A thread owns whole words of the sink, and puts each together from PARTS parts. So narrow items
// need no atomics, and bytes that are not the sort's keep their values.

#flag INDEXED // `order` holds indices, and not addresses

#if INDEXED
#import indexed
#endif
#import kept
#import main
#import positions

#const UNIT_BITS, PARTS
#switch has_one_part
#switch skips_past_count // in each slab
#param size // of an item
#param source_step, source_offset // an item starts at this offset within every step
#param sink_offset
#param is_nth, least_place // then `order` has one address for each line, if that is longer than the place
#array sink
#array order? // the address that each item comes from
#array source? // without it, the items' indices
#writes sink

const WORD_UNITS = 32u / UNIT_BITS;
const PART_UNITS = WORD_UNITS / PARTS;
const PART_MASK = 0xffffffffu >> (32u - 32u / PARTS);

// Some bits of a word, and which.
struct Patch {
    bits: u32,
    mask: u32,
}

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let units = select(end_of_items(), line_count() * params.top, keeps_top()) * params.size;
    if sorts_anything() && units > 0u {
        fill(units, workgroup, grid, thread);
    }
#if INDEXED
    report_strays(workgroup, thread);
#endif
}

fn fill(units: u32, workgroup: u32, grid: u32, thread: u32) {
    let words = (units_before_sink() + units - 1u) / WORD_UNITS + 1u;
    let visits = select(words, line_count() / params.inner * visits_a_slab(), skips_past_count());
    for (var first = workgroup * THREADS * ITEMS + thread; first < visits; first += grid * THREADS * ITEMS) {
        var patches: array<Patch, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            patches[k] = patch_for(visited_word(first + k * THREADS, words), units);
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            apply(visited_word(first + k * THREADS, words), patches[k]);
        }
    }
}

// In its first word.
fn units_before_sink() -> u32 {
    return params.sink_start % 4u * (8u / UNIT_BITS) + params.sink_offset;
}

fn visits_a_slab() -> u32 {
    return (address(count * params.inner - 1u) + 1u) * params.size / WORD_UNITS + 2u;
}

// Some visits have no word of their own, and get `none`, which is past the end.
fn visited_word(visit: u32, none: u32) -> u32 {
    if !skips_past_count() {
        return visit;
    }
    let slab = visit / visits_a_slab();
    let slab_units = address(params.slab) * params.size;
    let start = units_before_sink() + slab * slab_units;
    let word = start / WORD_UNITS + visit % visits_a_slab();
    // A word that two slabs share is the later one's.
    let slabs = line_count() / params.inner;
    let is_own = slab + 1u == slabs || (slab < slabs && word < (start + slab_units) / WORD_UNITS);
    return select(none, word, is_own);
}

fn patch_for(word: u32, units: u32) -> Patch {
    var whole = Patch(0u, 0u);
    #unroll
    for (var part = 0u; part < PARTS; part++) {
        // A unit before the sink's start wraps round to past its end.
        let unit = word * WORD_UNITS + part * PART_UNITS - units_before_sink();
        let one = part_at(min(unit, units - PART_UNITS));
        let mask = select(0u, one.mask, unit < units);
        whole.bits |= (one.bits & mask) << (part * (32u / PARTS));
        whole.mask |= mask << (part * (32u / PARTS));
    }
    return whole;
}

fn part_at(unit: u32) -> Patch {
    let size = select(params.size, PART_UNITS, has_one_part());
    var item = unit / size;
    var line = Line();
    var wanted: bool;
    if keeps_top() {
        line = line_at(item / (params.top * params.inner) * params.inner + item % params.inner);
        let index = item / params.inner % params.top;
        wanted = index + params.least_place < line.length;
        item = select(address_in(line, index), item, params.is_nth != 0u);
    } else {
        wanted = takes_part(item);
    }
#if INDEXED
    // The first index takes part if any does.
    item = select(0u, item, wanted);
    item = indexed(item, read_order(item));
    wanted = wanted && item != NOWHERE;
#elif order
    item = read_order(select(0u, item, wanted));
#endif
    item = select(0u, item, wanted);
#if !source
    var bits = item - line.start;
    if !(SEGMENTS && keeps_top()) {
        bits = index_in_line(item);
    }
#else
    let first = params.source_start % 4u * (8u / UNIT_BITS) + item * params.source_step + params.source_offset + unit % size;
    let bits = read_source(first / WORD_UNITS) >> (first % WORD_UNITS * UNIT_BITS);
#endif
    return Patch(bits, select(0u, PART_MASK, wanted));
}

fn apply(word: u32, change: Patch) {
    if change.mask == 0xffffffffu {
        write_sink(word, change.bits);
    } else if change.mask != 0u {
        write_sink(word, (read_sink(word) & ~change.mask) | change.bits);
    }
}
