// Sorts tiny segments where they lie, a window in each workgroup, so that memory is read and written in whole sectors.
// Neighbours within a segment swap, by odd-even transposition, which is stable and sorts n items in n steps.

#import segments/binned
#import segments/windows
#import tile/transfer
#import workgroup/entry
#import workgroup/broadcast
#import workgroup/warp

const EXCHANGE_WORDS = PADDED_SLOTS;

#shared bits: WINDOW_WORDS
#shared longest: 1u
#atomic longest

// The window's first item.
alias Packing = u32;

fn work_count() -> u32 {
    return select(window_count(), 0u, offsets_fell());
}

fn take_work(number: u32) {
    for (var word = thread; word < WINDOW_WORDS; word += THREADS) {
        set_bits(word, read_windows(number * WINDOW_WORDS + word));
    }
    if thread == 0u {
        set_longest(0u, 0u);
    }
    workgroupBarrier();
    let steps = longest_segment();
    if steps == 0u {
        return;
    }
    var items: Items;
    load_items(number * WINDOW_SPACING, &items);
    swap_within_segments(&items, steps);
    let start = opaque(number * WINDOW_SPACING);
    store_items(start, &items, load_payload(start));
}

fn held_slot(item: u32) -> u32 {
    return thread * ITEMS + item;
}

fn visited_slot(start: Packing, visit: u32) -> u32 {
    return visit;
}

// The bits from a slot's to the end of its word.
fn bits_from(kind: u32, slot: u32) -> u32 {
    return get_bits(kind + slot / 32u) >> (slot % 32u);
}

fn address_of(start: Packing, slot: u32) -> u32 {
    return select(PADDING, start + slot, (bits_from(COVERED, slot) & 1u) != 0u);
}

// Of a covered slot, in its segment.
fn index_of(start: Packing, slot: u32) -> u32 {
    var word = slot / 32u;
    var starts = get_bits(STARTS + word) & (0xffffffffu >> (31u - slot % 32u));
    while starts == 0u && word > 0u {
        word--;
        starts = get_bits(STARTS + word);
    }
    return slot - (32u * word + firstLeadingBit(starts));
}

// Each bit says whether a slot is in the segment of the one before.
fn links_from(slot: u32) -> u32 {
    return bits_from(COVERED, slot) & ~bits_from(STARTS, slot);
}

fn longest_segment() -> u32 {
    let covered = bits_from(COVERED, held_slot(0u)) & low_mask(ITEMS);
    if covered != 0u {
        let links = links_from(held_slot(0u));
        var length = 0u;
        if (links & 1u) != 0u {
            length = index_of(0u, held_slot(0u));
        }
        var most = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            length = select(0u, length, (links & (1u << k)) != 0u) + 1u;
            most = max(most, length);
        }
        atomicMax(&longest[0], most);
    }
    workgroupBarrier();
    if thread == 0u {
        set_broadcast(0u, get_longest(0u));
    }
    return uniform_broadcast().x;
}

fn swap_within_segments(items: ptr<function, Items>, steps: u32) {
    // No segment covers the window's last slot.
    let next_link = links_from(min(held_slot(ITEMS), WINDOW - 1u)) & 1u;
    let links = (links_from(held_slot(0u)) & low_mask(ITEMS)) | (next_link << ITEMS);
    for (var done = 0u; done < steps; done += 2u) {
        workgroupBarrier();
        if links != 0u {
            swap_in_thread(items, links, 1u);
            offer_end(0u, (*items)[0]);
            offer_end(1u, (*items)[ITEMS - 1u]);
        }
        workgroupBarrier();
        if links != 0u {
            let previous = end_of(1u, max(thread, 1u) - 1u);
            let next = end_of(0u, min(thread + 1u, THREADS - 1u));
            swap_in_thread(items, links, 2u);
            (*items)[0] = either((*items)[0], previous, must_swap(previous, (*items)[0], links, 0u));
            (*items)[ITEMS - 1u] = either((*items)[ITEMS - 1u], next, must_swap((*items)[ITEMS - 1u], next, links, ITEMS));
        }
    }
}

fn must_swap(lower: Item, upper: Item, links: u32, upper_item: u32) -> bool {
    return (upper[0] < lower[0]) & ((links & (1u << upper_item)) != 0u);
}

// Every other item from `first` on, with the one before it.
fn swap_in_thread(items: ptr<function, Items>, links: u32, first: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k >= first && k % 2u == first % 2u {
            let lower = (*items)[max(k, 1u) - 1u];
            let upper = (*items)[k];
            let swap = must_swap(lower, upper, links, k);
            (*items)[max(k, 1u) - 1u] = either(lower, upper, swap);
            (*items)[k] = either(upper, lower, swap);
        }
    }
}

// A thread's first item is end 0, and its last end 1.
fn offer_end(end: u32, item: Item) {
    set_exchange(2u * end * THREADS + thread, item[0]);
    set_exchange((2u * end + 1u) * THREADS + thread, item[SLOT]);
}

fn end_of(end: u32, owner: u32) -> Item {
    return Item(get_exchange(2u * end * THREADS + owner), get_exchange((2u * end + 1u) * THREADS + owner));
}
