// The one-step counting sort of a tile. Items are dealt into as many bins as the tile has slots,
// by where their key lies between the least and the greatest. That leaves each within a few
// slots of its place, and swaps between neighbours do the rest.
//
// Where keys bunch, the bins are cut again to suit them. Where they bunch still, as equal keys do,
// the radix sort takes over.

#import workgroup/notice
#import workgroup/radix

#param refine_above, refine_up_to // the sizes of the fullest bin at which the bins are cut again
#flag SPREADS_TIES // by their slots, where no bin has two different keys
#flag BY_BOTH_WORDS // a WIDE key's low word also decides its bin
#param fullest_bin // above this size the radix sort takes over

const EXCHANGE_WORDS = max(PADDED_SLOTS, RANKING_WORDS);

// An item's spot is its bin, with this many bits of fraction.
const FRACTION = 18u;

var<workgroup> least: atomic<u32>;
var<workgroup> greatest: atomic<u32>;
var<workgroup> fullest_bin: atomic<u32>;

// Sorts the first `length` items by their first KEY_WORDS words. The others must be copies of those. It fills
// in any slots itself.
fn sort_by_counting(items: ptr<function, Items>, length: u32, by_subgroup: bool) {
    var words = leading_words(items);
    let span = span_of(&words);
    var spots = spread_over(span, &words, length);
    var fullest = 0xffffffffu;
    var are_ties_spread = false;
    for (var is_refined = false;; is_refined = true) {
        let bins = count_bins(&spots, span, length, by_subgroup);
        // The radix sort of WIDE keys costs twice as much, so their bins are cut for as long as that helps.
        let is_futile = select(is_refined || bins.fullest > params.refine_up_to, bins.fullest > fullest / 2u, BY_BOTH_WORDS);
        fullest = bins.fullest;
        if fullest <= params.refine_above {
            break;
        }
        if is_futile || bins.are_finest {
#if SPREADS_TIES
            if fullest > params.fullest_bin && !bins.are_one && !are_ties_spread {
                are_ties_spread = true;
                if spread_ties(items, &spots) {
                    continue;
                }
            }
#endif
            break;
        }
        spread_within_bins(&spots);
    }
    if fullest > params.fullest_bin {
        let differing = differing_bits(items);
        pad_and_number(items, opaque(length));
        sort_by_bits(items, differing, by_subgroup);
        return;
    }
    pad_and_number(items, opaque(length));
    deal(items, &spots);
    swap_neighbours(items, fullest);
    restore_layout(items);
}

// A word of each key that never falls as the key rises. BY_BOTH_WORDS, it has the 32 bits that tell most: what the
// high word exceeds the least one by, and then as much of the low word as fits.
fn leading_words(items: ptr<function, Items>) -> Words {
    var words: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        words[k] = (*items)[k][0];
    }
#if BY_BOTH_WORDS
    let highs = span_of(&words);
    let room = countLeadingZeros(highs.width);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        // No shift may be by 32.
        let low = select((*items)[k][1] >> ((32u - room) % 32u), 0u, room == 0u);
        words[k] = ((words[k] - highs.least) << (room % 32u)) | low;
    }
    workgroupBarrier();
#endif
    return words;
}

struct Span {
    least: u32,
    // From there to the greatest.
    width: u32,
}

fn span_of(words: ptr<function, Words>) -> Span {
    if thread == 0u {
        atomicStore(&least, 0xffffffffu);
        atomicStore(&greatest, 0u);
    }
    workgroupBarrier();
    var own = vec2(0xffffffffu, 0u);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        own.x = min(own.x, (*words)[k]);
        own.y = max(own.y, (*words)[k]);
    }
    atomicMin(&least, own.x);
    atomicMax(&greatest, own.y);
    workgroupBarrier();
    let origin = atomicLoad(&least);
    return Span(origin, atomicLoad(&greatest) - origin);
}

// In integers, so that a greater word never gets a lesser spot. Padding takes the bin of its own slot.
fn spread_over(span: Span, words: ptr<function, Words>, length: u32) -> Words {
    let width = span.width | 1u;
    let headroom = countLeadingZeros(width);
    let scale = (length << FRACTION) / (((width << headroom) >> 12u) + 1u);
    var spots: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let place = ((*words)[k] - span.least) << headroom;
        // Only bins that are cut more than once need the last bits.
        let spot = (place >> 12u) * scale + select(0u, ((place & 0xfffu) * scale) >> 12u, BY_BOTH_WORDS);
        spots[k] = select((opaque(held_slot(0u)) + k * LANES) << FRACTION, spot, holds_item(k, length));
    }
    return spots;
}

// Each bin becomes as many as it has items.
fn spread_within_bins(spots: ptr<function, Words>) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let bin = get_exchange(cell((*spots)[k] >> FRACTION));
        (*spots)[k] = (bin << FRACTION) + ((*spots)[k] & low_mask(FRACTION)) * (bin >> 16u);
    }
    workgroupBarrier();
}

#if SPREADS_TIES
// The same by the items' slots. That keeps their order only if no bin has two different keys, which it returns.
fn spread_ties(items: ptr<function, Items>, spots: ptr<function, Words>) -> bool {
    var bins: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        bins[k] = get_exchange(cell((*spots)[k] >> FRACTION));
    }
    var differs = false;
    #unroll
    for (var word = 0u; word < KEY_WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            // Any of a bin's words may stay.
            set_exchange(bins[k] & 0xffffu, (*items)[k][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            differs |= get_exchange(bins[k] & 0xffffu) != (*items)[k][word];
        }
    }
    let step = (1u << FRACTION) / (THREADS * ITEMS);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*spots)[k] = (bins[k] << FRACTION) + (opaque(held_slot(0u)) + k * LANES) * step * (bins[k] >> 16u);
    }
    if differs {
        atomicStore(&fullest_bin, 0u);
    }
    workgroupBarrier();
    if thread == 0u {
        set_notice(0u, atomicLoad(&fullest_bin));
    }
    return uniform_notice().x != 0u;
}
#endif

struct Bins {
    // The size of the fullest.
    fullest: u32,
    // There are more of them than words between the extremes, so cutting them would part nothing.
    are_finest: bool,
    // It has every item.
    are_one: bool,
}

// Leaves in `exchange` each bin's first slot, with its size above from bit 16.
fn count_bins(spots: ptr<function, Words>, span: Span, length: u32, by_subgroup: bool) -> Bins {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(own_cell(k), 0u);
    }
    if thread == 0u {
        atomicStore(&fullest_bin, 0u);
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&exchange[cell((*spots)[k] >> FRACTION)], 1u);
    }
    workgroupBarrier();
    var sizes: Words;
    var sum = 0u;
    var fullest = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        sizes[k] = get_exchange(own_cell(k));
        sum += sizes[k];
        fullest = max(fullest, sizes[k]);
    }
    atomicMax(&fullest_bin, fullest);
    var first = workgroup_scan(sum, by_subgroup).before;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        set_exchange(own_cell(k), first + (sizes[k] << 16u));
        first += sizes[k];
    }
    // In one word, since all wait for this thread.
    if thread == 0u {
        let size = atomicLoad(&fullest_bin);
        set_notice(0u, (size << 2u) | (u32(span.width < length) << 1u) | u32(size == length));
    }
    let told = uniform_notice().x;
    return Bins(told >> 2u, (told & 2u) != 0u, (told & 1u) != 0u);
}

// Between dealing and restoring, a thread holds consecutive slots.
fn own_cell(item: u32) -> u32 {
    return cell(thread * ITEMS) + item;
}

// These keep the item apart as a constant, which spares a register for each.
fn held_cell(item: u32) -> u32 {
    return cell(held_slot(0u)) + cell(item * LANES);
}

fn holds_item(item: u32, length: u32) -> bool {
    return i32(item * LANES) < i32(length - held_slot(0u));
}

// Only now, since the slots would take registers all through the counting.
fn pad_and_number(items: ptr<function, Items>, length: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            let is_slot = word >= KEY_WORDS;
            let padded = select(0xffffffffu, (*items)[k][word], holds_item(k, length));
            (*items)[k][word] = select(padded, opaque(held_slot(0u)) + k * LANES, is_slot);
        }
    }
}

// A bin's items take its slots in any order.
fn deal(items: ptr<function, Items>, spots: ptr<function, Words>) {
    var cells: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        cells[k] = cell(atomicAdd(&exchange[cell((*spots)[k] >> FRACTION)], one_a_lane()) & 0xffffu);
    }
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(cells[k], (*items)[k][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k][word] = get_exchange(own_cell(k));
        }
    }
}

// Odd-even transposition, which sorts a bin of n items in n steps.
fn swap_neighbours(items: ptr<function, Items>, steps: u32) {
    workgroupBarrier();
    for (var done = 0u; done < steps; done += 2u) {
        swap_in_thread(items, 0u);
        var first = (*items)[0];
        var last = (*items)[ITEMS - 1u];
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            set_exchange(2u * word * THREADS + thread, first[word]);
            set_exchange((2u * word + 1u) * THREADS + thread, last[word]);
        }
        workgroupBarrier();
        var next: Item;
        var previous: Item;
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            next[word] = get_exchange(2u * word * THREADS + min(thread + 1u, THREADS - 1u));
            previous[word] = get_exchange((2u * word + 1u) * THREADS + max(thread, 1u) - 1u);
        }
        swap_in_thread(items, 1u);
        (*items)[0] = either(first, previous, (thread > 0u) & precedes(first, previous));
        (*items)[ITEMS - 1u] = either(last, next, (thread < THREADS - 1u) & precedes(next, last));
        workgroupBarrier();
    }
}

fn swap_in_thread(items: ptr<function, Items>, parity: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k % 2u == parity && k + 1u < ITEMS {
            put_in_order(items, k, (k + 1u) % ITEMS);
        }
    }
}

fn restore_layout(items: ptr<function, Items>) {
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        if word > 0u {
            workgroupBarrier();
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(own_cell(k), (*items)[k][word]);
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*items)[k][word] = get_exchange(held_cell(k));
        }
    }
}

// The bits of the high word and the low in which any two keys differ.
fn differing_bits(items: ptr<function, Items>) -> vec2u {
    if thread == 0u {
        set_exchange(0u, (*items)[0][0]);
        set_exchange(1u, (*items)[0][KEY_WORDS - 1u]);
        set_exchange(2u, 0u);
        set_exchange(3u, 0u);
    }
    workgroupBarrier();
    #unroll
    for (var word = 0u; word < KEY_WORDS; word++) {
        let first = get_exchange(word);
        var seen = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            seen |= (*items)[k][word] ^ first;
        }
        atomicOr(&exchange[2u + word], seen);
    }
    workgroupBarrier();
    if thread == 0u {
        set_notice(0u, get_exchange(2u));
        set_notice(1u, get_exchange(3u));
    }
    return uniform_notice().xy;
}

// Each pass starts at the lowest bit that is left. It keeps equal keys in order, and the padding last.
fn sort_by_bits(items: ptr<function, Items>, bits: vec2u, by_subgroup: bool) {
    var left = bits;
    while (left.x | left.y) != 0u {
        let is_low = WIDE && left.y != 0u;
        let shift = firstTrailingBit(select(left.x, left.y, is_low));
        sort_by_digit(items, is_low, shift, by_subgroup);
        left &= ~select(vec2(RADIX - 1u, 0u) << vec2(shift), vec2(0u, RADIX - 1u) << vec2(shift), is_low);
    }
}
